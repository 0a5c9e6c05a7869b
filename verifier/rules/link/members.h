// A static archive may mix CPUs, and a linker then passes over the odd member without a word.
#pragma once

#include "image/binary.h"

namespace linkproof {

/// The members of a static archive that should have code for `arch` and do not, one image for each.
/// `builtAsOne`: every source was compiled for every architecture, as in a target of this build.
std::vector<const Image*> membersWithout(const Binary& archive, StringRef arch, bool builtAsOne);

}  // namespace linkproof
