#pragma once

#include "checks/finding.h"
#include "image/image.h"

namespace linkproof {

/// Whether an image needs a newer macOS or glibc than `floor`. A floor below 10 is glibc's.
bool isNewerThan(const Image& image, Version floor);

/// "macOS 14.0", "glibc 2.34".
std::string minOsOf(const Image& image);

/// Completes a finding about `culprit`, which is too new. In a build, a prebuilt library from outside
/// is only a warning, as it is for ld64.
void describeTooNew(const Image& image, const std::string& culprit, Version floor, const Build* build,
                    const std::string& culpritPath, Finding& finding);

}  // namespace linkproof
