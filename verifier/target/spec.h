// A SPEC names the oldest system or host that must load a file: `macos-11.0`, `ubuntu-22.04`, `python-3.9`.
#pragma once

#include "base/error.h"
#include "target/runtime.h"

namespace linkproof {

/// Widens `releases` by what a SPEC claims. A named Linux is its C library and its libstdc++.
Error addSpec(StringRef spec, Releases& releases);

/// The oldest release of each well-known Linux that has a release of a runtime: "Ubuntu 22.04", "Debian 12".
Strings systemsWith(Runtime runtime, Version release);

}  // namespace linkproof
