// A STATIC or OBJECT library has no link of its own to fail. So CMake gets an empty program that links it,
// whose link command is only recorded, and the check runs that with all of the library's symbols asked for.
#pragma once

#include "consumers/whole_link.h"
#include "finding/finding.h"
#include "finding/policy.h"

namespace linkproof {

/// Writes a link command into the file that it would make, in a form that works from any directory.
Error recordUserLink(const Strings& command);

/// What was recorded for a library, with its inputs opened. `config` is as in `config-Debug`. It has no
/// command if there is no record.
WholeLinkRequest userLinkOf(const BuildTarget& library, const Build& build, StringRef config,
                            const Store& store);

/// `system` describes the target system and the hosts, and has no files.
Findings checkLibrarySymbols(const BuildTarget& library, const Build& build, StringRef config,
                             const Deployment& system, const Policy& policy);

}  // namespace linkproof
