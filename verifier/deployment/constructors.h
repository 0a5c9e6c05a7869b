// One constructor for each kind of input.
#pragma once

#include "deployment/inputs.h"

namespace linkproof {

using Deployments = std::vector<Deployment>;

/// Sorts files, directories and packages among the next three. Nothing depends on the order of the paths.
Deployments deployPaths(Inputs& inputs, Strings paths);

/// Each file must load by itself. `mayBeUnbuilt`: one that is missing, or no binary, is merely not checked.
Deployments deployFiles(Inputs& inputs, const Strings& paths, bool mayBeUnbuilt = false);

/// A package in a directory, or on the command line.
struct PackagePath {
  std::string path;
  bool mustOpen = true;
  bool mustHoldBinary = true;
};

/// Adds the packages that it finds to `packages`.
Deployment deployDirectory(Inputs& inputs, const std::string& path, std::vector<PackagePath>& packages);

/// The package, and then those inside it. A run path may lead into those of `others` that install beside it.
Deployments deployPackage(Inputs& inputs, const Package& package, const std::vector<const Package*>& others);

/// The outputs of a build's targets: each by itself, or `together` as VerifyAll.cmake has them.
Deployments deployTargets(Inputs& inputs, const Build& build, const Strings& outputs, bool together);

/// What a build's external projects have installed.
Deployment deployInstalled(Inputs& inputs, const Build& build, const Strings& projects);

}  // namespace linkproof
