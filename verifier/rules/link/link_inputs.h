// The link moment: every input must have the CPU, platform and deployment target of the link. A linker
// may fail on a wrong one, drop it, or take it without a word.
#pragma once

#include "finding/finding.h"
#include "link/inputs.h"

namespace linkproof {

/// `user` names what is being linked. `build` may be null. Too new a prebuilt library is a warning,
/// as it is for ld64, because the user's system may bring its own copy; but not if the minimum version is
/// promised.
Findings checkLinkInputs(const Link& link, const std::string& user, const Build* build,
                         bool minimumIsPromised = false);

}  // namespace linkproof
