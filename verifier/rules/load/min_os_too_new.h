// A file must not need a newer system than the oldest one that it should run on.
#pragma once

#include "rules/rules.h"

namespace linkproof {

/// A prebuilt library in a build is only a warning: the user's system may bring its own copy.
const Fault& tooNewFault(const Verdict& verdict, const Node& node);

/// Whether a build made a file, so that it can make it again for the minimum version.
bool isOfBuild(const Build& build, const std::string& path);

/// Adds to a finding who asks for the minimum version of a runtime, if an option, the package or the build
/// does.
bool nameMinimumVersion(const Deployment& deployment, Runtime runtime, Version minimum, Finding& finding);

/// A version of the system that an image is for: "macOS 11.0", "glibc 2.28".
std::string releaseFor(const Image& image, Version version);

/// Completes a finding about the file at `place`, which is too new.
void describeTooNew(const Image& image, const Place& place, Version minimum, const Build* build,
                    Finding& finding);

}  // namespace linkproof
