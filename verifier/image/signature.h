// A Mach-O signature holds a hash of each page, so any later edit of the file shows.
#pragma once

#include "image/image.h"

namespace linkproof {

/// What is wrong with each Mach-O image's code signature: nothing if every page has its recorded hash.
/// Who signed it is not judged: an ad hoc signature is enough to load.
Strings signatureProblems(const std::vector<const Image*>& images);

}  // namespace linkproof
