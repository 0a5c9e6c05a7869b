// What a CMake build is for: one system, and a CPU for each slice.
#pragma once

#include "build/facts.h"
#include "image/store.h"
#include "target/target.h"

namespace linkproof {

struct RequestedArchs {
  Strings arches;
  bool askedByName = false;  ///< by CMAKE_OSX_ARCHITECTURES, and not merely by the choice of toolchain
  bool byProcessor = false;  ///< a project with no language has only CMAKE_SYSTEM_PROCESSOR to say it
  StringRef onlyAskedBy;     ///< or, on a Mac, only a variable of the environment
  Target system;
};

/// What the project asked for, or else what its toolchain makes.
RequestedArchs requestedArchs(const Build& build, const Store& store);

/// What conda-build's target_platform asks of a build for this format, if anything.
Strings archesOfCondaPlatform(StringRef platform, std::optional<Format> format);

/// Whether one compiler may build for both, given a flag such as -m32.
bool areKin(StringRef arch, StringRef other);

/// Xcode's $(ARCHS_STANDARD), and generator expressions, are not known until build time.
bool isOpen(const Strings& archNames);

}  // namespace linkproof
