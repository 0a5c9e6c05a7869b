// A wheel's binaries against a platform tag.
#pragma once

#include "package/wheel_tags.h"
#include "plan/unit.h"

namespace linkproof {

/// The wheel's files that a loader will be given.
std::vector<const UnitFile*> loadableFiles(const Unit& unit);

/// What a file lacks that the platform promises for one CPU.
std::optional<std::string> brokenPromise(const Unit& unit, const UnitFile& entry,
                                         const WheelPlatform& platform, StringRef arch);

/// The tag that is true of every binary and reaches the most users, if one is.
std::optional<std::string> bestPlatformTag(const Unit& unit);

}  // namespace linkproof
