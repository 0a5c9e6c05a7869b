#include "package/wheel_tags.h"

#include "target/manylinux.h"

namespace linkproof {
namespace {

constexpr size_t kMostTags = 256;

std::optional<Target> takeFloor(StringRef& tag, Format format, Platform platform) {
  const std::optional<Version> floor = takeTagVersion(tag);
  return floor ? std::optional(Target{.format = format, .platform = platform, .floor = *floor})
               : std::nullopt;
}

/// Takes the system off a platform tag, and leaves the CPU.
std::optional<Target> takeSystem(StringRef& tag) {
  if (tag.starts_with("manylinux") || tag.starts_with("musllinux")) {
    const auto policy = takeLinuxPolicy(tag);
    if (!policy) return std::nullopt;
    return Target{.format = Format::Elf, .platform = policy->first, .floor = policy->second};
  }
  if (tag.consume_front("linux_")) return Target{Format::Elf};
  if (tag == "win32" || tag.consume_front("win_")) return Target{Format::Pe, Platform::Windows};
  if (tag.consume_front("macosx_")) return takeFloor(tag, Format::MachO, Platform::MacOs);
  if (tag.consume_front("android_")) {
    Target target{Format::Elf, Platform::Android};
    if (tag.consumeInteger(10, target.floor.parts[0]) || !tag.consume_front("_")) return std::nullopt;
    tag = tag == "arm64_v8a" ? "arm64" : tag == "armeabi_v7a" ? "arm" : tag;
    return target;
  }
  if (!tag.consume_front("ios_")) return std::nullopt;
  const bool simulator = tag.consume_back("_iphonesimulator");
  tag.consume_back("_iphoneos");
  return takeFloor(tag, Format::MachO, simulator ? Platform::IosSimulator : Platform::Ios);
}

}  // namespace

std::vector<WheelTag> parseTagSet(StringRef text) {
  const std::vector<StringRef> parts = piecesOf(text, '-');
  std::vector<WheelTag> tags;
  if (parts.size() != 3) return tags;
  for (const StringRef python : piecesOf(parts[0], '.')) {
    for (const StringRef abi : piecesOf(parts[1], '.')) {
      for (const StringRef platform : piecesOf(parts[2], '.')) {
        if (tags.size() == kMostTags) return tags;
        addOnce(tags, WheelTag{python.lower(), abi.lower(), platform.lower()});
      }
    }
  }
  llvm::sort(tags);
  return tags;
}

std::vector<WheelTag> tagsInFileName(StringRef name) {
  if (!name.consume_back_insensitive(".whl")) return {};
  const std::vector<StringRef> parts = piecesOf(name.take_front(name.find_first_of(" (")), '-');
  if (parts.size() != 5 && parts.size() != 6) return {};
  return parseTagSet(llvm::join(parts.end() - 3, parts.end(), "-"));
}

std::vector<WheelTag> tagsInWheelFile(StringRef text) {
  std::vector<WheelTag> tags;
  for (const StringRef line : lines(text)) {
    const auto [key, value] = line.split(':');
    if (key.trim().equals_insensitive("tag") && tags.size() < kMostTags)
      llvm::append_range(tags, parseTagSet(value.trim()));
  }
  llvm::sort(tags);
  tags.erase(llvm::unique(tags), tags.end());
  return tags;
}

std::optional<WheelPlatform> parsePlatformTag(StringRef tag) {
  const std::optional<Target> system = takeSystem(tag);
  if (!system) return std::nullopt;
  Strings arches = tag == "win32"   ? Strings{"i386"}
                   : tag == "intel" ? Strings{"i386", "x86_64"}
                                    : expandArch(tag);
  if (arches.empty()) return std::nullopt;
  return WheelPlatform{*system, std::move(arches)};
}

std::optional<Claim> pythonOf(const WheelTag& tag) {
  const bool stable = inTable("abi3 abi3t", tag.abi);
  StringRef name = stable || tag.abi == "none" ? tag.python : tag.abi;
  std::optional<Claim> claim = name.consume_front("cp") ? claimOfPythonTag(name) : std::nullopt;
  if (claim && stable)
    claim = {.releases = {claim->releases.first}, .stableAbi = true, .freeThreaded = tag.abi == "abi3t"};
  return claim;
}

StringRef linuxArchTag(StringRef arch) {
  return arch == "arm64" ? "aarch64" : arch == "i386" ? "i686" : arch == "arm" ? "armv7l" : arch;
}

StringRef androidAbiTag(StringRef arch) {
  return arch == "arm64" ? "arm64_v8a" : arch == "i386" ? "x86" : arch == "arm" ? "armeabi_v7a" : arch;
}

// An installer lists the tags that its Python takes, and compares them as text.
std::optional<std::string> whyNeverPicked(const WheelTag& tag) {
  const StringRef python = tag.python;
  const StringRef abi = tag.abi;
  const bool isCPython = python.starts_with("cp") && llvm::all_of(python.substr(2), llvm::isDigit);
  if (python.starts_with("cp") && !isCPython) return "a Python tag must not have letters after its number";
  if (abi.starts_with("abi3") && !isCPython)
    return "the ABI tag abi3 must follow the oldest supported CPython, as in cp39-abi3";
  if (abi.starts_with("cp") && abi.rtrim("dmtu") != python)
    return cat("the ABI tag ", abi, " does not match the Python tag ", python);
  if (tag.platform == "any" && abi != "none") return "the platform tag 'any' needs the ABI tag 'none'";

  const std::optional<WheelPlatform> platform = parsePlatformTag(tag.platform);
  if (!platform) return std::nullopt;
  const Target& system = platform->system;
  const StringRef name = tag.platform;
  const StringRef arch = platform->arches.front();
  const auto [major, minor, patch, build] = system.floor.parts;
  if (system.platform == Platform::MacOs) {
    if (major >= 11 && minor != 0)
      return cat("from macOS 11 on, the minor version in a tag must be 0, as in ", major + 1, "_0");
    if (major == 10 && name.ends_with("_arm64")) return "the oldest valid tag for arm64 is macosx_11_0_arm64";
    if (major < 10 || (major == 10 && minor > 16)) return "there is no such version of macOS";
  }
  if (system.platform == Platform::Glibc && !inTable("x86_64 i386", arch) && minor < 17)
    return cat("for ", linuxArchTag(arch), ", the oldest valid tag is manylinux_2_17");
  const StringRef spelled = system.platform == Platform::Android              ? androidAbiTag(arch)
                            : system.format == Format::Elf                    ? linuxArchTag(arch)
                            : system.format == Format::Pe && arch == "x86_64" ? "amd64"
                                                                              : arch;
  const bool hasAliases = platform->arches.size() == 1 && inTable("x86_64 arm64", arch);
  if (hasAliases && !name.contains(cat("_", spelled)))
    return cat("in this tag, the architecture must be spelled ", spelled);
  return std::nullopt;
}

}  // namespace linkproof
