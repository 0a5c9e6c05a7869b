#include "deployment/layers.h"

#include "target/machine.h"

namespace linkproof {
namespace {

/// Whether a file is no part of what is shipped, nor of the system.
bool isOutside(const Layers& layers, const Edge& edge, const Candidate& candidate) {
  switch (candidate.route) {
    case Route::Relative:
      return !layers.inside.empty() && llvm::none_of(layers.inside, [&](const Place& directory) {
        return layers.complete.store->real(candidate.place).value_or(candidate.place).isWithin(directory);
      });
    case Route::LibraryPath:
      return false;
    case Route::System:
      return edge.system == nullptr;
    default:
      return !layers.buildTree || isAbsolute(edge.name) || !candidate.place.isWithin(*layers.buildTree);
  }
}

}  // namespace

// An SDK, or a directory of DLLs, holds only part of its system. A glibc machine may have musl beside it, and
// still lack what a musl system has.
bool Layers::seesWholeSystem(const Target& target) const {
  return target.format == Format::Elf &&
         (complete.root != nullptr ||
          (!isShipped() && target.platform != Platform::Musl && machineRuns(target, *complete.store)));
}

SearchPaths Layers::searchPaths(const Target& target, RunPaths runPaths) const {
  SearchPaths paths = complete;
  const bool statedSystem =
      target.releases.contains(Runtime::Glibc) || target.releases.contains(Runtime::Musl);
  if (paths.root == nullptr && !isShipped() && machineRuns(target, *paths.store)) paths.root = &disk();
  if (!seesWholeSystem(target) || selfContained || (statedSystem && paths.root == &disk()))
    paths.tables = paths.root == &disk() ? Tables::Always : Tables::IfNotFound;
  // Install run paths must not lead to an older installed copy first.
  if (runPaths != RunPaths::Work)
    (runPaths == RunPaths::AreForTheInstall ? paths.beforeRunPaths : paths.afterRunPaths) = {
        linkedFrom, "where it was linked from"};
  if (selfContained) {
    paths.stubFor = nullptr;
    // The library path then stands for other packages: nothing will set DYLD_LIBRARY_PATH.
    paths.honoursAbsoluteNames = true;
    paths.isOutside = [this](const Node& requester, const Edge& edge, const Candidate& candidate) {
      return !requester.system && !requester.host && isOutside(*this, edge, candidate);
    };
  }
  return paths;
}

}  // namespace linkproof
