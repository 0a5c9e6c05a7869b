// A program's arguments, the same on every system.
#pragma once

#include "run/options.h"

namespace linkproof {

/// In UTF-8, with the program's name first. Windows gives `main` only the letters of its code page.
Strings argumentsOf(int argc, const char* const* argv);

Expected<Options> parseOptions(const Strings& arguments);

/// Gives each path forward slashes. On Windows, whose shells leave that to the program, it expands wildcards.
Strings pathsFromArguments(const Strings& arguments);

}  // namespace linkproof
