#include "rules/package/wheel_platform.h"

#include "rules/phrases.h"
#include "target/hosts.h"
#include "target/manylinux.h"

namespace linkproof {
namespace {

bool bundles(const Verdict& verdict, StringRef library) {
  return llvm::any_of(verdict.deployment.files,
                      [&](const DeployedFile& entry) { return fileName(entry.place.path) == library; });
}

// In an app Python is one more library, whose names are not global.
std::optional<std::string> brokenMobileRule(const Image& image, llvm::ArrayRef<Import> imports) {
  if (image.kind == ImageKind::Bundle)
    return "it is linked as a bundle, but an iOS app may contain only dylibs";
  const HostKind& python = *hostKindNamed("python");
  const auto isPython = [&](const Dependency& library) {
    return python.hasLoaded(library.name, image.platform());
  };
  const auto isApi = [&](const Import& import) { return python.isMarkedBy(image.format, import.name); };
  if (llvm::any_of(image.dependencies, isPython) || llvm::none_of(imports, isApi)) return std::nullopt;
  return cat("it calls Python, but does not link ",
             image.format == Format::Elf ? "libpython" : "Python.framework");
}

bool needsOutsideLibraries(const Verdict& verdict) {
  return llvm::any_of(verdict.processes,
                      [](const LoadResult& process) { return !process.missingLibraries().empty(); });
}

bool keepsPromises(const Verdict& verdict, const WheelPlatform& platform) {
  return llvm::all_of(loadableFiles(verdict), [&](const DeployedFile* entry) {
    return llvm::none_of(platform.arches, [&](const std::string& arch) {
      return brokenPromise(verdict, *entry, platform, arch).has_value();
    });
  });
}

std::optional<std::string> firstTrue(const Verdict& verdict, const Strings& tags) {
  for (const std::string& tag : tags) {
    const std::optional<WheelPlatform> platform = parsePlatformTag(tag);
    if (platform && keepsPromises(verdict, *platform)) return tag;
  }
  return std::nullopt;
}

// From macOS 11 on, installers know only major versions, so 12.3 needs the tag for 13.
std::string macTag(const Verdict& verdict, StringRef name, StringRef oldestArch) {
  Version newest = std::max(oldestMacOs(oldestArch), Version{{10, 9}});
  for (const DeployedFile* entry : loadableFiles(verdict)) {
    for (const std::string& arch : expandArch(name)) {
      const Image* image = fitOf(entry->file->binary, {.arch = arch, .floor = newest}).tooNew;
      if (image != nullptr) newest = image->minOs;
    }
  }
  if (newest.parts[0] >= 11 && newest > Version{{newest.parts[0]}}) newest = {{newest.parts[0] + 1}};
  return cat("macosx_", newest.parts[0], "_", newest.parts[1], "_", name);
}

std::string mobileTag(const std::vector<const DeployedFile*>& files, const Image& first) {
  const bool android = first.platform() == Platform::Android;
  Version newest = {{android ? 21U : 13U}};  // the oldest that Python runs on
  for (const DeployedFile* entry : files) newest = std::max(newest, entry->file->binary.images.front().minOs);
  if (android) return cat("android_", newest.parts[0], "_", androidAbiTag(first.arch));
  return cat("ios_", newest.parts[0], "_", newest.parts[1], "_", first.arch,
             first.platform() == Platform::Ios ? "_iphoneos" : "_iphonesimulator");
}

Strings linuxTags(const Verdict& verdict, StringRef arch) {
  const StringRef name = linuxArchTag(arch);
  Strings tags;
  if (!needsOutsideLibraries(verdict)) {
    for (const unsigned minor : manylinuxMinors(arch)) tags.push_back(cat("manylinux_2_", minor, "_", name));
    tags.push_back(cat("musllinux_1_2_", name));
  }
  tags.push_back(cat("linux_", name));
  return tags;
}

}  // namespace

std::vector<const DeployedFile*> loadableFiles(const Verdict& verdict) {
  std::vector<const DeployedFile*> files;
  for (const DeployedFile& entry : verdict.deployment.files) {
    const Binary& binary = entry.file->binary;
    if (!binary.archive && !binary.images.empty() && binary.images.front().isLoadable() &&
        !binary.images.front().macho.stub) {
      files.push_back(&entry);
    }
  }
  return files;
}

std::optional<std::string> brokenPromise(const Verdict& verdict, const DeployedFile& entry,
                                         const WheelPlatform& platform, StringRef arch) {
  const Binary& binary = entry.file->binary;
  Target target = platform.system.on(arch);
  // Before macOS 11 a tag names a release, and covers its updates.
  if (target.platform == Platform::MacOs && target.floor.parts[0] == 10) target.floor.parts[2] = 255;
  const Fit fit = fitOf(binary, target);
  if (fit.otherSystem != nullptr) return cat("it is built for ", fit.otherSystem->systemName());
  if (fit.image == nullptr)
    return cat("it is built for ", archList(binary.arches()), ", and has no code for ", arch);
  if (fit.tooNew != nullptr && (target.format == Format::MachO || target.platform == Platform::Android))
    return cat("it needs ", minOsOf(*fit.tooNew));
  const llvm::ArrayRef<Import> imports = verdict.store().imports(*fit.image).list;
  if (target.platform == Platform::Android || target.platform == Platform::Ios ||
      target.platform == Platform::IosSimulator)
    return brokenMobileRule(*fit.image, imports);
  const bool glibc = target.platform == Platform::Glibc;
  if (!glibc && target.platform != Platform::Musl) return std::nullopt;
  const auto isBundled = [&](StringRef name) { return bundles(verdict, name); };
  const std::optional<unsigned> minor = glibc ? std::optional(target.floor.parts[1]) : std::nullopt;
  auto violation = minor ? manylinuxViolation(*fit.image, *minor, isBundled) : std::nullopt;
  if (!violation) violation = linuxWheelViolation(*fit.image, imports, minor, isBundled);
  return violation ? std::optional(cat("it needs ", *violation)) : std::nullopt;
}

std::optional<std::string> bestPlatformTag(const Verdict& verdict) {
  const std::vector<const DeployedFile*> files = loadableFiles(verdict);
  if (files.empty()) return std::nullopt;
  const Image& first = files.front()->file->binary.images.front();
  if (first.format == Format::Pe) return firstTrue(verdict, {"win_amd64", "win_arm64", "win32"});
  if (first.platform() == Platform::Android || first.platform() == Platform::Ios ||
      first.platform() == Platform::IosSimulator)
    return firstTrue(verdict, {mobileTag(files, first)});
  if (first.format == Format::Elf) return firstTrue(verdict, linuxTags(verdict, first.arch));
  return firstTrue(verdict, {macTag(verdict, "universal2", "x86_64"), macTag(verdict, "arm64", "arm64"),
                             macTag(verdict, "x86_64", "x86_64")});
}

}  // namespace linkproof
