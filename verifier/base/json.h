// LLVM's JSON and YAML parsers, behind the limits that keep them from overflowing the stack.
#pragma once

#include <llvm/Support/JSON.h>

#include "base/error.h"

namespace linkproof {

Expected<llvm::json::Object> parseJsonObject(StringRef text);

/// Each document of a YAML stream. Every scalar becomes a string.
Expected<llvm::json::Array> parseYamlDocuments(StringRef text);

}  // namespace linkproof
