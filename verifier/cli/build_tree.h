// What a CMake build adds to the check of its targets, so that the user repeats nothing.
#pragma once

#include "cli/session.h"

namespace linkproof {

/// The outputs that VerifyAll.cmake checks as one directory.
Strings outputsJudgedTogether(const Build& build);

void applyBuildTree(const Build& build, Session& session, Unit& unit);

}  // namespace linkproof
