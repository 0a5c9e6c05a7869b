#pragma once

#include "image/image.h"

namespace linkproof {

/// What is wrong with a Mach-O image's code signature, or nothing if every page has its recorded hash.
/// Who signed it is not judged: an ad hoc signature is enough to load.
std::optional<std::string> signatureProblem(const Image& image);

}  // namespace linkproof
