// Threads for loops whose items are independent. Results go by index, so their order never shows.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstddef>

namespace linkproof {

/// Sets the number of threads for the whole run. Zero means one for each core.
void setJobs(unsigned jobs);
unsigned jobCount();

/// Calls `work` for each index below `count`, in no fixed order. Fewer than `worthThreads` items,
/// and calls made from inside `work`, run on the calling thread.
void forEachIndex(size_t count, size_t worthThreads, llvm::function_ref<void(size_t)> work);

}  // namespace linkproof
