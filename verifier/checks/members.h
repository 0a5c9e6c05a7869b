#pragma once

#include "image/binary.h"

namespace linkproof {

/// The members of a static archive that should have code for `arch` and do not, one image for each.
/// `builtAsOne`: every source was compiled for every architecture, as in a target of this build.
std::vector<const Image*> membersWithout(const Binary& archive, StringRef arch, bool builtAsOne);

/// Whether a file has nothing at all for `arch`. An empty archive, or one of bitcode, lacks nothing.
bool lacksArch(const Binary& binary, StringRef arch);

}  // namespace linkproof
