// A package that was installed to absolute destinations names its files by their final paths, and CMake
// refuses it anywhere else. So a staged one is found in a mirror of its prefix: symlinks to all but its CMake
// files, and copies of those with the paths that the files have now.
#pragma once

#include "consumers/installation.h"
#include "consumers/workspace.h"

namespace linkproof {

/// The prefix to find an installation's packages in. It is its own if it needs no mirror, or none can be
/// made.
std::string prefixToSearch(const Installation& installation, const Workspace& workspace);

}  // namespace linkproof
