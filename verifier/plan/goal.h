// The targets of a CMake build: one system, and a CPU for each slice.
#pragma once

#include "image/store.h"
#include "project/facts.h"
#include "target/target.h"

namespace linkproof {

struct Goal {
  Strings arches;
  bool askedByName = false;  ///< by CMAKE_OSX_ARCHITECTURES, and not merely by the choice of toolchain
  Target system;
};

/// What the project asked for, or else what its toolchain makes.
Goal goalOf(const Build& build, const Store& store);

/// Xcode's $(ARCHS_STANDARD), and generator expressions, are not known until build time.
bool isOpen(const Strings& archNames);

}  // namespace linkproof
