// Whether the architecture, and what travels with it, reaches every part of a CMake project.
#pragma once

#include "build/requested_archs.h"
#include "finding/finding.h"

namespace linkproof {

/// The configure moment, for the project as a whole: whether it builds what its user asked for.
Findings checkRequest(const Build& build, const Store& store);

/// The configure moment: each target's settings, and the prebuilt files that it links.
Findings checkConfiguration(const Build& build, const Store& store);

/// The libraries that CMake knows a target to link. `built`: those that the build makes count too.
Findings checkKnownInputs(const Build& build, const BuildTarget& target, const RequestedArchs& requested,
                          bool built, const Store& store);

/// An external project, once it is configured or `built`: what it received, and what it will make or made.
Findings checkExternalProject(const Build& build, const BuildTarget& project, bool built, const Store& store);

}  // namespace linkproof
