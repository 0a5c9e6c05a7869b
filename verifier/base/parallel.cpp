#include "base/parallel.h"

#include <llvm/Support/Parallel.h>

#include <atomic>

namespace linkproof {

void setJobs(unsigned jobs) {
  llvm::parallel::strategy = llvm::hardware_concurrency(jobs);
}

unsigned jobCount() {
  return llvm::parallel::strategy.compute_thread_count();
}

void forEachIndex(size_t count, size_t worthThreads, llvm::function_ref<void(size_t)> work) {
  thread_local bool nested = false;
  if (nested || count < worthThreads || jobCount() == 1) {
    for (size_t index = 0; index < count; ++index) work(index);
    return;
  }
  // Files differ in size by orders of magnitude, so each thread draws one item at a time. The caller
  // draws too: a short run is over before a new thread gets going.
  std::atomic<size_t> next = 0;
  const auto draw = [&] {
    nested = true;
    for (size_t index = next++; index < count; index = next++) work(index);
    nested = false;
  };
  llvm::parallel::TaskGroup group;
  for (size_t thread = 1; thread < std::min<size_t>(jobCount(), count); ++thread) group.spawn(draw);
  draw();
}

}  // namespace linkproof
