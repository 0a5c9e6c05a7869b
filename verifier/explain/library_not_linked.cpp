// The very symbol is in a library at hand that the link was not given.
#include "explain/causes.h"
#include "explain/sources.h"
#include "image/demangle.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

/// A library that is made from the sources of a linked one, as its static twin is, is none to add.
bool isTwin(const Question& question, const BuildTarget* library) {
  if (library == nullptr || question.target == nullptr) return false;
  Strings sources = sourcesOf(*library);
  llvm::erase_if(sources, [](StringRef source) { return inTable("*.h *.hpp", source); });
  llvm::sort(sources);
  return llvm::any_of(question.build->closureOf(*question.target), [&](const BuildTarget* linked) {
    const auto shared = static_cast<size_t>(llvm::count_if(
        sourcesOf(*linked), [&](const std::string& source) { return llvm::binary_search(sources, source); }));
    return linked != library && linked->type != "EXECUTABLE" && shared > 0 && 2 * shared >= sources.size();
  });
}

/// The machine may have an older build of one of the project's own libraries.
bool isInstalledCopy(const Question& question, const Provider& provider) {
  if (question.build == nullptr || provider.target != nullptr) return false;
  return isDefinedBesideSources(question) ||
         llvm::any_of(question.build->targets, [&](const BuildTarget& target) {
           return target.isCompiled() && target.isLibrary() && !target.files.empty() &&
                  fileStem(target.files.front()) == fileStem(provider.file);
         });
}

// Nothing orders a library that is not linked before the target that needs it, so it may not exist
// yet, and the failing build may never reach it. Its sources are then the only evidence.
std::optional<std::pair<const BuildTarget*, std::string>> findUnbuilt(const Question& question) {
  if (question.build == nullptr) return std::nullopt;
  for (const BuildTarget& target : question.build->targets) {
    if (!target.isLibrary() || !target.isCompiled() || &target == question.target) continue;
    if (question.evidence.covers(target)) continue;
    if (isTwin(question, &target)) continue;
    for (const std::string& source : sourcesOf(target)) {
      if (sourceDefines(source, question.name)) return std::pair(&target, onDisk(source).display());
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
    if (provider.relation == Relation::Unlinked) {
      return (definition.exported || definition.external) && !isInstalledCopy(question, provider) &&
             !isTwin(question, provider.target);
    }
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
