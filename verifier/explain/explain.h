// Gives unresolved symbols their cause and fix. This runs only once something is wrong.
#pragma once

#include "link/resolution.h"
#include "verdict/verdict.h"

namespace linkproof {

void explainLoadFailures(const Verdict& verdict, Findings& findings);

/// What a link failed on: libraries, inputs, and symbols that are undefined or defined twice. `user` names
/// its output.
Findings explainLinkFailure(const Link& link, const std::string& user, const Build* build,
                            const Store& store);

}  // namespace linkproof
