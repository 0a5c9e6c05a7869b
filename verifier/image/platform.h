// The CPU and the system that an image is built for.
#pragma once

#include "base/version.h"

namespace linkproof {

enum class Format : uint8_t { Elf, MachO, Pe };

enum class Platform : uint8_t {
  Unknown,
  Glibc,
  Musl,
  Android,
  OtherElf,  ///< the BSDs, Solaris
  Windows,
  MacOs,
  Ios,
  IosSimulator,
  MacCatalyst,
  TvOs,
  TvOsSimulator,
  WatchOs,
  WatchOsSimulator,
  VisionOs,
  VisionOsSimulator,
  OtherApple,
};

StringRef formatName(Format format);
StringRef platformName(Platform platform);

/// For an ELF image, which is taken for Linux unless it says otherwise.
inline bool isLinux(Platform platform) {
  return platform != Platform::Android && platform != Platform::OtherElf;
}

/// From the number in LC_BUILD_VERSION.
Platform applePlatform(uint32_t number);

/// One spelling for each CPU (`aarch64` gives `arm64`), or an empty string for a name that is none.
StringRef canonicalArch(StringRef name);

/// The CPUs that a name stands for: `universal2` is two.
Strings expandArch(StringRef name);

/// Whether a slice built for `has` serves a process or link for `wanted`.
bool archServes(StringRef has, StringRef wanted);

/// The CPU as the kernel and GNU triples name it.
StringRef kernelArch(StringRef arch);

/// The oldest release of an Apple system that runs a CPU: nothing older matters, whatever the deployment
/// target says.
Version oldestRelease(Platform platform, StringRef arch);
inline Version oldestMacOs(StringRef arch) {
  return oldestRelease(Platform::MacOs, arch);
}

/// The CPU of the machine that the verifier runs on.
StringRef machineArch();

}  // namespace linkproof
