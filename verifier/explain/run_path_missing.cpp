// With no run path to the library that is shipped with it, a file gets the system's of that name.
#include "checks/phrases.h"
#include "explain/causes.h"

namespace linkproof {

Answer runPathMissing(const Question& question) {
  const Definition* own = question.evidence.exact(question.name, [](const Definition& definition) {
    return definition.provider->relation == Relation::OffPath && definition.exported;
  });
  if (own == nullptr) return std::nullopt;
  const Provider& provider = *own->provider;
  return Explanation{.reason = cat(provider.describe(), " has it, but no run path leads there, so ",
                                   provider.shadowedBy, " is loaded"),
                     .fix = runPathAdvice(provider.runPath)};
}

}  // namespace linkproof
