// What should be self-contained needs a file outside it.
#pragma once

#include "rules/rules.h"

namespace linkproof {

inline constexpr StringRef kShipReleaseBuild =
    "ship a Release build (/MD, not /MDd): this DLL is a debug runtime, which only Visual Studio installs";

/// For a missing library. One that the file seeks inside its own package, or that is there out of reach, is
/// lost and not external.
bool isExternal(const Deployment& deployment, const Node& user, const Edge& edge);

void describeExternal(const Deployment& deployment, const Node& user, const Edge& edge, Finding& finding);

}  // namespace linkproof
