// The very symbol is in a library at hand that the link was not given.
#include "explain/causes.h"
#include "image/demangle.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

bool isWordLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

/// Whether a statement that starts with `before`, then has the name, then `after`, defines that name.
bool readsAsDefinition(StringRef before, StringRef after) {
  before = before.trim();
  after = after.ltrim();
  if (before.empty() || before.find_first_of("=(,.#/") != StringRef::npos ||
      inTable("static* return* else*", before))
    return false;
  if (!after.starts_with("("))
    return after.starts_with("=") || (!before.starts_with("extern") && after.starts_with(";"));
  return after.find('{') < after.find(';');
}

bool sourceDefines(StringRef source, const Name& name) {
  if (const auto flag = name.flag();
      flag && !name.flagType().empty() && source.contains(cat("DEFINE_", name.flagType(), "(", *flag, ","))) {
    return true;
  }
  if (!llvm::all_of(name.scopes, [&](const std::string& scope) { return source.contains(scope); }))
    return false;
  const StringRef word = name.base;
  for (size_t at = source.find(word); at != StringRef::npos && !word.empty();
       at = source.find(word, at + 1)) {
    const StringRef before = source.take_front(at);
    const StringRef after = source.substr(at + word.size());
    if ((!before.empty() && isWordLetter(before.back())) || (!after.empty() && isWordLetter(after.front())))
      continue;
    if (readsAsDefinition(before.substr(before.find_last_of(";{}\n") + 1), after)) return true;
  }
  return false;
}

// Nothing orders a library that is not linked before the target that needs it, so it may not exist
// yet, and the failing build may never reach it. Its sources are then the only evidence.
std::optional<std::pair<const BuildTarget*, std::string>> findUnbuilt(const Question& question) {
  if (question.build == nullptr) return std::nullopt;
  for (const BuildTarget& target : question.build->targets) {
    if (!target.isLibrary() || !target.isCompiled() || &target == question.target) continue;
    if (question.evidence.covers(target)) continue;
    for (const std::string& source : target.sources) {
      const Place place = onDisk(isAbsolute(source) ? source : joinPath(target.directory, source));
      if (sourceDefines(readText(place).value_or(""), question.name))
        return std::pair(&target, place.display());
    }
  }
  return std::nullopt;
}

std::string linkAdvice(const Question& question, const BuildTarget* library, const std::string& file) {
  if (question.target == nullptr) return cat("link ", file);
  const bool named = library != nullptr && library->isLibrary();
  const std::string item = named ? library->name : cat("\"", absolutePath(file), "\"");
  return cat("target_link_libraries(", question.target->name, " PRIVATE ", item, ")");
}

}  // namespace

Answer libraryNotLinked(const Question& question) {
  if (hasInternalLinkage(question.name.raw)) return std::nullopt;
  // A loaded library can be the answer too: a two-level import is sought in one library only.
  const Definition* found = question.evidence.exact(question.name, [&](const Definition& definition) {
    const Provider& provider = *definition.provider;
    if (provider.relation == Relation::Unlinked) return definition.exported || definition.external;
    if (provider.relation != Relation::Linked || provider.image->format == Format::Elf ||
        !provider.image->isLoadable())
      return false;
    const std::optional<Export> own =
        provider.image->symbols->find({.name = question.name.raw}, Versioning::DefaultOnly);
    return own && own->library == Import::kSelf && own->forwardedName.empty();
  });
  if (found != nullptr) {
    const Provider& provider = *found->provider;
    return Explanation{
        .reason = cat(provider.describe(), provider.relation == Relation::Unlinked
                                               ? " has it, and is not linked"
                                               : " has it, and the import is bound to another library"),
        .fix = linkAdvice(question, provider.target, provider.file)};
  }
  const auto unbuilt = findUnbuilt(question);
  if (!unbuilt) return std::nullopt;
  return Explanation{
      .reason = cat("target ", unbuilt->first->name, " is not linked; it is not built yet, but its source ",
                    unbuilt->second, " defines that name"),
      .fix = linkAdvice(question, unbuilt->first, "")};
}

}  // namespace linkproof
