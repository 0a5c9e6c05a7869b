// Turns the paths that a binary names into places at hand.
#pragma once

#include "loader/search_paths.h"

namespace linkproof {

class Candidates {
 public:
  explicit Candidates(const SearchPaths& paths) : paths_(paths) {}

  void add(Place place, Route route, StringRef how);
  /// `path` is as a binary spells it, and follows `base` as text.
  void addSpelled(const Place& base, StringRef path, Route route, StringRef how);
  /// A path that is absolute on the target, or else depends on the working directory.
  void addTargetPath(StringRef path, Route route, StringRef how);
  void addEach(const std::vector<Place>& directories, StringRef name, Route route, StringRef how);
  void addEach(const Directories& directories, StringRef name, Route route) {
    addEach(directories.places, name, route, directories.how);
  }

  void addLoaded(const Process& process, size_t node, StringRef how);
  /// All that are added from now on come after a library that the system always has.
  void reachSystem() { firstBehindSystem_ = std::min(firstBehindSystem_, list_.size()); }

  std::vector<Candidate> take();

 private:
  const SearchPaths& paths_;
  std::vector<Candidate> list_;
  size_t firstBehindSystem_ = SIZE_MAX;
};

/// The directory that `$ORIGIN` or `@loader_path` means. `followLink`: that of the real file.
Place originOf(const Store& store, const Node& node, bool followLink);

/// The requester, then whatever loaded it, up to the executable, less those that add no run path.
std::vector<const Node*> loadChain(const Process& process, size_t requester);

}  // namespace linkproof
