// gflags puts each flag into a namespace for its type: fLB::FLAGS_x is a bool. Projects that can do
// without gflags, as PyTorch and glog can, then define a plain FLAGS_x.
#include "explain/causes.h"

namespace linkproof {
namespace {

std::string flagOf(const Name& name) {
  return name.flag().value_or("").str();
}

Found sameFlag(const Question& question, bool withGflags) {
  const Name& name = question.name();
  if (!name.flag()) return std::nullopt;
  return question.evidence.similar(name, flagOf, [&](const Name& other) {
    return other.flagType().empty() != withGflags && other.flagType() != name.flagType();
  });
}

Answer gflagsTypeMismatch(const Question& question) {
  const Found other = question.name().flagType().empty() ? std::nullopt : sameFlag(question, true);
  if (!other) return std::nullopt;
  return Explanation{foundIn(*other),
                     cat("the gflags flag is declared as ", question.name().flagType(), ", but defined as ",
                         other->name->flagType()),
                     cat("declare it with DECLARE_", other->name->flagType())};
}

Answer gflagsModeMismatch(const Question& question) {
  const bool usesGflags = !question.name().flagType().empty();
  const Found other = sameFlag(question, !usesGflags);
  if (!other) return std::nullopt;
  return Explanation{
      foundIn(*other),
      usesGflags ? "this code was compiled to use gflags, but the library was built without gflags, so its "
                   "flag has a different symbol name"
                 : "this code was compiled without gflags, but the library was built with gflags, so its "
                   "flag has a different symbol name",
      cat("compile this code ", usesGflags ? "without" : "with",
          " gflags too: use the headers that were installed with that library, and do not override their "
          "gflags macro (such as GLOG_USE_GFLAGS or C10_USE_GFLAGS); or build the library again ",
          usesGflags ? "with" : "without", " gflags")};
}

Answer flagNotDefined(const Question& question) {
  const std::optional<StringRef> flag = question.name().flag();
  if (!flag || question.evidence.near(question.name(), flagOf, *flag, [](const Definition&) { return true; }))
    return std::nullopt;
  return Explanation{
      .reason = "the gflags flag is declared, but no source file or library that was found defines it",
      .fix = cat("define it in one source file",
                 question.name().flagType().empty() ? "" : cat(" with DEFINE_", question.name().flagType()))};
}

}  // namespace

const Cause kGflagsTypeMismatch = {.name = "gflags-type-mismatch",
                                   .meaning = "A flag is declared with one type and defined with another.",
                                   .example = "`DECLARE_int32(port)` against `DEFINE_int64(port, ...)`.",
                                   .fix = "Use the same type in both.",
                                   .explain = gflagsTypeMismatch};

const Cause kGflagsModeMismatch = {
    .name = "gflags-mode-mismatch",
    .meaning = "One side was built with gflags and the other without, so the flag has two names.",
    .example = "A module needs `fLB::FLAGS_x`, and its library exports a plain `FLAGS_x`.",
    .fix = "Build both with the same gflags setting.",
    .explain = gflagsModeMismatch};

const Cause kFlagNotDefined = {.name = "flag-not-defined",
                               .meaning = "A `FLAGS_x` is declared, and defined nowhere.",
                               .example = "`DECLARE_bool(verbose)` with no `DEFINE_bool`.",
                               .fix = "Define the flag in one source file.",
                               .explain = flagNotDefined};

}  // namespace linkproof
