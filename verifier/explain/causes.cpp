#include "explain/causes.h"

namespace linkproof {

Answer findCause(const Question& question) {
  // In order of rank: the very symbol somewhere, then a near one, then the shape of the name alone.
  constexpr std::pair<StringRef, Answer (*)(const Question&)> kRanked[] = {
      {"shadowed-library", shadowedLibrary},
      {"wrong-architecture", wrongArchitecture},
      {"archive-order", archiveOrder},
      {"hidden-visibility", hiddenVisibility},
      {"library-not-linked", libraryNotLinked},
      {"gflags-type-mismatch", gflagsTypeMismatch},
      {"gflags-mode-mismatch", gflagsModeMismatch},
      {"stdlib-mismatch", stdlibMismatch},
      {"cxx-abi-mismatch", cxxAbiMismatch},
      {"missing-extern-c", missingExternC},
      {"namespace-changed", namespaceChanged},
      {"signature-changed", signatureChanged},
      {"rtti-mismatch", rttiMismatch},
      {"key-function-missing", keyFunctionMissing},
      {"flag-not-defined", flagNotDefined},
      {"static-member-not-defined", staticMemberNotDefined},
      {"template-not-instantiated", templateNotInstantiated},
  };
  for (const auto& [cause, answer] : kRanked) {
    if (Answer explanation = answer(question)) {
      explanation->cause = cause;
      return explanation;
    }
  }
  return std::nullopt;
}

}  // namespace linkproof
