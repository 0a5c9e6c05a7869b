// A build directory that was configured with LinkProof is checked as its build would check it: each step that
// CMake wrote down is run again, into one report.
#pragma once

#include "cli/console.h"

namespace linkproof {

/// The top source directory of the first such build among the paths.
std::optional<std::string> sourceOfBuildAmong(const Options& options);

/// Adds a directory's steps to the session. Returns whether they check its outputs.
Expected<bool> addBuildSteps(const std::string& directory, Session& session);

/// Adds a step's findings, under its own options, and hands its verdicts to the parent. Returns whether it
/// could be run.
bool checkStep(Session& step, Session& parent, Progress& progress, Report& report);

}  // namespace linkproof
