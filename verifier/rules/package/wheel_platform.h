// A wheel's binaries against a platform tag.
#pragma once

#include "package/wheel_tags.h"
#include "verdict/verdict.h"

namespace linkproof {

/// The wheel's files that a loader will be given.
std::vector<const DeployedFile*> loadableFiles(const Verdict& verdict);

/// What a file lacks that the platform promises for one CPU.
std::optional<std::string> brokenPromise(const Verdict& verdict, const DeployedFile& entry,
                                         const WheelPlatform& platform, StringRef arch);

/// The tag that is true of every binary and reaches the most users, if one is.
std::optional<std::string> bestPlatformTag(const Verdict& verdict);

}  // namespace linkproof
