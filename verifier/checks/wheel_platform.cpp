#include "checks/wheel_platform.h"

#include "checks/phrases.h"
#include "target/manylinux.h"

namespace linkproof {
namespace {

bool bundles(const Unit& unit, StringRef library) {
  return llvm::any_of(unit.files,
                      [&](const UnitFile& entry) { return fileName(entry.place.path) == library; });
}

bool needsOutsideLibraries(const Unit& unit) {
  return llvm::any_of(unit.trials, std::mem_fn(&Trial::missesLibraries));
}

bool keepsPromises(const Unit& unit, const WheelPlatform& platform) {
  return llvm::all_of(loadableFiles(unit), [&](const UnitFile* entry) {
    return llvm::none_of(platform.arches, [&](const std::string& arch) {
      return brokenPromise(unit, *entry, platform, arch).has_value();
    });
  });
}

std::optional<std::string> firstTrue(const Unit& unit, const Strings& tags) {
  for (const std::string& tag : tags) {
    const std::optional<WheelPlatform> platform = parsePlatformTag(tag);
    if (platform && keepsPromises(unit, *platform)) return tag;
  }
  return std::nullopt;
}

// From macOS 11 on, installers know only major versions, so 12.3 needs the tag for 13.
std::string macTag(const Unit& unit, StringRef name, StringRef oldestArch) {
  Version newest = std::max(oldestMacOs(oldestArch), Version{{10, 9}});
  for (const UnitFile* entry : loadableFiles(unit)) {
    for (const std::string& arch : expandArch(name)) {
      const Image* image = fitOf(entry->file->binary, {.arch = arch, .floor = newest}).tooNew;
      if (image != nullptr) newest = image->minOs;
    }
  }
  if (newest.parts[0] >= 11 && newest > Version{{newest.parts[0]}}) newest = {{newest.parts[0] + 1}};
  return cat("macosx_", newest.parts[0], "_", newest.parts[1], "_", name);
}

Strings linuxTags(const Unit& unit, StringRef arch) {
  const StringRef name = arch == "arm64"  ? "aarch64"
                         : arch == "i386" ? "i686"
                         : arch == "arm"  ? "armv7l"
                                          : arch;
  Strings tags;
  if (!needsOutsideLibraries(unit)) {
    for (const unsigned minor : manylinuxMinors(arch)) tags.push_back(cat("manylinux_2_", minor, "_", name));
    tags.push_back(cat("musllinux_1_2_", name));
  }
  tags.push_back(cat("linux_", name));
  return tags;
}

}  // namespace

std::vector<const UnitFile*> loadableFiles(const Unit& unit) {
  std::vector<const UnitFile*> files;
  for (const UnitFile& entry : unit.files) {
    const Binary& binary = entry.file->binary;
    if (!binary.archive && !binary.images.empty() && binary.images.front().isLoadable() &&
        !binary.images.front().macho.stub) {
      files.push_back(&entry);
    }
  }
  return files;
}

std::optional<std::string> brokenPromise(const Unit& unit, const UnitFile& entry,
                                         const WheelPlatform& platform, StringRef arch) {
  const Binary& binary = entry.file->binary;
  Target target = platform.system.on(arch);
  // Before macOS 11 a tag names a release, and covers its updates.
  if (target.platform == Platform::MacOs && target.floor.parts[0] == 10) target.floor.parts[2] = 255;
  const Fit fit = fitOf(binary, target);
  if (fit.otherSystem != nullptr) return cat("it is built for ", fit.otherSystem->systemName());
  if (fit.image == nullptr) return cat("it is ", archList(binary.arches()), ", with no ", arch);
  if (fit.tooNew != nullptr && target.format == Format::MachO) return cat("it needs ", minOsOf(*fit.tooNew));
  if (target.platform != Platform::Glibc) return std::nullopt;
  const auto violation = manylinuxViolation(*fit.image, target.floor.parts[1],
                                            [&](StringRef name) { return bundles(unit, name); });
  return violation ? std::optional(cat("it needs ", *violation)) : std::nullopt;
}

std::optional<std::string> bestPlatformTag(const Unit& unit) {
  const std::vector<const UnitFile*> files = loadableFiles(unit);
  if (files.empty()) return std::nullopt;
  const Image& first = files.front()->file->binary.images.front();
  if (first.format == Format::Pe) return firstTrue(unit, {"win_amd64", "win_arm64", "win32"});
  if (first.format == Format::Elf) return firstTrue(unit, linuxTags(unit, first.arch));
  return firstTrue(unit, {macTag(unit, "universal2", "x86_64"), macTag(unit, "arm64", "arm64"),
                          macTag(unit, "x86_64", "x86_64")});
}

}  // namespace linkproof
