// Reads CMake code, to find the line behind something that CMake has observed. It runs none of it.
#pragma once

#include <optional>

#include "base/text.h"

namespace linkproof {

struct SourceLine {
  std::string file;
  size_t line = 1;

  /// "sub/CMakeLists.txt:3".
  std::string display() const;
};

struct Call {
  std::string command;  ///< in lower case
  Strings arguments;    ///< without their quotes
  SourceLine where;
  bool afterProject = false;
  bool onApple = true;  ///< it runs in any build for an Apple system that sets no architecture
};

/// The calls in a file, or as many as can be made out.
std::vector<Call> callsIn(const std::string& path);

/// The calls of one of `commands`, a table of patterns, whose first argument is `word`.
std::vector<Call> callsIn(const std::string& path, StringRef commands, StringRef word);

}  // namespace linkproof
