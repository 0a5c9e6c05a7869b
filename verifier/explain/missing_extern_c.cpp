// One function under its C name on one side, and its C++ name on the other.
#include "explain/causes.h"

namespace linkproof {
namespace {

/// Empty for what is neither a C name nor a global C++ function.
std::string linkageAndBase(const Name& name) {
  if (name.mangled && (!name.parameters || !name.scopes.empty())) return "";
  return cat(name.mangled ? "+" : "C", name.base);
}

Answer missingExternC(const Question& question) {
  const Name& name = question.name();
  if (linkageAndBase(name).empty()) return std::nullopt;
  const Found other = question.evidence.near(name, linkageAndBase, cat(name.mangled ? "C" : "+", name.base),
                                             std::mem_fn(&Definition::isReachable));
  if (!other) return std::nullopt;
  if (name.mangled) {
    return Explanation{foundIn(*other), "it is declared as a C++ function here, but defined as a C function",
                       "put extern \"C\" around its declaration, or around the #include of its header"};
  }
  return Explanation{foundIn(*other), "it is declared as a C function here, but defined as a C++ function",
                     "declare it extern \"C\" where it is defined"};
}

}  // namespace

const Cause kMissingExternC = {.name = "missing-extern-c",
                               .meaning = "One side has the C++ name of a function and the other its C name.",
                               .example = "A C header without `extern \"C\"` is included from C++.",
                               .fix = "Declare the function `extern \"C\"` on the C++ side.",
                               .explain = missingExternC};

}  // namespace linkproof
