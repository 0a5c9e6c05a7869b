// Parameters are part of a C++ function's symbol, so a changed declaration is a missing function.
#include "explain/causes.h"

namespace linkproof {
namespace {

std::string signatureOf(const Name& name) {
  return cat(name.qualified(), "\n", name.parameters.value_or(""));
}

Answer signatureChanged(const Question& question) {
  constexpr size_t kOverloadsToEachSide = 32;
  const Name& name = question.name();
  if (!name.parameters) return std::nullopt;
  Found closest;
  unsigned closestDistance = UINT_MAX;
  for (const Definition& definition : question.evidence.neighbours(name, signatureOf, kOverloadsToEachSide)) {
    const Name& other = *definition.name;
    if (!other.parameters || other.parameters == name.parameters || other.base != name.base ||
        other.scopes != name.scopes)
      continue;
    // An overload that this code calls as well is no changed form of the missing one.
    if (!definition.isReachable() || question.evidence.isAlsoUsed(other.raw)) continue;
    const unsigned distance =
        StringRef(*name.parameters).edit_distance(*other.parameters, true, std::min(closestDistance, 200U));
    if (distance < closestDistance) std::tie(closest, closestDistance) = std::pair(definition, distance);
  }
  if (!closest) return std::nullopt;
  return Explanation{
      foundIn(*closest), "the declaration and the definition differ in their parameters or in const",
      cat("make the declaration and the definition the same: compile against the headers that belong to ",
          closest->provider->file, ", or change the definition and build it again")};
}

}  // namespace

const Cause kSignatureChanged = {
    .name = "signature-changed",
    .meaning = "A function of the same name exists with other parameters or constness.",
    .example = "The header declares `open(char const*)`, and the library defines `open(char const*, int)`.",
    .fix = "Make the declaration and the definition agree, and rebuild both.",
    .explain = signatureChanged};

}  // namespace linkproof
