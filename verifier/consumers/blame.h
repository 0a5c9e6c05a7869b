// Says whose fault it is that a consumer does not link, and which line of the library's project to change.
#pragma once

#include "consumers/consumer.h"
#include "consumers/whole_link.h"

namespace linkproof {

struct Attempted {
  Consumer consumer;
  WholeLink link;
};

/// `all` holds the other consumers of the run, so that a fault of one is not reported for all that use it.
Findings blame(const Attempted& failed, llvm::ArrayRef<Attempted> all, const ConsumerContext& context);

}  // namespace linkproof
