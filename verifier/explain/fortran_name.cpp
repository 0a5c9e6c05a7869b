// Fortran compilers put a procedure's name in lower case, and add an underscore.
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer fortranName(const Question& question) {
  for (const std::string& other : fortranSpellingsOf(question.raw)) {
    for (const Relation relation : {Relation::Self, Relation::Linked, Relation::EarlierArchive}) {
      const Found found = question.evidence.exact(other, relation, [](const Definition& definition) {
        return definition.exported || definition.external;
      });
      if (!found) continue;
      const StringRef name = undecorated(question.format, other);
      const std::string evidence = cat(name, " in ", found->provider->describe());
      if (name.ends_with("_")) {
        return Explanation{
            evidence, "the name of the definition ends with an underscore, as Fortran compilers write it",
            cat("declare and call it as ", name, ", or give the Fortran procedure bind(C)")};
      }
      return Explanation{
          evidence,
          "the caller adds an underscore to the name, as Fortran compilers do, but the definition has none",
          cat("define it as ", question.name().base, ", or give its Fortran interface bind(C)")};
    }
  }
  return std::nullopt;
}

}  // namespace

const Cause kFortranName = {
    .name = "fortran-name",
    .meaning = "One side has the name with Fortran's trailing underscore, and the other without.",
    .example = "C calls `dgemm`, and the library defines `dgemm_`.",
    .fix = "Use the Fortran spelling in C, or `bind(C)` in Fortran.",
    .explain = fortranName};

}  // namespace linkproof
