// Whose symbol is it? An import that no image at hand exports may still belong to the host, or to a
// library that is not at hand. False alarms come from getting this wrong.
#pragma once

#include "loader/process.h"

namespace linkproof {

/// Adds the kinds of host that the unbound imports point to. Only the root's own make the host known.
void recogniseHostsByImports(Process& process);

/// Drops the unbound imports that the host provides or that a missing library explains, and marks
/// those that an unseen library or host may provide.
void attributeUnbound(Process& process);

}  // namespace linkproof
