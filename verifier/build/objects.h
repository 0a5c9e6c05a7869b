// Leads from an object file back to its target, its source and its headers. Only a failure asks.
#pragma once

#include "build/facts.h"

namespace linkproof {

/// Any of these may be unknown.
struct Origin {
  const BuildTarget* target = nullptr;
  std::string source;
  std::string object;
};

/// The objects that a target has compiled from the sources that it lists now.
const std::vector<Origin>& objectsOf(const Build& build, const BuildTarget& target);

/// Of an object file, or of an archive's member. `build` may be null.
const Origin& originOf(const Build* build, const std::string& path, const std::string& member);

/// What the compiler recorded as included, or else what the source's own `#include` lines lead to.
const Strings& headersOf(const Build* build, const Origin& origin);

/// Where CMake keeps the files of a target, its own helper targets included. Empty if there is none of this
/// name.
std::string supportDirectoryOf(const Build& build, StringRef target);

}  // namespace linkproof
