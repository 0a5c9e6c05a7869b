// What a binary must load on, as a value, and the one test of whether an image suits it.
#pragma once

#include "image/binary.h"
#include "target/runtime.h"

namespace linkproof {

/// Each part that is left empty admits anything.
struct Target {
  std::optional<Format> format;
  Platform platform = Platform::Unknown;
  StringRef arch;
  Version floor;  ///< the oldest release of the system

  Releases releases;        ///< of the system, its libstdc++ and its hosts
  bool bareSystem = false;  ///< only its C library and zlib may be counted on, as musllinux has it

  Target on(StringRef cpu) const {
    Target target = *this;
    target.arch = cpu;
    return target;
  }
  /// "macOS", "musl", or the format if no system is named.
  StringRef systemName() const;
};

/// What options, tags, manifests and CMake ask of the files that are checked together, whatever their
/// systems.
struct Claims {
  Strings arches;       ///< slices that must be there
  Strings usualArches;  ///< those of the build, where none is claimed
  Strings onlyFor;      ///< if not empty, no other CPU installs them, so other slices never load
  Releases stated;      ///< by SPECs
  std::string name;     ///< of a policy or a Linux among those, which has libraries of its own
  Releases promised;    ///< by the package or the build itself
  Platform platform = Platform::Unknown;  ///< of an ELF file that does not say
  bool bareMusl = false;
};

/// The target of one image: its own system and CPU, with the claims that apply to those.
Target targetOf(const Image& image, const Claims& claims = {});

/// A SPEC can only add releases to what the input claims by itself.
std::optional<Claim> underSpec(const Claims& claims, Runtime runtime, std::optional<Claim> own);

/// How a file stands to a target. More than one thing may be wrong, and each rule knows which comes first.
struct Fit {
  const Image* image = nullptr;        ///< the slice that a loader or linker would take
  bool lacksArch = false;              ///< an empty archive, or one of bitcode, lacks nothing
  const Image* otherSystem = nullptr;  ///< a slice or member of another format or platform
  const Image* tooNew = nullptr;       ///< the newest slice or member that is above the floor
};

Fit fitOf(const Image& image, const Target& target);
Fit fitOf(const Binary& binary, const Target& target);

/// "macOS 14.0", "glibc 2.34".
std::string minOsOf(const Image& image);

}  // namespace linkproof
