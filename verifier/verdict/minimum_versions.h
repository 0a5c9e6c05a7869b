// An import that binds here is still missing where the file must run, if the oldest release that it claims
// lacks it.
#pragma once

#include "verdict/load_result.h"

namespace linkproof {

/// Adds to `process.imports` and `process.shortfalls`.
void holdToMinimumVersions(const Deployment& deployment, LoadResult& process);

/// The oldest release of a system or of libstdc++ that must load a node. A Mach-O file has a claim of its
/// own.
Version minimumVersion(const Deployment& deployment, const LoadResult& process, const Node& node,
                       Runtime runtime);

/// For a name that looks like a host's and is in no table: a claimed release that the tables know, if any.
std::optional<Release> knownReleaseWithout(const LoadResult& process, const Import& import);

/// Whether each claimed release of the host has a C++ name that differs from an import's only as the types of
/// its system differ from those that the tables were made with.
bool hostHasOtherSpelling(const LoadResult& process, const Import& import);

}  // namespace linkproof
