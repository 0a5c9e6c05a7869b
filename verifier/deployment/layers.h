// The places that supply libraries. A complete layer is one that the loader searches: what it lacks does not
// exist. A partial layer is on the target system and cannot be seen from here.
#pragma once

#include "loader/search_paths.h"
#include "target/target.h"

namespace linkproof {

struct Layers;

/// Whether a file's run paths are meant to work where it lies now.
enum class RunPaths : uint8_t { Work, AreForAnotherMachine, AreForTheInstall };

/// A search of the complete layers that found no library.
struct FailedSearch {
  const Layers& layers;
  const Target& target;
  const Process& process;
  const Node& user;
  const Edge& edge;
};

struct PartialLayer {
  StringRef name;  ///< follows "may come from"
  StringRef fix;   ///< what would settle it
  std::function<bool(const FailedSearch&)> mayHold;
  bool beforeInput = false;  ///< it counts even if the input holds a library of that name out of reach
  bool mayExport = false;    ///< it may give symbols to a library whose host is only assumed
};

/// Those that every input has.
std::vector<PartialLayer> usualPartialLayers();

/// Whether a file's run paths lead nowhere, or it needs an unversioned name as no distribution ships.
bool meansOwnLibrary(const Store& store, const Node& user, const Edge& edge);

struct Layers {
  SearchPaths complete;           ///< its root is the sysroot, if there is one
  std::vector<Place> linkedFrom;  ///< these stand in for run paths that are not meant to work yet
  std::vector<PartialLayer> partial = usualPartialLayers();

  bool selfContained = false;
  std::vector<Place> inside;       ///< what "itself" covers; if empty, whatever relative paths reach
  std::optional<Place> buildTree;  ///< CMake removes the run paths into it at install

  /// Whether it goes to other machines as it is, so that no library of this one counts.
  bool isShipped() const { return !complete.readsThisMachine; }
  /// Whether a library that is not found here is not on the target system either.
  bool seesWholeSystem(const Target& target) const;
  /// The result points into this.
  SearchPaths searchPaths(const Target& target, RunPaths runPaths) const;
};

}  // namespace linkproof
