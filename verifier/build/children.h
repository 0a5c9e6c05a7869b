// What is in an external project's build directory: what it has made, or what CMake has set it up to make.
#pragma once

#include <map>

#include "image/store.h"

namespace linkproof {

struct Product {
  Place place;
  const Binary* binary;  ///< before the build, the probe that CMake built with the same toolchain
  Strings arches;
  bool isLibrary = false;
};

/// The project itself, or a CMake project that it builds inside its own build directory.
struct Child {
  std::string cache;
  std::vector<Product> products;

  std::optional<std::string> cached(StringRef variable) const;
};

/// By build directory.
using Children = std::map<std::string, Child>;

Children builtChildren(const std::string& top, const Store& store);

/// A CMake project that is configured, as far as its generated build files leave no doubt.
Children plannedChildren(const std::string& top, const Store& store);

}  // namespace linkproof
