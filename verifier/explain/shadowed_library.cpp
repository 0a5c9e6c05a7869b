// A loader takes the first file of the right name, though a later one has the symbol.
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer shadowedLibrary(const Question& question) {
  const Found later =
      question.evidence.exact(question.raw, Relation::Shadowed, std::mem_fn(&Definition::exported));
  if (!later) return std::nullopt;
  const Provider& provider = *later->provider;
  return Explanation{.reason = cat(provider.shadowedBy, " is found first, and does not define it; ",
                                   provider.describe(), " defines it, but comes later on the search path"),
                     .fix = cat("remove or update ", provider.shadowedBy,
                                ", or put the other copy's directory first on the search path")};
}

}  // namespace

const Cause kShadowedLibrary = {
    .name = "shadowed-library",
    .meaning = "A library of the same name, later on the search path, exports the symbol.",
    .example = "An old `libx.so.1` in the first run path hides the new one in the second.",
    .fix = "Remove the old copy, or reorder the run paths.",
    .explain = shadowedLibrary};

}  // namespace linkproof
