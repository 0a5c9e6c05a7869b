// The one place that decides what is missing. A library is missing if the input holds it out of reach, or if
// no partial layer may hold it. An import is missing unless something that cannot be seen may export it.
#pragma once

#include "verdict/neighbours.h"

namespace linkproof {

/// Gives each library and import that the loader did not find its status. The user's exceptions play no part.
void classify(const Deployment& deployment, const Neighbours& neighbours, LoadResult& process);

}  // namespace linkproof
