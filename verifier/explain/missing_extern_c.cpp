// One function under its C name on one side, and its C++ name on the other.
#include "explain/causes.h"

namespace linkproof {

Answer missingExternC(const Question& question) {
  const Name& name = question.name;
  const auto isGlobalFunction = [](const Name& other) {
    return other.mangled && other.parameters && other.scopes.empty();
  };
  const Definition* other = question.evidence.similar(name, [&](const Name& candidate) {
    return candidate.base == name.base &&
           (name.mangled ? isGlobalFunction(name) && !candidate.mangled : isGlobalFunction(candidate));
  });
  if (other == nullptr) return std::nullopt;
  if (name.mangled) {
    return Explanation{foundIn(*other), "it is declared as a C++ function here, and defined as a C function",
                       "put extern \"C\" around its declaration, or around the #include of its header"};
  }
  return Explanation{foundIn(*other), "it is declared as a C function here, and defined as a C++ function",
                     "declare it extern \"C\" where it is defined"};
}

}  // namespace linkproof
