// The symbol exists, but only in code for another CPU.
#include "explain/causes.h"

namespace linkproof {

Answer wrongArchitecture(const Question& question) {
  const Definition* other = question.evidence.exact(question.name, [](const Definition& definition) {
    return definition.provider->relation == Relation::OtherArch;
  });
  if (other == nullptr) return std::nullopt;
  return Explanation{
      .reason = cat(other->provider->describe(), " defines it for ", other->provider->image->arch, " only"),
      .fix = cat("build ", other->provider->file,
                 ", with the source that defines it, for this architecture too"),
      .definer = other->provider->file};
}

}  // namespace linkproof
