// A plugin does not name the program that loads it. In a directory or package, that is the executable there
// which gives it what it lacks.
#pragma once

#include "plan/simulation.h"

namespace linkproof {

/// Replaces each trial that has troubles with one inside the executable that cures the most of them.
void adoptPlugins(const Simulation& simulation, const Unit& unit, std::vector<Trial>& trials);

}  // namespace linkproof
