// A .deb is one layer of a system: it installs at the root, and what it needs comes from the packages that it
// depends on.
#include "package/package.h"

namespace linkproof {
namespace {

/// Where a file is for the system's own CPU. A cross compiler keeps other CPUs' code elsewhere.
bool isForTheSystem(StringRef member) {
  member.consume_front("usr/");
  return inTable("bin sbin games lib", parentPath(member)) ||
         (member.consume_front("lib/") && member.split('/').first.contains("-linux-gnu") &&
          member.count('/') == 1);
}

class Deb final : public Package {
 public:
  std::string installPath(StringRef member) const override { return foldedPath(joinPath("/", member)); }

  Promises promises() const override {
    return {
        .releases = releases, .needsPrefix = true, .isPure = architecture == "all", .isSystemLayer = true};
  }

  std::optional<Label> labelOf(StringRef member) const override {
    const Strings arches = architecture == "all" ? Strings{"all"} : archesInLabel(architecture);
    if (arches.empty() || (architecture == "all" && !isForTheSystem(member))) return std::nullopt;
    return Label{cat("Architecture: ", architecture), {Format::Elf}, arches, !isForTheSystem(member)};
  }

  std::string architecture;
  Releases releases;
};

bool isControl(StringRef member) {
  return member == "DEBIAN/control";
}

bool isDebMetadata(StringRef member) {
  return isControl(member) || member.starts_with("etc/ld.so.conf.d/");
}

Expected<std::unique_ptr<Package>> readDeb(const std::string& path, const Unpacked& contents) {
  const Member* control = findMember(contents, isControl);
  if (control == nullptr) return nullptr;
  Expected<std::string> text = textOf(path, *control);
  if (!text) return text.takeError();
  auto package = std::make_unique<Deb>();
  for (const StringRef line : llvm::split(*text, '\n')) {
    const auto [field, value] = line.split(':');
    if (field.equals_insensitive("architecture")) package->architecture = value.trim().lower();
    if (!field.equals_insensitive("depends") && !field.equals_insensitive("pre-depends")) continue;
    for (StringRef dependency : llvm::split(value, ',')) {
      dependency = dependency.trim();
      if (!dependency.consume_front("libc6")) continue;
      dependency = dependency.ltrim(" (");
      if (!dependency.consume_front(">=")) continue;
      const auto floor = Version::parse(
          dependency.ltrim().take_while([](char letter) { return letter == '.' || llvm::isDigit(letter); }));
      Claim& claim = package->releases[Runtime::Glibc];
      claim.releases.first = std::max(claim.releases.first, floor.value_or(Version{}));
    }
  }
  return package;
}

}  // namespace

const PackageFormat kDebFormat = {"", "*.deb *.udeb", isDebMetadata, readDeb};

}  // namespace linkproof
