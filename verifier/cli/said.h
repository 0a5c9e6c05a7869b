// Two steps of one build may meet the same fault. If it lets the build go on, only the first says so.
#pragma once

#include "finding/finding.h"

namespace linkproof {

void noteAsSaid(const Build& build, const Findings& findings);

/// Each note serves once, so a later build says it again.
void dropWhatWasSaid(const Build& build, Findings& findings);

}  // namespace linkproof
