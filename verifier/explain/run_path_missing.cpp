// With no run path to the library that is shipped with it, a file gets the system's of that name.
#include "explain/causes.h"
#include "rules/phrases.h"

namespace linkproof {
namespace {

Answer runPathMissing(const Question& question) {
  const Found own =
      question.evidence.exact(question.raw, Relation::OffPath, std::mem_fn(&Definition::exported));
  if (!own) return std::nullopt;
  const Provider& provider = *own->provider;
  return Explanation{
      .reason = cat(provider.describe(), " defines it, but this file has no run path to that directory, so ",
                    provider.shadowedBy, " is loaded instead"),
      .fix = runPathAdvice(provider.runPath)};
}

}  // namespace

const Cause kRunPathMissing = {
    .name = "run-path-missing",
    .meaning =
        "A library that is shipped with the file has the symbol, but the loader finds the system's library "
        "of that name instead.",
    .example = "`bin/app` has no run path to `lib/libz.so.1`, and gets an older zlib.",
    .fix = "Add a run path, such as `$ORIGIN/../lib`.",
    .explain = runPathMissing};

}  // namespace linkproof
