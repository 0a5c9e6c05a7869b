#include "explain/causes.h"

namespace linkproof {

Answer findCause(const Question& question) {
  // In order of rank: the very symbol in what is linked, another build of it there, the very symbol
  // elsewhere, a near one, the shape of the name alone, and last the text of sources.
  constexpr std::pair<StringRef, Answer (*)(const Question&)> kRanked[] = {
      {"shadowed-library", shadowedLibrary},
      {"run-path-missing", runPathMissing},
      {"wrong-architecture", wrongArchitecture},
      {"archive-order", archiveOrder},
      {"hidden-visibility", hiddenVisibility},
      {"gflags-type-mismatch", gflagsTypeMismatch},
      {"gflags-mode-mismatch", gflagsModeMismatch},
      {"stdlib-mismatch", stdlibMismatch},
      {"cxx-abi-mismatch", cxxAbiMismatch},
      {"namespace-changed", namespaceChanged},
      {"library-not-linked", libraryNotLinked},
      {"missing-extern-c", missingExternC},
      {"signature-changed", signatureChanged},
      {"rtti-mismatch", rttiMismatch},
      {"key-function-missing", keyFunctionMissing},
      {"flag-not-defined", flagNotDefined},
      {"static-member-not-defined", staticMemberNotDefined},
      {"template-not-instantiated", templateNotInstantiated},
      {"sources-for-other-cpu", sourcesForOtherCpu},
      {"source-not-compiled", sourceNotCompiled},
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
