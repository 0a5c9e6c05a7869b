// From a verdict to its findings. The user's exceptions are applied here, once, and nowhere before.
#pragma once

#include "finding/policy.h"
#include "verdict/verdict.h"

namespace linkproof {

/// Runs every rule, drops or marks what the user excuses, and explains the rest. It marks the verdict's
/// imports that were excused.
Findings findingsOf(Verdict& verdict, const Policy& policy);

}  // namespace linkproof
