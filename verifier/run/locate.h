// Fits findings to where the user is: the command line, a settings file or a build.
#pragma once

#include "finding/finding.h"
#include "run/options.h"

namespace linkproof {

/// Each finding gets the CMake line to blame and the origin of the setting that it breaks, and its fix spells
/// options as the user would write them. `build` may be null.
void locateFindings(const Options& options, const Build* build, Findings& findings);

/// What the CMake functions call an option: `RUNS_ON` for `runs-on`.
std::string keywordOf(StringRef option);

}  // namespace linkproof
