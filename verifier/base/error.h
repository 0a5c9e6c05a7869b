// Errors are values. Only cli/ prints them.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

#include "base/text.h"

namespace linkproof {

using llvm::Error;
using llvm::Expected;

template <class... Parts>
Error failure(const Parts&... parts) {
  return llvm::make_error<llvm::StringError>(cat(parts...), llvm::inconvertibleErrorCode());
}

/// Puts the file's name in front of a cause.
inline Error inFile(StringRef file, Error cause) {
  return failure(file, ": ", llvm::toString(std::move(cause)));
}

/// "unknown rule 'x'; did you mean 'y'?"
inline Error unknownName(StringRef what, StringRef name, const Strings& known) {
  const std::string nearest = nearestWord(name, known);
  return failure(
      "unknown ", what, " '", name, "'; ",
      nearest.empty() ? cat("choose from ", llvm::join(known, ", ")) : cat("did you mean '", nearest, "'?"));
}

}  // namespace linkproof
