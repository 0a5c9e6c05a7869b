#pragma once

#include <llvm/Support/JSON.h>

#include "base/error.h"

namespace linkproof {

/// Refuses text that is too large, or nests too deeply, for LLVM's recursive JSON and YAML parsers.
Error checkParseLimits(StringRef text);

Expected<llvm::json::Object> parseJsonObject(StringRef text);

}  // namespace linkproof
