#include "loader/candidates.h"

namespace linkproof {
namespace {

bool isMachineDirectory(StringRef path) {
  return inTable("/lib/* /lib32/* /lib64/* /usr/lib/* /usr/lib32/* /usr/lib64/* /System/*", path);
}

}  // namespace

void Candidates::add(Place place, Route route, StringRef how) {
  // Resolving the directory once gives every search the same spelling, so the store's cache hits.
  if (const std::optional<Place>& directory = environment_.store->real(place.parent())) {
    place = *directory / fileName(place.path);
  }
  const bool staged = environment_.destdir && place.isWithin(*environment_.destdir);
  if (!staged && llvm::any_of(environment_.excluded, [&](const Place& gone) { return place.isWithin(gone); }))
    return;
  list_.push_back({std::move(place), route, how});
}

void Candidates::addTargetPath(StringRef path, Route route, StringRef how) {
  if (!isAbsolute(path)) {
    list_.push_back({{&disk(), path.str()}, Route::WorkingDirectory, how});
    return;
  }
  if (environment_.destdir)
    add(*environment_.destdir / path, route == Route::System ? Route::LibraryPath : route, how);
  if (environment_.sysroot != nullptr) add({environment_.sysroot, path.str()}, route, how);
  // A run path may name a build directory on this machine, whatever the target.
  const bool machineIsTarget = native_ && environment_.sysroot == nullptr;
  if (machineIsTarget || (route != Route::System && !isMachineDirectory(foldedPath(path)))) {
    add({&disk(), path.str()}, route, how);
  }
}

void Candidates::addEach(const std::vector<Place>& directories, StringRef name, Route route, StringRef how) {
  for (const Place& directory : directories) add(directory / name, route, how);
}

void Candidates::addLinkedFrom(StringRef name, bool beforeRunPaths) {
  const auto& build = environment_.build;
  if (build && build->hasInstallRpaths == beforeRunPaths) {
    addEach(build->linkedFrom, name, Route::LinkedFrom, "where it was linked from");
  }
}

void Candidates::addToolchain(StringRef name) {
  if (const auto& build = environment_.build) {
    addEach(build->toolchainDirectories, name, Route::System, "the compiler's directories");
  }
}

Place originOf(const Store& store, const Node& node, bool followLink) {
  return (followLink ? store.real(node.place).value_or(node.place) : node.place).parent();
}

std::vector<const Node*> loadChain(const Process& process, size_t requester) {
  std::vector<const Node*> chain;
  for (std::optional<size_t> index = requester; index; index = process.nodes[*index].loadedBy) {
    chain.push_back(&process.nodes[*index]);
  }
  return chain;
}

}  // namespace linkproof
