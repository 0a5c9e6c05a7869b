// Tries installed libraries as their users would: find each package, link each library, and blame.
#pragma once

#include "consumers/scratch_project.h"

namespace linkproof {

struct ConsumerTools {
  CMakeSetup cmake;       ///< with no program, CMAKE or the PATH gives one
  std::string pkgConfig;  ///< the same
  Strings prefixPath;     ///< where the build found its dependencies
  /// Nobody asked for this check by name, so a tool that is missing or cannot link is no error.
  bool areOptional = false;
};

struct Tried {
  Findings findings;
  Strings libraries;  ///< those that the packages offer
};

/// An error is a tool that is missing or does not work.
Expected<Tried> tryConsumers(const Installation& installation, ConsumerTools tools,
                             const ConsumerContext& context);

}  // namespace linkproof
