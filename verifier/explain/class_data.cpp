// A class's vtable and typeinfo are emitted once, with its key function: the first virtual function
// that is neither inline nor pure.
#include "explain/causes.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

std::string specialName(const Name& name) {
  return cat(name.special, " ", name.qualified());
}

Found vtableOf(const Question& question) {
  const Name& name = question.name();
  return question.evidence.near(name, specialName, cat("vtable ", name.qualified()),
                                [](const Definition&) { return true; });
}

Answer rttiMismatch(const Question& question) {
  const Found vtable = question.name().special == "typeinfo" ? vtableOf(question) : std::nullopt;
  if (!vtable) return std::nullopt;
  return Explanation{
      foundIn(*vtable),
      "the class was compiled with -fno-rtti, so it has no typeinfo, but this code was compiled with RTTI",
      cat(question.advice("target_compile_options", "-fno-rtti", "-fno-rtti"),
          ", or build the library again without -fno-rtti")};
}

Answer keyFunctionMissing(const Question& question) {
  const Name& name = question.name();
  if (!inTable("vtable typeinfo VTT", name.special) || isStandardCxx(name.raw) || vtableOf(question))
    return std::nullopt;
  return Explanation{.reason =
                         "the compiler puts a class's vtable beside its first virtual function that is not "
                         "inline, and no linked file defines that function",
                     .fix =
                         "find the class's first virtual function that has no body in the header, often the "
                         "destructor; define it, and link the source file that does"};
}

}  // namespace

const Cause kRttiMismatch = {
    .name = "rtti-mismatch",
    .meaning = "A class's vtable exists and its typeinfo does not.",
    .example = "Code with RTTI derives from a class in a library built with `-fno-rtti`.",
    .fix = "Use the same RTTI setting on both sides.",
    .explain = rttiMismatch};

const Cause kKeyFunctionMissing = {.name = "key-function-missing",
                                   .meaning =
                                       "A class's vtable is defined nowhere. It is emitted with the first "
                                       "virtual function that is not inline.",
                                   .example = "A virtual destructor is declared and never defined.",
                                   .fix = "Define that function, and link the file that holds it.",
                                   .explain = keyFunctionMissing};

}  // namespace linkproof
