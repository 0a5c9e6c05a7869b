// Keeps from toml++ 3.3 the text that it cannot take safely:
// - its test for white space has undefined behaviour on many non-ASCII letters, such as `é`;
// - it frees the tables of a dotted key by recursion, with no limit on the depth;
// - its time grows with the square of the number of dotted keys and arrays of tables.
#pragma once

#include "settings/settings.h"

namespace linkproof {

/// The text to parse, which has the same meaning and lines as that of the settings, or what is wrong with it.
Expected<std::string> screenedText(const Settings& settings);

}  // namespace linkproof
