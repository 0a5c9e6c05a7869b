// The commands that a build runs after its links. CMake has no property for them, so they are read from the
// files that it generated for Ninja or Make.
#pragma once

#include "build/facts.h"

namespace linkproof {

/// Those of every target, but for LinkProof's own.
Strings postBuildCommands(const Build& build);

}  // namespace linkproof
