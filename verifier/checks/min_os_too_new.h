#pragma once

#include "finding/finding.h"
#include "image/image.h"

namespace linkproof {

/// Whether an image needs a newer macOS or glibc than `floor`. A floor below 10 is glibc's.
bool isNewerThan(const Image& image, Version floor);

/// "macOS 14.0", "glibc 2.34".
std::string minOsOf(const Image& image);

/// Whether a build made a file, so that it can make it again for the floor.
bool isOfBuild(const Build& build, const std::string& path);

/// Completes a finding about `culprit`, which is too new.
void describeTooNew(const Image& image, const std::string& culprit, Version floor, const Build* build,
                    const std::string& culpritPath, Finding& finding);

}  // namespace linkproof
