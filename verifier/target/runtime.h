// The parts of a target that have releases of their own, and what a file can claim of each.
#pragma once

#include <map>

#include "image/platform.h"
#include "target/table.h"

namespace linkproof {

enum class Runtime : uint8_t {
  None,
  MacOs,
  Ios,
  MacCatalyst,
  TvOs,
  WatchOs,
  VisionOs,
  Glibc,
  Libstdcxx,
  Musl,
  Android,
  Windows,
  Python,
  Node
};

/// As SPECs and JSON have it: "macos", "libstdc++".
StringRef runtimeName(Runtime runtime);
std::optional<Runtime> runtimeNamed(StringRef name);

/// "macOS 13.3", "GLIBCXX_3.4.30", "Node 18".
std::string describeRelease(Runtime runtime, Version release);
/// "13.3", "18".
std::string releaseNumber(Runtime runtime, Version release);

/// The one that numbers a platform's own releases.
Runtime runtimeOf(Format format, Platform platform);

/// The releases that must load a file.
struct Claim {
  Span releases;
  bool unsure = false;  ///< it stands for a system that is newer than any that is known
  bool byTag = false;   ///< a wheel's tag made it, and the tag's own check speaks for the file as a whole
  bool byRange =
      false;  ///< it is a package's range of hosts, which a build for one host's C++ API does not share
  bool stableAbi = false;     ///< Python's abi3, or abi3t
  bool freeThreaded = false;  ///< Python without the GIL. For the stable ABI: that one too
};

using Releases = std::map<Runtime, Claim>;

/// `312`, `313t` or `37m`, as it follows `cp` in a tag or `cpython-` in a module's name. Nothing for a debug
/// build.
std::optional<Claim> claimOfPythonTag(StringRef number);

/// Widens what is claimed of a runtime to cover one more claim.
void widen(Releases& releases, Runtime runtime, const Claim& claim);

}  // namespace linkproof
