#include "checks/wheel_tags.h"

namespace linkproof {
namespace {

constexpr size_t kMostTags = 256;

bool takeVersion(StringRef& tag, Version& version) {
  return !tag.consumeInteger(10, version.parts[0]) && tag.consume_front("_") &&
         !tag.consumeInteger(10, version.parts[1]) && tag.consume_front("_");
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

std::vector<WheelTag> tagsInWheelFile(const Package& wheel) {
  std::vector<WheelTag> tags;
  for (const std::string& line : llvm::ArrayRef(wheel.wheelTags).take_front(kMostTags))
    llvm::append_range(tags, parseTagSet(line));
  llvm::sort(tags);
  tags.erase(llvm::unique(tags), tags.end());
  return tags;
}

std::vector<WheelTag> promisedTags(const Package& wheel) {
  std::vector<WheelTag> tags = tagsInFileName(fileName(wheel.path));
  return tags.empty() ? tagsInWheelFile(wheel) : tags;
}

std::optional<WheelPlatform> parsePlatformTag(StringRef tag) {
  constexpr std::pair<StringRef, unsigned> kLegacyNames[] = {
      {"manylinux1_", 5}, {"manylinux2010_", 12}, {"manylinux2014_", 17}};
  WheelPlatform platform;
  const auto* legacy =
      llvm::find_if(kLegacyNames, [&](const auto& entry) { return tag.starts_with(entry.first); });
  if (legacy != std::end(kLegacyNames)) {
    platform = {Format::Elf, Platform::Glibc, {{2, legacy->second}}};
    tag = tag.substr(legacy->first.size());
  } else if (tag == "win32" || tag.consume_front("win_")) {
    platform = {Format::Pe, Platform::Windows};
  } else if (tag.consume_front("macosx_")) {
    platform = {Format::MachO, Platform::MacOs};
  } else if (tag.consume_front("ios_")) {
    platform = {Format::MachO, tag.consume_back("_iphonesimulator") ? Platform::IosSimulator : Platform::Ios};
    tag.consume_back("_iphoneos");
  } else if (tag.consume_front("manylinux_")) {
    platform = {Format::Elf, Platform::Glibc};
  } else if (tag.consume_front("musllinux_")) {
    platform = {Format::Elf, Platform::Musl};
  } else if (!tag.consume_front("linux_")) {
    return std::nullopt;
  }
  const bool versioned =
      platform.platform != Platform::Unknown && platform.format != Format::Pe && !platform.version;
  if (versioned && !takeVersion(tag, platform.version)) return std::nullopt;
  platform.arches = tag == "win32"   ? Strings{"i386"}
                    : tag == "intel" ? Strings{"i386", "x86_64"}
                                     : expandArch(tag);
  if (platform.arches.empty()) return std::nullopt;
  return platform;
}

Strings wheelArches(const Package& wheel) {
  Strings arches;
  for (const WheelTag& tag : promisedTags(wheel)) {
    for (const std::string& arch : parsePlatformTag(tag.platform).value_or(WheelPlatform{}).arches)
      addOnce(arches, arch);
  }
  return arches;
}

}  // namespace linkproof
