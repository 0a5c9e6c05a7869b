// The compiler's own record of the files that went into an object.
#pragma once

#include "build/facts.h"

namespace linkproof {

/// From the depfile beside the object, or from Ninja's log. `build` may be null.
Strings recordedInputsOf(const Build* build, const std::string& object);

}  // namespace linkproof
