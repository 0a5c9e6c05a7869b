// gflags puts each flag into a namespace for its type: fLB::FLAGS_x is a bool. Projects that can do
// without gflags, as PyTorch and glog can, then define a plain FLAGS_x.
#include "explain/causes.h"

namespace linkproof {
namespace {

const Definition* sameFlag(const Question& question, bool withGflags) {
  const std::optional<StringRef> flag = question.name.flag();
  if (!flag) return nullptr;
  return question.evidence.similar(question.name, [&](const Name& other) {
    return other.flag() == flag && other.flagType().empty() != withGflags &&
           other.flagType() != question.name.flagType();
  });
}

}  // namespace

Answer gflagsTypeMismatch(const Question& question) {
  const Definition* other = question.name.flagType().empty() ? nullptr : sameFlag(question, true);
  if (other == nullptr) return std::nullopt;
  return Explanation{
      foundIn(*other),
      cat("the flag is declared as ", question.name.flagType(), " and defined as ", other->name.flagType()),
      cat("declare it with DECLARE_", other->name.flagType())};
}

Answer gflagsModeMismatch(const Question& question) {
  const bool usesGflags = !question.name.flagType().empty();
  const Definition* other = sameFlag(question, !usesGflags);
  if (other == nullptr) return std::nullopt;
  return Explanation{
      foundIn(*other),
      usesGflags ? "this code was compiled with gflags, and the library exports the flag without gflags"
                 : "this code was compiled without gflags, and the library exports the flag with gflags",
      cat("compile against the library's own configuration header, ", usesGflags ? "without" : "with",
          " gflags, or rebuild the library to match")};
}

Answer flagNotDefined(const Question& question) {
  const std::optional<StringRef> flag = question.name.flag();
  const auto isThatFlag = [&](const Definition& definition) {
    return definition.name.flag() == flag && definition.isPresent();
  };
  if (!flag || llvm::any_of(question.evidence.near(question.name), isThatFlag)) return std::nullopt;
  return Explanation{
      .reason = "the flag is declared, and nothing at hand defines it",
      .fix = cat("define it in one source file",
                 question.name.flagType().empty() ? "" : cat(" with DEFINE_", question.name.flagType()),
                 ", or link the library that does")};
}

}  // namespace linkproof
