// A library's symbol table, or the objects that it was made from, still show a definition that it does not
// export.
#include "explain/causes.h"
#include "image/demangle.h"

namespace linkproof {
namespace {

/// A Windows link sees only the import library. MinGW leaves a symbol table in the DLL beside it.
std::optional<std::string> dllThatHides(const Question& question) {
  if (question.failed == nullptr || question.format != Format::Pe) return std::nullopt;
  const auto& names = question.evidence.insideDlls.get([&] {
    llvm::StringMap<std::string> found;
    for (const LinkInput& input : question.failed->link.inputs) {
      const StringRef name = libraryNameOf(input.place.path);
      if (!input.file->binary.archive || !inTable("*.dll.a *.lib", input.place.path)) continue;
      for (const std::string& leaf :
           {cat(name, ".dll"), cat("lib", name, ".dll"), cat("../bin/lib", name, ".dll")}) {
        const Place place = input.place.parent() / leaf;
        const Image* dll = question.failed->store.open(place).binary.slice(question.arch);
        if (dll == nullptr || !dll->symbols) continue;
        dll->symbols->forEach([&](const Symbol& symbol) {
          if (symbol.defined && symbol.external && !dll->exports(symbol.name))
            found.try_emplace(symbol.name, place.display());
        });
      }
    }
    return found;
  });
  const auto found = names.find(question.raw);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

Fix exportFromDll(const Question& question, const BuildTarget* library) {
  const std::string words = "declare it __declspec(dllexport) in that DLL";
  if (library == nullptr) return words;
  // The property does nothing for MinGW.
  const bool isMicrosoft = question.failed != nullptr
                               ? question.failed->link.line.microsoft
                               : llvm::any_of(question.build->compilers, [](StringRef path) {
                                   return inTable("cl* *-msvc", fileName(path));
                                 });
  const Fix all = isMicrosoft ? targetProperty(*library, "WINDOWS_EXPORT_ALL_SYMBOLS ON")
                              : targetCommand(*library, "target_link_options", "LINKER:--export-all-symbols");
  return {cat(words, ", or add ", all.text), library};
}

Fix exportFromLibrary(const Question& question, const BuildTarget* library, bool isHiddenByLinker) {
  if (question.format == Format::Pe) return exportFromDll(question, library);
  const std::string words = "declare it __attribute__((visibility(\"default\"))) in that library";
  if (library == nullptr) return words;
  if (isHiddenByLinker) {
    static const Memo<const BuildTarget*, std::optional<std::pair<SourceLine, const BuildTarget*>>> known;
    const auto& list = known.get(library, [&] {
      return findArgument(*question.build, *library, [](StringRef word) {
        return word.contains("version-script") || word.contains("exported_symbol");
      });
    });
    return {"add it to that library's version script or list of exported symbols", library,
            list ? std::optional(list->first) : std::nullopt};
  }
  // A flag of the project's own would come after that of the property.
  const bool byFlag =
      llvm::any_of(library->flags, [](StringRef flags) { return flags.contains("-fvisibility="); });
  const Fix all = byFlag
                      ? targetCommand(*library, "target_compile_options", "-fvisibility=default")
                      : targetProperty(*library, "C_VISIBILITY_PRESET default CXX_VISIBILITY_PRESET default");
  return {cat(words, ", or add ", all.text), library};
}

Answer hiddenVisibility(const Question& question) {
  if (hasInternalLinkage(question.raw)) return std::nullopt;
  const auto explanation = [](StringRef definer, Fix fix) {
    return Explanation{.reason = cat(definer, " defines it, but does not export it"), .fix = std::move(fix)};
  };
  const auto ownTarget = [](const Provider& provider) {
    return provider.target != nullptr && provider.target->isCompiled() ? provider.target : nullptr;
  };
  const Found hidden =
      question.evidence.exact(question.raw, Relation::Linked, [](const Definition& definition) {
        return definition.provider->image->isLoadable() && !definition.exported;
      });
  if (hidden && hidden->provider->image->kind == ImageKind::Executable) {
    const BuildTarget* program = ownTarget(*hidden->provider);
    return explanation(hidden->provider->describe(), program != nullptr
                                                         ? targetProperty(*program, "ENABLE_EXPORTS ON")
                                                         : "link that executable with -rdynamic");
  }
  if (const std::optional<InnerDefinition> inner = definitionInsideLibrary(question);
      inner && inner->external) {
    return explanation(
        hidden ? hidden->provider->describe() : cat("target ", inner->library->name),
        exportFromLibrary(
            question, question.format != Format::Pe && inner->hidden ? inner->origin->target : inner->library,
            !inner->hidden));
  }
  if (hidden)
    return explanation(hidden->provider->describe(),
                       exportFromLibrary(question, ownTarget(*hidden->provider), false));
  if (const std::optional<std::string> dll = dllThatHides(question))
    return explanation(*dll, exportFromDll(question, nullptr));
  // GNU ld says that a hidden symbol "is referenced by DSO".
  const Found own =
      question.undefined != nullptr && question.undefined->ofLibrary
          ? question.evidence.exact(question.raw, Relation::Self, std::mem_fn(&Definition::external))
          : std::nullopt;
  if (!own) return std::nullopt;
  return explanation(own->provider->describe(), exportFromLibrary(question, question.failed->target, false));
}

}  // namespace

std::optional<InnerDefinition> definitionInsideLibrary(const Question& question) {
  if (question.target == nullptr) return std::nullopt;
  const auto& definitions = question.evidence.insideLibraries.get(question.target, [&] {
    llvm::StringMap<InnerDefinition> found;
    const Store& store = question.evidence.store();
    for (const BuildTarget* library : question.build->closureOf(*question.target)) {
      if (library == question.target || library->type != TargetType::SharedLibrary || library->files.empty())
        continue;
      const Image* built = store.open(onDisk(library->files.front())).binary.slice(question.arch);
      for (const BuildTarget* part :
           built != nullptr ? question.build->closureOf(*library) : std::vector<const BuildTarget*>()) {
        if (part != library && part->type != TargetType::ObjectLibrary) continue;
        for (const Origin& origin : objectsOf(*question.build, *part)) {
          for (const Image& object : store.open(onDisk(origin.object)).binary.images) {
            if (!object.symbols || !takesPartIn(question.format, question.arch, object)) continue;
            object.symbols->forEach([&](const Symbol& symbol) {
              if (!symbol.defined || !question.evidence.isWanted(symbol.name) || built->exports(symbol.name))
                return;
              InnerDefinition& definition = found[symbol.name];
              if (!definition.external) definition = {library, &origin, symbol.external, !symbol.exported};
            });
          }
        }
      }
    }
    return found;
  });
  const auto found = definitions.find(question.raw);
  return found == definitions.end() ? std::nullopt : std::optional(found->second);
}

const Cause kHiddenVisibility = {
    .name = "hidden-visibility",
    .meaning = "A linked library or DLL defines the symbol and does not export it.",
    .example = "The library is built with `-fvisibility=hidden`, and a function lacks its export macro.",
    .fix = "Export the symbol.",
    .explain = hiddenVisibility};

}  // namespace linkproof
