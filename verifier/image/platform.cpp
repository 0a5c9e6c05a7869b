#include "image/platform.h"

#include <llvm/Config/llvm-config.h>

namespace linkproof {
namespace {

struct ArchNames {
  StringRef canonical;
  StringRef aliases;
};

constexpr ArchNames kArchNames[] = {
    {"x86_64", "amd64 x64 x86-64"},
    {"arm64", "aarch64"},
    {"i386", "i486 i586 i686 x86 ia32"},
    {"arm", "armv5* armv6* armv7* armv8l armhf armel"},
    {"ppc64le", "powerpc64le ppc64el"},
    {"ppc64", "powerpc64"},
    {"ppc", "powerpc"},
    {"loongarch64", "loong64"},
    {"mips64el", "mips64le"},
    {"sparc64", "sparcv9"},
    {"aarch64_be", "arm64_be"},
};

constexpr StringRef kArchesWithOneName =
    "x86_64h x32 arm64e arm64_32 armeb s390x s390 riscv64 riscv32 mips mipsel mips64 sparc m68k sh alpha "
    "hppa ia64 loongarch32";

struct PlatformFacts {
  Platform platform;
  StringRef name;
  uint32_t appleNumber;
};

constexpr PlatformFacts kPlatforms[] = {
    {Platform::Glibc, "glibc", 0},
    {Platform::Musl, "musl", 0},
    {Platform::Android, "Android", 0},
    {Platform::Windows, "Windows", 0},
    {Platform::MacOs, "macOS", 1},
    {Platform::Ios, "iOS", 2},
    {Platform::TvOs, "tvOS", 3},
    {Platform::WatchOs, "watchOS", 4},
    {Platform::MacCatalyst, "Mac Catalyst", 6},
    {Platform::IosSimulator, "iOS simulator", 7},
    {Platform::TvOsSimulator, "tvOS simulator", 8},
    {Platform::WatchOsSimulator, "watchOS simulator", 9},
    {Platform::VisionOs, "visionOS", 11},
    {Platform::VisionOsSimulator, "visionOS simulator", 12},
};

}  // namespace

StringRef formatName(Format format) {
  return format == Format::Elf ? "ELF" : format == Format::MachO ? "Mach-O" : "PE";
}

StringRef platformName(Platform platform) {
  for (const PlatformFacts& facts : kPlatforms) {
    if (facts.platform == platform) return facts.name;
  }
  return "another system";
}

Platform applePlatform(uint32_t number) {
  if (number == 0) return Platform::Unknown;
  for (const PlatformFacts& facts : kPlatforms) {
    if (facts.appleNumber == number) return facts.platform;
  }
  return Platform::OtherApple;
}

StringRef canonicalArch(StringRef name) {
  const std::string lower = name.trim().lower();
  for (const ArchNames& names : kArchNames) {
    if (lower == names.canonical || inTable(names.aliases, lower)) return names.canonical;
  }
  for (const StringRef arch : llvm::split(kArchesWithOneName, ' ')) {
    if (lower == arch) return arch;
  }
  return {};
}

Strings expandArch(StringRef name) {
  if (name.trim().equals_insensitive("universal2")) return {"arm64", "x86_64"};
  const StringRef arch = canonicalArch(name);
  return arch.empty() ? Strings() : Strings{arch.str()};
}

bool archServes(StringRef has, StringRef wanted) {
  return has == wanted || (has == "x86_64" && wanted == "x86_64h");
}

StringRef kernelArch(StringRef arch) {
  return arch == "arm64"     ? "aarch64"
         : arch == "ppc64le" ? "powerpc64le"
         : arch == "ppc64"   ? "powerpc64"
                             : arch;
}

// Clang raises a lower deployment target to these, in Triple::getMinimumSupportedOSVersion.
Version oldestRelease(Platform platform, StringRef arch) {
  if (platform == Platform::MacCatalyst && !arch.starts_with("arm64")) return {{13, 1}};
  if (arch != "arm64" && arch != "arm64e") return {};
  switch (platform) {
    case Platform::MacOs:
      return {{11}};
    case Platform::Ios:
      return arch == "arm64e" ? Version{{14}} : Version{};
    case Platform::IosSimulator:
    case Platform::MacCatalyst:
    case Platform::TvOsSimulator:
      return {{14}};
    case Platform::WatchOsSimulator:
      return {{7}};
    default:
      return {};
  }
}

StringRef machineArch() {
  return canonicalArch(StringRef(LLVM_HOST_TRIPLE).split('-').first);
}

}  // namespace linkproof
