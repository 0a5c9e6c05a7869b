// Turns the paths that a binary names into places at hand.
#pragma once

#include "loader/environment.h"
#include "loader/process.h"

namespace linkproof {

class Candidates {
 public:
  /// `native`: this machine is the target, so its own system directories count.
  Candidates(const Environment& environment, bool native) : environment_(environment), native_(native) {}

  void add(Place place, Route route, StringRef how);
  /// A path that is absolute on the target, or else depends on the working directory.
  void addTargetPath(StringRef path, Route route, StringRef how);
  void addEach(const std::vector<Place>& directories, StringRef name, Route route, StringRef how);

  /// In a build tree that is not meant to run, a library counts as found where it was linked from.
  /// Install run paths must not lead to an older installed copy first, so a loader calls this both
  /// before and after its run paths.
  void addLinkedFrom(StringRef name, bool beforeRunPaths);
  void addToolchain(StringRef name);

  std::vector<Candidate> take() { return std::move(list_); }

 private:
  const Environment& environment_;
  bool native_;
  std::vector<Candidate> list_;
};

/// The directory that `$ORIGIN` or `@loader_path` means. `followLink`: that of the real file.
Place originOf(const Store& store, const Node& node, bool followLink);

/// The requester, then whatever loaded it, up to the executable.
std::vector<const Node*> loadChain(const Process& process, size_t requester);

}  // namespace linkproof
