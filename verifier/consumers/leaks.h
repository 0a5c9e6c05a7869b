// A path into the source or build tree works on the machine that built the library, and for nobody else.
#pragma once

#include "consumers/consumer.h"

namespace linkproof {

/// `paths` are those that the package itself gives to its users. `property` is where it gives them.
Findings leaksAmong(const Strings& paths, StringRef property, const Consumer& consumer,
                    const ConsumerContext& context);

}  // namespace linkproof
