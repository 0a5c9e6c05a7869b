// A plugin does not name the program that loads it. In a directory or package, that is the executable there
// which gives it what it lacks.
#pragma once

#include "verdict/simulation.h"

namespace linkproof {

/// Replaces each process that lacks something with one inside the executable that supplies the most of it.
void adoptPlugins(const Simulation& simulation, std::vector<LoadResult>& processes);

}  // namespace linkproof
