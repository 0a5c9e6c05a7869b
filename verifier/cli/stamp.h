// How a check in a build runs again when, and only when, a file that it loaded has changed.
//
// A check that passes lists its files in its record. One that is a step of its own writes a stamp too, and
// beside it a depfile for the build tool. It is skipped if a post-build step has left a record that still
// holds.
#pragma once

#include "run/session.h"

namespace linkproof {

/// The files in the record, if none of them has changed.
std::optional<Strings> unchangedFiles(const Options& options);

/// The files on disk that the verdict of a loaded session rests on.
Strings filesBehind(const Session& session);

/// So that a failure is met again.
void removeStamp(const Options& options);

/// Makes the next build link a file again, with no change to the file.
void askForNewLink(const Session& session, const std::string& output);

Error writeStamp(const Options& options, const Strings& loaded);

}  // namespace linkproof
