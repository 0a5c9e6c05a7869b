// Turns the paths on a command line into units.
#pragma once

#include "cli/session.h"

namespace linkproof {

/// Fills `session.units`. Returns one line for each named input that is missing, unreadable or holds
/// no binary; the others are still opened. An error is a bad option.
Expected<Strings> openInputs(Session& session);

}  // namespace linkproof
