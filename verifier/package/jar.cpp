// A jar carries a library for each platform, and a loader inside it picks one by its directory.
#include "package/package.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

std::optional<Label> jarLabel(StringRef os, StringRef cpu, StringRef source) {
  const std::optional<Target> system = systemInLabel(os);
  const Strings arches = archesInLabel(cpu == "64" ? "x86_64" : cpu == "32" ? "i386" : cpu);
  if (!system || arches.empty()) return std::nullopt;
  return Label{source.str(), *system, arches};
}

/// `linux-x86-64` as JNA has it, `osx_arm64` as the native library loader does.
std::optional<Label> joinedLabel(StringRef name) {
  for (size_t at = name.find_first_of("-_"); at != StringRef::npos; at = name.find_first_of("-_", at + 1)) {
    if (std::optional<Label> label = jarLabel(name.take_front(at), name.substr(at + 1), name)) return label;
  }
  return std::nullopt;
}

class Jar final : public Package {
 public:
  Links links() const override { return Links::WrittenAsText; }
  // Java's code extracts the libraries of one directory, and loads them in the order that they need.
  Promises promises() const override { return {.host = hostKindNamed("java"), .searchesOwnDirectory = true}; }

  std::optional<Label> labelOf(StringRef member) const override {
    const std::vector<StringRef> parts = piecesOf(parentPath(member), '/');
    if (parts.empty()) return std::nullopt;
    if (std::optional<Label> label = joinedLabel(parts.back())) return label;
    // `Mac/aarch64/` at the end as SQLite's driver has it, or `macos/arm64/` at the start as LWJGL does.
    for (const size_t at : {parts.size() - 2, size_t{0}}) {
      if (parts.size() < 2) break;
      if (std::optional<Label> label = jarLabel(parts[at], parts[at + 1], cat(parts[at], "/", parts[at + 1])))
        return label;
    }
    return std::nullopt;
  }
};

Expected<std::unique_ptr<Package>> readJar(const std::string& path, const Unpacked& /*contents*/) {
  return inTable(kJarFormat.sharedSuffixes, path) ? std::make_unique<Jar>() : nullptr;
}

}  // namespace

const PackageFormat kJarFormat = {"", "*.jar *.war", isNoMetadata, readJar};

}  // namespace linkproof
