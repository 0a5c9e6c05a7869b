// LLVM's JSON and YAML parsers, behind the limits that keep them from overflowing the stack.
#pragma once

#include <llvm/Support/JSON.h>

#include "base/error.h"

namespace linkproof {

/// The text with U+FFFD in place of invalid UTF-8, as JSON needs it.
std::string validUtf8(StringRef text);

Expected<llvm::json::Object> parseJsonObject(StringRef text);

/// The string, or the strings of the list, under a key.
Strings stringsAt(const llvm::json::Object& object, StringRef key);

/// Each document of a YAML stream. Every scalar becomes a string.
Expected<llvm::json::Array> parseYamlDocuments(StringRef text);

}  // namespace linkproof
