// Wording that several rules share.
#pragma once

#include "finding/finding.h"
#include "tree/tree.h"

namespace linkproof {

/// "arm64, x86_64", or "no architecture".
std::string archList(const Strings& arches);

/// "external project icu", "target flags".
std::string describe(const BuildTarget& target);

/// A file, and the target or external project that made it if there is one.
std::string describe(const Place& place, const BuildTarget* owner);

/// How to get a file built like the rest of the project. `cmakeChild` is unknown if empty.
std::string rebuildAdvice(const BuildTarget* owner, StringRef wanted,
                          std::optional<bool> cmakeChild = std::nullopt);

/// How to stop a line from overriding a variable.
std::string removalAdvice(const SourceLine& line, StringRef variable);

/// The finding for a binary that is cut short or corrupt.
Finding unreadableFile(const Place& place, StringRef problem);

}  // namespace linkproof
