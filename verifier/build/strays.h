// Source files that lie among a target's own, and that nothing which it links compiles.
#pragma once

#include "build/sources.h"

namespace linkproof {

struct Stray {
  std::string path;
  const BuildTarget* target;  ///< the one that it lies nearest to
  bool isBeside;              ///< in one directory with that target's sources
};

/// The first that seems to define a name.
const Stray* strayDefining(const Build& build, const BuildTarget& target, const Name& name);

}  // namespace linkproof
