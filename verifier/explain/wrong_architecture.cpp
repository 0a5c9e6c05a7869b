// The symbol exists, but only in code for another CPU.
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer wrongArchitecture(const Question& question) {
  const Found other =
      question.evidence.exact(question.raw, Relation::OtherArch, [](const Definition&) { return true; });
  if (!other) return std::nullopt;
  return Explanation{
      .reason = cat(other->provider->describe(), " defines it for ", other->provider->image->arch, " only"),
      .fix = cat("build ", other->provider->file,
                 ", with the source that defines it, for this architecture too"),
      .definer = other->provider->file};
}

}  // namespace

const Cause kWrongArchitecture = {
    .name = "wrong-architecture",
    .meaning = "Only another slice, or an input that the linker ignored, defines the symbol.",
    .example = "A source file with x86 intrinsics is left out of the arm64 slice, and nothing replaces it.",
    .fix = "Compile a definition for this architecture too.",
    .explain = wrongArchitecture};

}  // namespace linkproof
