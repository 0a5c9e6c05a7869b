// Puts an explanation into a finding.
#pragma once

#include "explain/causes.h"
#include "finding/finding.h"

namespace linkproof {

/// `otherwise` is the target to blame if the fix names none. It may be null.
void addExplanation(const Explanation& explanation, const BuildTarget* otherwise, Finding& finding);

void nameUsers(llvm::ArrayRef<LinkedImage> users, Finding& finding);

/// Gives the finding for a symbol its users and its cause, or says what was searched in vain.
void explainSymbol(Question question, Finding& finding);

}  // namespace linkproof
