// Gives unresolved symbols their cause and fix. This runs only once something is wrong.
#pragma once

#include "link/resolution.h"
#include "verdict/verdict.h"

namespace linkproof {

void explainLoadFailures(const Verdict& verdict, Findings& findings);

/// The symbols that a failed link left undefined. `user` names its output.
Findings explainLinkFailure(const Link& link, const std::string& user, const Build* build,
                            const Store& store);

}  // namespace linkproof
