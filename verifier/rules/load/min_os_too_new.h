// A file must not need a newer system than the oldest one that it should run on.
#pragma once

#include "rules/rules.h"

namespace linkproof {

inline constexpr Fault kTooNew = {kMinOsTooNew, Severity::Error, "should run on {} but needs {}"};
inline constexpr Fault kPrebuiltTooNew = {kMinOsTooNew, Severity::Warning, "should run on {} but needs {}"};

/// A prebuilt library in a build is only a warning: the user's system may bring its own copy.
const Fault& tooNewFault(const Verdict& verdict, const Node& node);

/// Whether a build made a file, so that it can make it again for the floor.
bool isOfBuild(const Build& build, const std::string& path);

/// Completes a finding about `culprit`, which is too new.
void describeTooNew(const Image& image, const std::string& culprit, Version floor, const Build* build,
                    const std::string& culpritPath, Finding& finding);

}  // namespace linkproof
