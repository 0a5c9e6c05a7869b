// Runs a link command, and reads what it names.
#pragma once

#include <optional>

#include "base/error.h"

namespace linkproof {

std::optional<std::string> readResponseFile(const std::string& path);

/// The command's exit status. `errorsTo`, if given, takes its standard error.
Expected<int> execute(const Strings& command, std::optional<StringRef> errorsTo = std::nullopt);

}  // namespace linkproof
