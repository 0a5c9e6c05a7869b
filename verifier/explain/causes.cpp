#include "explain/causes.h"

namespace linkproof {

llvm::ArrayRef<const Cause*> symbolCauses() {
  static constexpr const Cause* kRanked[] = {
#define CAUSE(name) &(name),
#include "explain/causes.def"
  };
  return kRanked;
}

Answer findCause(const Question& question) {
  for (const Cause* cause : symbolCauses()) {
    if (Answer explanation = cause->explain(question)) {
      explanation->cause = cause->name;
      return explanation;
    }
  }
  return std::nullopt;
}

}  // namespace linkproof
