// Options come from the command line, from the settings file, and for a build directory from the build.
#pragma once

#include "run/options.h"

namespace linkproof {

/// The keys of a settings file that are options.
const Strings& settingNames();

/// Finds and reads the settings. The command line adds to their lists, and overrides the rest.
Error applySettings(Options& options);

/// Adds what the user gave to the options of one step of a build.
void addToStep(const Options& user, Options& step);

}  // namespace linkproof
