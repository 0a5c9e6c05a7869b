// The CMake code of one directory as a whole, to find the line where a fix belongs.
#pragma once

#include "build/listfile.h"

namespace linkproof {

/// The calls in a directory's CMakeLists.txt and in the project's files that it includes, in order. A
/// variable that the code sets to one plain value is replaced by that value.
const std::vector<Call>& callsOfDirectory(const std::string& directory);

}  // namespace linkproof
