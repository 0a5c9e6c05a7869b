// A definition that is static, or inline in a source file, exists for that file alone.
#include "explain/causes.h"
#include "image/demangle.h"

namespace linkproof {
namespace {

std::string withoutAnonymousNamespace(const Name& name) {
  return llvm::join(llvm::split(name.text, "(anonymous namespace)::"), "");
}

Explanation staticIn(std::string found, bool isConstant, const BuildTarget* target,
                     std::optional<SourceLine> line) {
  return {std::move(found),
          isConstant
              ? "that definition is static or const, or in an anonymous namespace, so only its own file can "
                "use it"
              : "that definition is static, or in an anonymous namespace, so only its own file can use it",
          {isConstant ? "remove static from the definition, and put extern before it if it is const"
                      : "remove static from the definition, or move it out of the anonymous namespace",
           target, std::move(line)}};
}

Explanation staticInObject(const Question& question, const Origin& origin, std::string found) {
  const Name& name = question.name();
  const auto definition =
      origin.source.empty() ? std::nullopt : SourceText::of(origin.source).definitionOf(name);
  const bool isData = definition ? !definition->isFunction : name.mangled && !name.parameters;
  return staticIn(std::move(found), isData && !isCSource(origin.source),
                  origin.target != nullptr && origin.target->isCompiled() ? origin.target : nullptr,
                  definition ? std::optional(definition->where) : std::nullopt);
}

/// Another file's private helper may have any name, so one in a system's library or in a built file is no
/// evidence.
Found localTwin(const Question& question) {
  const auto isLocal = [&](const Definition& definition) {
    const Provider& provider = *definition.provider;
    return !definition.external && provider.image->kind == ImageKind::Object &&
           !isSystemDirectory(parentPath(absolutePath(provider.file)).str());
  };
  for (const Relation relation : {Relation::Self, Relation::Linked, Relation::EarlierArchive}) {
    if (Found found = question.evidence.exact(question.raw, relation, isLocal)) return found;
  }
  const Name& name = question.name();
  return question.evidence.near(name, withoutAnonymousNamespace, name.text, isLocal);
}

bool isInSomeLibrary(const Question& question) {
  return question.evidence
      .exact(question.raw, Relation::Unlinked,
             [](const Definition& definition) { return definition.exported || definition.external; })
      .has_value();
}

// The compiler leaves no trace of it if it has inlined every call.
Answer definedStaticInSource(const Question& question) {
  // What a library has is the likelier cause, and is known without reading every source.
  if (isInSomeLibrary(question)) return std::nullopt;
  const LinkedSources& linked = question.linkedSources();
  const auto found = linked.sources.find(question.name(), [](size_t, const SourceText::Definition& each) {
    return each.linkage == SourceText::Linkage::Static && each.conditions.empty();
  });
  if (!found || isDefinedBesideSources(question)) return std::nullopt;
  const SourceLine& line = found->second.where;
  return staticIn(cat(question.name().text, " at ", line.display()),
                  !found->second.isFunction && !isCSource(line.file), linked.targets[found->first], line);
}

Answer definedStatic(const Question& question) {
  if (hasInternalLinkage(question.raw)) return std::nullopt;
  if (const std::optional<InnerDefinition> inner = definitionInsideLibrary(question)) {
    if (inner->external || isInSomeLibrary(question)) return std::nullopt;
    return staticInObject(question, *inner->origin,
                          cat(question.name().text, " in target ", inner->library->name));
  }
  const Found local = localTwin(question);
  if (!local) return definedStaticInSource(question);
  if (isInSomeLibrary(question) || isDefinedBesideSources(question)) return std::nullopt;
  const Provider& provider = *local->provider;
  return staticInObject(
      question, originOf(question.build, absolutePath(provider.file), provider.image->member),
      cat(local->name != nullptr ? local->name->text : question.name().text, " in ", provider.describe()));
}

Answer definedInline(const Question& question) {
  const LinkedSources& linked = question.linkedSources();
  const auto isInline = [](const SourceText::Definition& each) {
    return each.linkage == SourceText::Linkage::Inline;
  };
  if (const auto found =
          linked.sources.find(question.name(), [&](size_t, const auto& each) { return isInline(each); })) {
    const SourceLine& line = found->second.where;
    return Explanation{cat(question.name().text, " at ", line.display()),
                       "that definition is inline, so other source files cannot link to it",
                       {"remove inline from the definition, or move the definition into the header",
                        linked.targets[found->first], line}};
  }
  // In C, an inline function in a header needs one external definition, or else static.
  for (const std::string& header : question.name().mangled ? Strings() : question.headers()) {
    const auto definition =
        header.starts_with("/usr/") ? std::nullopt : SourceText::of(header).definitionOf(question.name());
    if (!definition || !isInline(*definition)) continue;
    return Explanation{cat(question.name().text, " at ", definition->where.display()),
                       "in C, a function that is only defined as inline gets no symbol, and the compiler did "
                       "not inline this call",
                       {"write static inline in place of inline", nullptr, definition->where}};
  }
  return std::nullopt;
}

}  // namespace

const Cause kDefinedStatic = {
    .name = "defined-static",
    .meaning =
        "The definition is `static`, a C++ `const`, or in an anonymous namespace, so no other file can use "
        "it.",
    .example = "`util.c` has `static int helper(void)`, and `main.c` declares and calls `helper`.",
    .fix =
        "Remove `static`, add `extern` to a `const`, or move the definition out of the anonymous namespace.",
    .explain = definedStatic};

const Cause kDefinedInline = {
    .name = "defined-inline",
    .meaning =
        "The only definition is `inline`, in another source file or in a C header, so the linker cannot use "
        "it.",
    .example = "A C header has `inline int twice(int x) { ... }`, and the build does not optimise.",
    .fix = "In a source file, remove `inline`. In a C header, write `static inline`.",
    .explain = definedInline};

}  // namespace linkproof
