// An entry that matches nothing would hide the fault if it came back.
#pragma once

#include "finding/acceptance.h"

namespace linkproof {

/// For the entries that name one of `files` and cover none of `accepted`. `oneMoment`: this is one step of a
/// build, and another may meet what it did not.
Findings staleEntries(const Acceptances& acceptances, const std::string& settingsPath, const Strings& files,
                      const Findings& accepted, bool oneMoment);

}  // namespace linkproof
