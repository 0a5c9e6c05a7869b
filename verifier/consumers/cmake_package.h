// What a CMake package offers, by the scratch project that found it.
#pragma once

#include "consumers/scratch_project.h"

namespace linkproof {

/// `drivers` is null if no scratch project could be generated.
Offer readCMakePackage(const ScratchProject& project, const std::string& configFile,
                       const Installation& installation, const Drivers* drivers,
                       const ConsumerContext& context);

/// The user of a package as a whole, for a finding that is about none of its targets.
Consumer findPackageCall(const std::string& configFile, const Installation& installation);

}  // namespace linkproof
