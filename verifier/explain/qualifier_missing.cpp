// A member that is defined without its `Class::` compiles as a function or variable of its own.
#include "explain/causes.h"

namespace linkproof {
namespace {

/// The parameters, less the `const` that only a method can have.
std::string baseAndParameters(const Name& name) {
  const StringRef parameters = name.parameters ? StringRef(*name.parameters) : "";
  return cat(name.base, parameters.take_front(parameters.rfind(')') + 1));
}

Answer qualifierMissing(const Question& question) {
  const Name& name = question.name();
  if (name.scopes.empty() || !name.special.empty() || name.flag()) return std::nullopt;
  const Found other = question.evidence.near(
      name, baseAndParameters, baseAndParameters(name), [&](const Definition& definition) {
        const Strings& scopes = definition.name->scopes;
        const Provider& provider = *definition.provider;
        // A plain name in a library may be anything.
        const bool isOwn =
            definition.name->mangled || (provider.image->kind == ImageKind::Object &&
                                         !isSystemDirectory(parentPath(absolutePath(provider.file)).str()));
        return (definition.external || definition.exported) && isOwn && scopes.size() < name.scopes.size() &&
               std::equal(scopes.begin(), scopes.end(), name.scopes.begin()) &&
               !question.evidence.isAlsoUsed(definition.name->raw);
      });
  if (!other) return std::nullopt;
  const Provider& provider = *other->provider;
  Fix fix = cat("write ", llvm::join(llvm::drop_begin(name.scopes, other->name->scopes.size()), "::"),
                ":: before its name where it is defined");
  const Origin& origin = originOf(question.build, absolutePath(provider.file), provider.image->member);
  if (const auto definition =
          origin.source.empty() ? std::nullopt : SourceText::of(origin.source).definitionOf(*other->name)) {
    // A file that does not know of the class defines something else.
    if (!SourceText::of(origin.source).mentions(firstWordOf(name.scopes.back())) &&
        SourceText::of(origin.source).includes().empty())
      return std::nullopt;
    fix.line = definition->where;
  }
  if (origin.target != nullptr && origin.target->isCompiled()) fix.target = origin.target;
  return Explanation{foundIn(*other),
                     cat("it is declared in ", name.scopes.back(),
                         ", but the definition lacks that class or namespace, so it defines something else"),
                     fix};
}

}  // namespace

const Cause kQualifierMissing = {
    .name = "qualifier-missing",
    .meaning = "The definition lacks its class or namespace, so it defines another name.",
    .example = "`int size() { ... }` where `int Stack::size() { ... }` was meant.",
    .fix = "Write the class or namespace before the name.",
    .explain = qualifierMissing};

}  // namespace linkproof
