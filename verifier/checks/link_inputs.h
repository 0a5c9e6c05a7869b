// The link moment: every input must have the CPU, platform and deployment target of the link. A linker
// may fail on a wrong one, drop it, or take it without a word.
#pragma once

#include "checks/finding.h"
#include "link/inputs.h"

namespace linkproof {

/// `user` names what is being linked. `build` may be null.
Findings checkLinkInputs(const Link& link, const std::string& user, const Build* build);

}  // namespace linkproof
