// The oldest systems and hosts that load a file, with the libraries that it brings.
#pragma once

#include "verdict/load_result.h"

namespace linkproof {

struct Requirement {
  Runtime runtime = Runtime::None;
  Version release;       ///< none if no known release of a host has all that it takes
  bool after = false;    ///< it is only known to be later than that
  bool orOlder = false;  ///< that is where the tables start
  Version last;          ///< for a host: the newest that loads it, if a later one does not
  Strings symbols;       ///< those that set the release
  std::vector<std::pair<Version, std::string>> optional;  ///< weak imports that are newer
};

std::vector<Requirement> requirementsOf(const LoadResult& process, const Node& file);

}  // namespace linkproof
