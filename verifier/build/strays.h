// Source files that lie among a target's own, and that nothing which it links compiles.
#pragma once

#include "build/sources.h"

namespace linkproof {

struct Stray {
  std::string path;
  const BuildTarget* target;  ///< the one that it lies nearest to
  bool isBeside;              ///< in one directory with that target's sources
};

/// Whether a source that defines a name could join a link for its sake: it is no program of its own.
bool mayBeAdded(const std::string& source, const Name& name);

/// The first that seems to define a name.
const Stray* strayDefining(const Build& build, const BuildTarget& target, const Name& name);

}  // namespace linkproof
