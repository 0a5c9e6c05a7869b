// The symbol exists, but only in code for another CPU.
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer wrongArchitecture(const Question& question) {
  const Found other =
      question.evidence.exact(question.raw, Relation::OtherArch, [](const Definition&) { return true; });
  if (!other) return std::nullopt;
  return Explanation{
      .reason = cat(other->provider->describe(), " defines it, but only for ", other->provider->image->arch),
      .fix =
          cat("compile a definition of the symbol for ", question.arch, " too, into ", other->provider->file),
      .definer = other->provider->file};
}

}  // namespace

const Cause kWrongArchitecture = {
    .name = "wrong-architecture",
    .meaning =
        "The symbol is defined only in code for another CPU architecture: another slice of a universal file, "
        "or an input that the linker ignored.",
    .example = "A source file with x86 intrinsics is left out of the arm64 slice, and nothing replaces it.",
    .fix = "Compile a definition for this architecture too.",
    .explain = wrongArchitecture};

}  // namespace linkproof
