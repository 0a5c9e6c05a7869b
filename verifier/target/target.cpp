#include "target/target.h"

namespace linkproof {
namespace {

bool isForSystem(const Image& image, const Target& target) {
  if (target.format && image.format != target.format) return false;
  // A static executable brings its own C library.
  const bool needsNoLibc =
      image.format == Format::Elf && image.dependencies.empty() && isLinux(image.platform());
  return needsNoLibc || image.runsOn(target.platform);
}

bool isAboveFloor(const Image& image, const Target& target) {
  const Version oldest = oldestRelease(image.platform(), image.arch);
  return target.floor && !image.macho.stub && image.minOs > std::max(target.floor, oldest);
}

bool hasCodeOfKnownArch(const Binary& binary) {
  const auto isCode = [](const Image& image) {
    return !image.arch.empty() && image.kind != ImageKind::Inert;
  };
  const auto isBitcode = [](const Image& image) {
    return image.arch.empty() && image.kind == ImageKind::Object;
  };
  return llvm::any_of(binary.images, isCode) && llvm::none_of(binary.images, isBitcode);
}

}  // namespace

StringRef Target::systemName() const {
  return platform == Platform::Unknown ? formatName(format.value_or(Format::Elf)) : platformName(platform);
}

Target targetOf(const Image& image, const Claims& claims) {
  Target target{.format = image.format, .platform = image.platform(), .arch = image.arch};
  // With no note of the NDK's, a file that needs libc.so may be musl's or Android's.
  const bool mayBeForIt = image.runsOn(claims.platform) ||
                          (claims.platform == Platform::Android && target.platform == Platform::Musl);
  if (image.format == Format::Elf && claims.platform != Platform::Unknown && mayBeForIt)
    target.platform = claims.platform;
  target.releases = claims.stated;
  for (const auto& [runtime, claim] : claims.promised)
    target.releases[runtime] = *underSpec(claims, runtime, claim);

  const Runtime system = runtimeOf(image.format, target.platform);
  const auto claim = target.releases.find(system);
  if (claim != target.releases.end() && !claim->second.byTag && !claim->second.unsure &&
      system != Runtime::Musl)
    target.floor = claim->second.releases.first;
  target.bareSystem = claims.bareMusl && target.platform == Platform::Musl;
  return target;
}

std::optional<Claim> underSpec(const Claims& claims, Runtime runtime, std::optional<Claim> own) {
  const auto stated = claims.stated.find(runtime);
  if (stated == claims.stated.end()) return own;
  const Claim& spec = stated->second;
  if (!own) return spec;
  // What is built for one release of its host cannot be held to later ones.
  if (own->byRange) own->releases.last = {};
  if (!own->releases.first || (spec.releases.first < own->releases.first && !spec.unsure)) {
    own->releases.first = spec.releases.first;
    own->byTag = false;
  }
  return own;
}

Fit fitOf(const Image& image, const Target& target) {
  const bool hasArch = target.arch.empty() || image.serves(target.arch);
  const bool forSystem = isForSystem(image, target);
  return {.image = hasArch ? &image : nullptr,
          .lacksArch = !hasArch,
          .otherSystem = forSystem ? nullptr : &image,
          .tooNew = forSystem && isAboveFloor(image, target) ? &image : nullptr};
}

Fit fitOf(const Binary& binary, const Target& target) {
  Fit fit{.image = binary.slice(target.arch, target.platform)};
  fit.lacksArch = !target.arch.empty() && fit.image == nullptr && hasCodeOfKnownArch(binary) &&
                  !llvm::is_contained(binary.slices, target.arch);
  for (const Image& image : binary.images) {
    if (image.kind == ImageKind::Inert || image.arch.empty()) continue;
    const bool isTaken =
        target.arch.empty() || (binary.archive ? image.arch == target.arch : &image == fit.image);
    if (!isTaken) {
      if (fit.image == nullptr && target.format && image.format != target.format) fit.otherSystem = &image;
      continue;
    }
    const Fit own = fitOf(image, target);
    if (own.otherSystem != nullptr) fit.otherSystem = &image;
    if (own.tooNew != nullptr && (fit.tooNew == nullptr || image.minOs > fit.tooNew->minOs))
      fit.tooNew = &image;
  }
  return fit;
}

std::string minOsOf(const Image& image) {
  if (image.format == Format::MachO) return cat(image.systemName(), " ", image.minOs.str());
  return describeRelease(image.platform() == Platform::Android ? Runtime::Android : Runtime::Glibc,
                         image.minOs);
}

}  // namespace linkproof
