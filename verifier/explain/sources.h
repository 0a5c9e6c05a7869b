// What the text of a build's source files suggests, where no binary can tell.
#pragma once

#include "explain/name.h"
#include "project/facts.h"

namespace linkproof {

/// Whether a C, C++ or assembler file seems to define a name.
bool sourceDefines(const std::string& path, const Name& name);

/// The absolute paths of a target's sources, less those that a generator expression hides.
Strings sourcesOf(const BuildTarget& target);

}  // namespace linkproof
