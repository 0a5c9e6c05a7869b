// What find_package could give a build. The packages' code is read, and never run.
#pragma once

#include <map>

#include "build/facts.h"

namespace linkproof {

/// The values in the build's CMakeCache.txt, by name.
const std::map<std::string, std::string>& cacheValuesOf(const Build& build);

/// The prefixes that the user gave CMake, and those in which it has found a package.
Strings prefixesOf(const Build& build);

struct PackageTarget {
  std::string package;
  std::string target;
  std::string file;  ///< that makes it
};

/// An installed package, or a find module of CMake's, with a target called `name` or `Namespace::name`.
std::optional<PackageTarget> findPackageTarget(const Build& build, StringRef name);

}  // namespace linkproof
