// Turns the status of each import into a finding.
#pragma once

#include "rules/rules.h"

namespace linkproof {

/// Nothing if the import is sound, or another rule's finding speaks for it.
std::optional<Finding> unresolvedSymbol(const Verdict& verdict, const UnboundImport& unbound);

/// Makes one finding of the imports that one file may get from one unseen thing.
void joinDoubtfulSymbols(const Verdict& verdict, Findings& findings);

}  // namespace linkproof
