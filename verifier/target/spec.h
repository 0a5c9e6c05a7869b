// A SPEC names the oldest system or host that must load a file: `macos-11.0`, `ubuntu-22.04`, `python-3.9`.
#pragma once

#include "base/error.h"
#include "target/target.h"

namespace linkproof {

/// Widens what is stated by a SPEC. A named Linux is its C library and its libstdc++.
Error addSpec(StringRef spec, Claims& claims);

/// A bare number is a SPEC for each system that numbers its releases so: 2.28 is a glibc, and 9.0 an iOS.
void addMinOs(Version version, Releases& releases);

/// The oldest release of each well-known Linux that has a release of a runtime: "Ubuntu 22.04", "Debian 12".
Strings systemsWith(Runtime runtime, Version release);

}  // namespace linkproof
