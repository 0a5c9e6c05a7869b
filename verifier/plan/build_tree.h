// What a CMake build adds to the check of its targets, so that the user repeats nothing.
#pragma once

#include "plan/unit.h"

namespace linkproof {

/// The outputs that VerifyAll.cmake checks as one directory.
Strings outputsJudgedTogether(const Build& build);

/// `trees` keeps the sysroot, if the build has one.
void applyBuildTree(const Build& build, std::vector<std::unique_ptr<Tree>>& trees, Brief& unit);

}  // namespace linkproof
