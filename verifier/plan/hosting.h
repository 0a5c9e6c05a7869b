// Which program will load a module, told from the module itself. Its file name is no evidence.
#pragma once

#include "plan/trial.h"

namespace linkproof {

/// Adds the hosts that the root's entry point or DLLs show.
void recogniseHostsByShape(Trial& trial);

/// Adds the hosts that the unbound imports point to, and returns whether one was new. Only the root's own
/// imports make its host known.
bool recogniseHostsByImports(Trial& trial);

/// Loads the tables of the target's hosts, and what those and every process of its system have loaded
/// already.
void loadHosts(Trial& trial);

/// Whether one of a trial's images is such a host itself.
bool holdsHost(const Trial& trial, const HostKind& kind, bool amongHosts = false);

}  // namespace linkproof
