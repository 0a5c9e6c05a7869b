// The causes of load-refused, by the names that loader/refusal.h gives them.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "finding/rule.h"

namespace linkproof {

llvm::ArrayRef<Cause> refusalCauses();

/// Gives a finding one of those, with its fix.
void addRefusalCause(StringRef name, Finding& finding);

}  // namespace linkproof
