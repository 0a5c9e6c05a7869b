// Whether what `cmake --install` has just installed will load where it is meant to lie.
#pragma once

#include "consumers/install_record.h"
#include "deployment/inputs.h"
#include "verdict/verdict.h"

namespace linkproof {

/// The target that an installed file, or a library of that name, comes from.
const BuildTarget* targetNamedAs(const Build& build, StringRef path);

Deployment deployInstall(const Inputs& inputs, const Build& build, const InstallRecord& record);

/// A file gets the system's library, and not the one of that name that was installed with it.
Findings ownLibrariesPassedOver(const Verdict& verdict);

Findings runPathsIntoBuildTree(const Verdict& verdict, const Build& build, const Installation& whole);

/// Names the target that made each finding's file, and the property that gives it a run path.
void blameInstalledTargets(const Build& build, const Installation& whole, const Store& store,
                           Findings& findings);

/// What the options of verify_arch_and_symbols excuse in a target, they excuse in its installed copy.
void excuseInTarget(StringRef target, const Policy& policy, bool onlyConsumers, Findings& findings);

}  // namespace linkproof
