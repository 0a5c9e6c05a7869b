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

}  // namespace linkproof
