// The manylinux policies. The figures are those of auditwheel's policy file of August 2026.
#pragma once

#include "image/image.h"

namespace linkproof {

/// The first library or symbol version that an image takes from the system and that
/// `manylinux_2_<minor>` does not promise. `isBundled` tells which libraries the wheel ships.
std::optional<std::string> manylinuxViolation(const Image& image, unsigned minor,
                                              llvm::function_ref<bool(StringRef library)> isBundled);

/// The glibc minor versions that have a policy for a CPU, oldest first.
std::vector<unsigned> manylinuxMinors(StringRef arch);

}  // namespace linkproof
