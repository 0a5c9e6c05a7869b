// What a link of a build was given, which only that step sees, is kept for the later ones.
#pragma once

#include "build/facts.h"
#include "link/inputs.h"

namespace linkproof {

Error recordLink(const Link& link, const std::string& factsDirectory);

/// As much of a target's last link as tells whether its inputs suited it.
std::optional<Link> recordedLink(const Build& build, const std::string& output, const Store& store);

}  // namespace linkproof
