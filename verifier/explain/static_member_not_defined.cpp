// Before C++17, a static member that is initialised in its class still needs a definition once its address is
// taken.
#include "explain/causes.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

// Mangling does not tell a class from a namespace, and an optimised build may keep no other trace of
// the class. So the last test is the convention that namespaces are in lower case.
bool scopeIsClass(const Question& question) {
  const Strings& scopes = question.name().scopes;
  const StringRef scope = scopes.back();
  if (scope.starts_with("(")) return false;
  return question.evidence.isClass(llvm::join(scopes, "::")) || scope.contains('<') ||
         llvm::is_contained(scopes, "(anonymous namespace)") || llvm::isUpper(scope.front());
}

Answer staticMemberNotDefined(const Question& question) {
  const Name& name = question.name();
  if (name.parameters || !name.special.empty() || name.scopes.empty() || name.scopes.back().empty() ||
      isStandardCxx(name.raw) || StringRef(name.text).contains(" for ") || !scopeIsClass(question)) {
    return std::nullopt;
  }
  const BuildTarget* target = question.compiled();
  const std::string standard = target != nullptr ? target->standard : "";
  Explanation explanation{
      .reason = cat("this static data member is declared in its class, but no source file defines it",
                    question.leftToLoader ? ", and -undefined dynamic_lookup hid that from the linker" : "")};
  if (inTable("17 2*", standard)) {
    explanation.fix = "declare it inline, or define it in one source file";
  } else {
    explanation.fix =
        cat("if it is constexpr, compile as C++17 or later",
            standard.empty() ? "" : cat(" (this target uses C++", standard, ")"),
            target != nullptr ? cat(": ", question.advice("target_compile_features", "cxx_std_17", "")) : "",
            "; otherwise define it in one source file");
  }
  return explanation;
}

}  // namespace

const Cause kStaticMemberNotDefined = {
    .name = "static-member-not-defined",
    .meaning =
        "A static data member is declared and used, but never defined. A symbol does not show whether its "
        "scope is a class or a namespace. So this cause is given only if the scope has a constructor, vtable "
        "or const method in the link, is a template, is in an anonymous namespace, or starts with a capital "
        "letter.",
    .example = "A `static constexpr int` is passed by reference in C++14.",
    .fix = "Compile as C++17 or later, or define it in one source file.",
    .explain = staticMemberNotDefined};

}  // namespace linkproof
