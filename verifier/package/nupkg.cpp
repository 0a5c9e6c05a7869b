// NuGet gives a program the files below runtimes/RID/native, where RID names the program's platform.
#include "package/package.h"

namespace linkproof {
namespace {

class NuGetPackage final : public Package {
 public:
  Links links() const override { return Links::WrittenAsText; }
  /// A runtime identifier is `OS[.VERSION][-LIBC][-CPU]`.
  std::optional<Label> labelOf(StringRef member) const override {
    const std::string lower = member.lower();
    const std::vector<StringRef> parts = piecesOf(lower, '/');
    if (parts.size() < 4 || parts[0] != "runtimes" || parts[2] != "native") return std::nullopt;
    const auto [front, cpu] = parts[1].rsplit('-');
    const Strings arches = archesInLabel(cpu);
    // A machine with musl falls back to plain `linux` only if nothing names it better.
    std::optional<Target> system = systemInLabel((arches.empty() ? parts[1] : front).split('.').first);
    if (!system) return std::nullopt;
    if (system->format == Format::Elf && system->platform == Platform::Unknown)
      system->platform = Platform::Glibc;
    return Label{cat("runtimes/", parts[1]), *system, arches};
  }
};

Expected<std::unique_ptr<Package>> readNuGet(const std::string& path, const Unpacked& /*contents*/) {
  return inTable(kNuGetFormat.sharedSuffixes, path) ? std::make_unique<NuGetPackage>() : nullptr;
}

}  // namespace

const PackageFormat kNuGetFormat = {"", "*.nupkg", isNoMetadata, readNuGet};

}  // namespace linkproof
