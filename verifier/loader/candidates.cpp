#include "loader/candidates.h"

namespace linkproof {
namespace {

bool isMachineDirectory(StringRef path) {
  return inTable("/lib/* /lib32/* /lib64/* /usr/lib/* /usr/lib32/* /usr/lib64/* /System/*", path);
}

}  // namespace

void Candidates::add(Place place, Route route, StringRef how) {
  // Resolving the directory once gives every search the same spelling, so the store's cache hits.
  if (const std::optional<Place>& directory = paths_.store->real(place.parent())) {
    place = *directory / fileName(place.path);
  }
  const bool overlaid = paths_.overlay && place.isWithin(*paths_.overlay);
  if (!overlaid && llvm::any_of(paths_.absent, [&](const Place& gone) { return place.isWithin(gone); }))
    return;
  list_.push_back({std::move(place), route, how});
}

void Candidates::addSpelled(const Place& base, StringRef path, Route route, StringRef how) {
  const Place place = {base.tree, cat(StringRef(base.path).rtrim('/'), path)};
  bool miscased = false;
  for (Place directory = place.parent(); directory.path.size() > base.path.size() && route != Route::System;
       directory = directory.parent())
    miscased = miscased || paths_.store->isMiscased(directory);
  if (miscased) {
    list_.push_back({place, route, how, /*miscased=*/true});
  } else {
    add(place, route, how);
  }
}

void Candidates::addTargetPath(StringRef path, Route route, StringRef how) {
  if (!isAbsolute(path)) {
    list_.push_back({{&disk(), path.str()}, Route::WorkingDirectory, how});
    return;
  }
  if (paths_.overlay)
    addSpelled(*paths_.overlay, path, route == Route::System ? Route::LibraryPath : route, how);
  if (paths_.root != nullptr) addSpelled({paths_.root, "/"}, path, route, how);
  // A run path may name a directory of this machine, whatever the target.
  if (paths_.readsThisMachine && paths_.root != &disk() && route != Route::System &&
      !isMachineDirectory(foldedPath(path))) {
    add({&disk(), path.str()}, route, how);
  }
}

void Candidates::addEach(const std::vector<Place>& directories, StringRef name, Route route, StringRef how) {
  for (const Place& directory : directories) add(directory / name, route, how);
}

void Candidates::addLoaded(const Process& process, size_t node, StringRef how) {
  list_.push_back({.place = process.nodes[node].place, .how = how, .loaded = node});
}

std::vector<Candidate> Candidates::take() {
  for (size_t index = firstBehindSystem_; index < list_.size(); ++index) list_[index].behindSystem = true;
  return std::move(list_);
}

Place originOf(const Store& store, const Node& node, bool followLink) {
  return (followLink ? store.real(node.place).value_or(node.place) : node.place).parent();
}

std::vector<const Node*> loadChain(const Process& process, size_t requester) {
  std::vector<const Node*> chain;
  for (std::optional<size_t> index = requester; index; index = process.nodes[*index].inheritsFrom) {
    chain.push_back(&process.nodes[*index]);
  }
  return chain;
}

}  // namespace linkproof
