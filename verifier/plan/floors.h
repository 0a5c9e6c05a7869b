// An import that binds here is still missing where the file must run, if the oldest release that it claims
// lacks it.
#pragma once

#include "plan/unit.h"

namespace linkproof {

/// Adds to `trial.rulings` and `trial.shortfalls`.
void holdToFloors(const Unit& unit, Trial& trial);

/// The oldest release of a system or of libstdc++ that must load an image. With no claim, a Mach-O file's
/// own.
Version floorOf(const Trial& trial, const Image& image, Runtime runtime);

}  // namespace linkproof
