// A library with a SOVERSION is for others to link, so it must not lean on a library that this build's
// programs happen to link beside it. It may still call back into what loads it.
#pragma once

#include "plan/simulation.h"

namespace linkproof {

/// Adds a trial for each published library that lacks something when it is loaded alone.
void tryPublishedAlone(const Simulation& simulation, const Unit& unit, const std::vector<Subject>& subjects,
                       std::vector<Trial>& trials);

}  // namespace linkproof
