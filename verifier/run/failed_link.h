// Explains a link that failed, from its inputs.
#pragma once

#include "link/inputs.h"
#include "run/session.h"

namespace linkproof {

Findings explainFailure(const Session& session, const Link& asGiven, const std::string& user);

/// What to say of a failed link that has no finding.
std::string withoutCause(const Link& link, const std::string& user);

/// In a build, an input for another CPU is one fault, however many symbols went missing with it.
void foldIntoInputs(Findings& findings);

}  // namespace linkproof
