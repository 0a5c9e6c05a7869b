// Whose symbol is it? An import that no image at hand exports may still belong to the host, or to a library
// that is not at hand. False alarms come from denying that, and misses from granting it too easily.
#pragma once

#include "plan/unit.h"

namespace linkproof {

/// Fills `trial.rulings`, once its libraries have their standings.
void ruleOnImports(const Unit& unit, Trial& trial);

}  // namespace linkproof
