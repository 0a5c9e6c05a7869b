// On Windows, code that is declared dllimport refers to `__imp_x`, which only an import library defines.
#include "explain/causes.h"
#include "image/object.h"

namespace linkproof {
namespace {

struct StaticSwitch {
  std::string macro;
  SourceLine where;
  bool isToBeDefined = true;
};

/// The macro that chooses between a header's `dllimport` and nothing.
std::optional<StaticSwitch> staticSwitchIn(const SourceText& header) {
  const std::vector<SourceText::Directive>& directives = header.directives();
  const auto imports = [](const SourceText::Directive& each) {
    return each.text.starts_with("#define") &&
           (StringRef(each.text).contains("dllimport") || StringRef(each.text).contains("_IMPORT"));
  };
  const auto import = llvm::find_if(directives, imports);
  if (import == directives.end()) return std::nullopt;
  std::optional<StaticSwitch> ofDll;
  for (const SourceText::Directive& directive : llvm::reverse(llvm::make_range(directives.begin(), import))) {
    StringRef text = directive.text;
    if (!inTable("#if* #elif*", text)) continue;
    for (StringRef word = firstWordOf(text); !word.empty(); word = firstWordOf(text)) {
      text = text.substr(static_cast<size_t>(word.end() - text.begin()));
      if (word.contains_insensitive("static") || word.ends_with("_NODLL"))
        return StaticSwitch{word.str(), directive.where};
      // The header may let its user define the macro itself, as nothing.
      if (directive.text.starts_with("#ifndef") && word == firstWordOf(StringRef(import->text).substr(7)))
        return StaticSwitch{cat(word, "="), directive.where};
      if (!ofDll && inTable("*_DLL *_SHARED *_DYN_LINK *_SHARED_LIB *_SHARED_LIBRARY", word) &&
          !word.contains("BUILD"))
        ofDll = {word.str(), directive.where, false};
    }
  }
  return ofDll;
}

/// That of the header which declares the name, or of one beside it.
std::optional<StaticSwitch> findStaticSwitch(const Question& question) {
  const Strings headers = question.headers();
  // A C name has an underscore before it on 32-bit Windows.
  const std::string key =
      question.name().key().substr(question.arch == "i386" && question.raw.starts_with("_") ? 1 : 0);
  for (const std::string& header : headers) {
    if (!SourceText::of(header).mentions(key)) continue;
    if (auto found = staticSwitchIn(SourceText::of(header))) return found;
    for (const auto& [name, line] : SourceText::of(header).includes()) {
      for (const StringRef other : headers) {
        if (auto found = fileName(other) == fileName(name) ? staticSwitchIn(SourceText::of(other.str()))
                                                           : std::nullopt)
          return found;
      }
    }
    for (const std::string& other : headers) {
      if (auto found =
              parentPath(other) == parentPath(header) ? staticSwitchIn(SourceText::of(other)) : std::nullopt)
        return found;
    }
  }
  return std::nullopt;
}

/// The macro under which a header says `dllexport`.
std::optional<std::string> exportSwitchOf(const Question& question) {
  for (const std::string& header : question.headers()) {
    const std::vector<SourceText::Directive>& directives = SourceText::of(header).directives();
    for (size_t index = 1; index < directives.size() && !header.starts_with("/usr/"); ++index) {
      const StringRef condition = StringRef(directives[index - 1].text).rtrim(") ");
      if (StringRef(directives[index].text).contains("dllexport") && inTable("#ifdef* #if*", condition) &&
          !inTable("#ifndef*", condition) && !condition.contains('!'))
        return condition.substr(condition.find_last_of(" (") + 1).str();
    }
  }
  return std::nullopt;
}

Fix useAsStatic(const Question& question, const Provider& library) {
  const std::optional<StaticSwitch> found = findStaticSwitch(question);
  if (!found)
    return cat(
        "make its header leave out __declspec(dllimport) for the static library, or link the DLL in place "
        "of ",
        fileName(library.file));
  if (!found->isToBeDefined) {
    return question.failed->fixAtWord(
        cat("do not define ", found->macro, ", which ", found->where.display(), " uses to choose the DLL"),
        {found->macro, cat("-D", found->macro)});
  }
  if (library.target != nullptr && library.target->type == TargetType::StaticLibrary)
    return {cat("target_compile_definitions(", library.target->name, " PUBLIC ", found->macro, ")"),
            library.target};
  return question.advice("target_compile_definitions", found->macro, cat("-D", found->macro));
}

bool isOfImportLibrary(const Image& member) {
  bool found = importEntryKindOf(member) != ImportEntryKind::None;
  member.symbols->forEach(
      [&](const Symbol& symbol) { found = found || (symbol.defined && symbol.name.starts_with("__imp_")); });
  return found;
}

Answer dllImportMismatch(const Question& question) {
  if (question.failed == nullptr || question.format != Format::Pe) return std::nullopt;
  const bool isImported = question.undefined->isDllImport;
  for (const Relation relation : {Relation::Self, Relation::Linked, Relation::EarlierArchive}) {
    const Found found = question.evidence.exact(question.raw, relation, [&](const Definition& definition) {
      const Image& image = *definition.provider->image;
      return definition.external &&
             (isImported ? !isOfImportLibrary(image) : importEntryKindOf(image) == ImportEntryKind::Data);
    });
    if (!found) continue;
    const Provider& provider = *found->provider;
    if (!isImported) {
      if (!question.failed->link.line.microsoft) break;
      return Explanation{.reason = cat(provider.file,
                                       " is the import library of a DLL with that variable, but the code "
                                       "does not declare the variable as imported"),
                         .fix = "declare it __declspec(dllimport) where it is used"};
    }
    if (relation == Relation::Self && question.failed->link.line.shared) {
      return Explanation{
          .reason = cat("it is declared __declspec(dllimport) inside the DLL that defines it, in ",
                        provider.describe()),
          .fix = question.evidence.fixes.get({question.compiled(), "export"}, [&] {
            const std::optional<std::string> macro = exportSwitchOf(question);
            return Fix(macro ? question.advice("target_compile_definitions", *macro, cat("-D", *macro))
                             : "make its header say __declspec(dllexport) while the DLL itself is compiled");
          })};
    }
    return Explanation{
        .reason = cat("it is declared __declspec(dllimport), but ", provider.describe(),
                      " is a static library, not a DLL"),
        .fix = question.evidence.fixes.get({question.compiled(), cat("static ", provider.file)},
                                           [&] { return useAsStatic(question, provider); })};
  }
  return std::nullopt;
}

}  // namespace

const Cause kDllImportMismatch = {
    .name = "dllimport-mismatch",
    .meaning =
        "A header says `dllimport` and the library is static, or a DLL's variable is declared without it.",
    .example =
        "Code uses a static libcurl without defining `CURL_STATICLIB`, and needs `__imp_curl_easy_init`.",
    .fix = "Define the macro that the header has for its static build.",
    .explain = dllImportMismatch};

}  // namespace linkproof
