// The line that declares a dependency, in the library's own project.
#pragma once

#include "consumers/blame.h"
#include "consumers/diagnosis.h"

namespace linkproof {

/// The target of the build that made a consumer's library, if that is known.
const BuildTarget* targetBehind(const Consumer& consumer, const Build* build);

/// How to make a consumer link all of `libraries`, which `link` lacks.
std::string declarationAdvice(const Consumer& consumer, llvm::ArrayRef<UnlinkedLibrary> libraries,
                              const Link& link, llvm::ArrayRef<Attempted> all, const Build* build);

}  // namespace linkproof
