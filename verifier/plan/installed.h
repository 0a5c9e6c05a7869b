// What an external project has installed.
#pragma once

#include "plan/unit.h"

namespace linkproof {

/// Adds the binaries of each prefix in the build directory. From one that others may share, it adds those
/// that the project's own record lists.
void addInstalledFiles(const Build& build, const std::vector<const BuildTarget*>& projects, Brief& unit);

}  // namespace linkproof
