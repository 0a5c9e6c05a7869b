// The very symbol is in an available library that the link was not given.
#include <set>

#include "build/sources.h"
#include "explain/causes.h"
#include "image/demangle.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

/// The libraries that are made from the sources of a linked one, as its static twin is.
std::set<const BuildTarget*> twinsOf(const Build& build, const BuildTarget& root) {
  llvm::StringMap<std::vector<const BuildTarget*>> compiledBy;
  for (const BuildTarget* linked : build.closureOf(root)) {
    if (linked->type == TargetType::Executable) continue;
    for (const std::string& source : sourcesOf(*linked)) compiledBy[source].push_back(linked);
  }
  std::set<const BuildTarget*> twins;
  for (const BuildTarget& library : build.targets) {
    Strings sources = sourcesOf(library);
    llvm::erase_if(sources, [](StringRef source) { return inTable("*.h *.hpp", source); });
    std::map<const BuildTarget*, size_t> shared;
    for (const std::string& source : sources) {
      for (const BuildTarget* linked : compiledBy.lookup(source)) {
        if (linked != &library && 2 * ++shared[linked] >= sources.size()) twins.insert(&library);
      }
    }
  }
  return twins;
}

bool isTwin(const Question& question, const BuildTarget* library) {
  if (library == nullptr || question.target == nullptr) return false;
  if (library == question.target) return true;
  static const Memo<const BuildTarget*, std::set<const BuildTarget*>> known;
  return known.get(question.target, [&] { return twinsOf(*question.build, *question.target); })
      .contains(library);
}

/// The machine may have an older build of one of the project's own libraries.
bool isInstalledCopy(const Question& question, const Provider& provider) {
  if (question.build == nullptr || provider.target != nullptr) return false;
  return isDefinedBesideSources(question) ||
         llvm::any_of(question.build->withStem(fileStem(provider.file)),
                      [](const BuildTarget* target) { return target->isCompiled() && target->isLibrary(); });
}

struct Unbuilt {
  Sources sources;
  std::vector<const BuildTarget*> targets;  ///< of each source
};

Unbuilt unbuiltLibrariesOf(const Build& build, const Evidence& evidence) {
  Unbuilt unbuilt;
  for (const BuildTarget& target : build.targets) {
    if (!target.isLibrary() || !target.isCompiled() || evidence.isBuilt(target)) continue;
    for (const std::string& source : sourcesOf(target)) {
      unbuilt.sources.add(source);
      unbuilt.targets.push_back(&target);
    }
  }
  return unbuilt;
}

// Nothing orders a library that is not linked before the target that needs it, so it may not exist
// yet, and the failing build may never reach it. Its sources are then the only evidence.
std::optional<std::pair<const BuildTarget*, std::string>> findUnbuilt(const Question& question) {
  if (question.build == nullptr) return std::nullopt;
  static const Memo<const Build*, Unbuilt> known;
  const Unbuilt& unbuilt =
      known.get(question.build, [&] { return unbuiltLibrariesOf(*question.build, question.evidence); });
  const std::optional<size_t> source = unbuilt.sources.firstDefining(question.name(), [&](size_t index) {
    const BuildTarget* target = unbuilt.targets[index];
    return target != question.target && !isTwin(question, target);
  });
  if (!source) return std::nullopt;
  return std::pair(unbuilt.targets[*source], onDisk(unbuilt.sources.path(*source)).display());
}

/// A library that lies in the project's tree, where the link does not look. One that is named as a target or
/// an input is left from another build.
std::optional<std::string> findInProject(const Question& question) {
  constexpr size_t kMostRead = 64;
  if (question.failed == nullptr || question.failed->link.lacksLibrary) return std::nullopt;
  const FailedLink& failed = *question.failed;
  const auto& definers = question.evidence.inProject.get([&] {
    llvm::StringSet<> known = {"", libraryNameOf(failed.link.line.output)};
    for (const LinkInput& input : failed.link.inputs) known.insert(libraryNameOf(input.place.path));
    llvm::StringMap<std::string> found;
    size_t read = 0;
    for (const std::string& path :
         filesNear(failed.build != nullptr ? failed.build->sourceDirectory : absolutePath("."))) {
      if (known.contains(libraryNameOf(path)) || inTable("*.dll", path) ||
          (isStaticLink(failed.link) && !path.ends_with(".a")) ||
          (failed.build != nullptr && (isWithin(path, failed.build->binaryDirectory) ||
                                       !failed.build->withStem(fileStem(path)).empty())) ||
          !fileName(path).starts_with(failed.link.line.microsoft ? "" : "lib") || ++read > kMostRead)
        continue;
      for (const Image* image : failed.imagesIn(path)) {
        image->symbols->forEach([&](const Symbol& symbol) {
          if (symbol.defined && question.evidence.isWanted(symbol.name) &&
              (image->isLoadable() ? image->exports(symbol.name) : symbol.external))
            found.try_emplace(symbol.name, onDisk(path).display());
        });
      }
    }
    return found;
  });
  const auto definer = definers.find(question.raw);
  if (definer == definers.end() || isDefinedBesideSources(question)) return std::nullopt;
  return definer->second;
}

/// GNU ld calls this "DSO missing from command line".
const IndirectLibrary* asDependency(const Question& question, const Provider& provider) {
  if (question.failed == nullptr) return nullptr;
  for (const IndirectLibrary& library : question.failed->link.indirect) {
    if (library.image == provider.image) return &library;
  }
  return nullptr;
}

/// The static library that needs the symbol links the library, so that CMake puts the two in order. But only
/// static libraries may link each other.
Fix linkTarget(const Question& question, const BuildTarget& library) {
  const BuildTarget* user = question.compiled();
  if (user == nullptr) return cat("link target ", library.name);
  return question.evidence.fixes.get({user, cat("target ", library.name)}, [&] {
    const bool isCycle = llvm::is_contained(question.build->closureOf(library), user) &&
                         library.type != TargetType::StaticLibrary;
    return linkLine(isCycle && question.target != nullptr ? *question.target : *user, {library.name});
  });
}

Answer libraryNotLinked(const Question& question) {
  if (hasInternalLinkage(question.raw)) return std::nullopt;
  // A loaded library can be the answer too: a two-level import is sought in one library only.
  Found found;
  if (question.format != Format::Elf) {
    found = question.evidence.exact(question.raw, Relation::Linked, [&](const Definition& definition) {
      const Image& image = *definition.provider->image;
      const std::optional<Export> own =
          image.isLoadable() ? image.symbols->find({.name = question.raw}, Versioning::DefaultOnly)
                             : std::nullopt;
      return own && own->library == Import::kSelf && own->forwardedName.empty();
    });
  }
  if (!found) {
    found = question.evidence.exact(
        question.raw, Relation::Unlinked,
        [&](const Definition& definition) {  // Microsoft's linker cannot take the DLL itself.
          if (question.failed != nullptr && question.failed->link.line.microsoft &&
              definition.provider->image->isLoadable() && definition.provider->target == nullptr)
            return false;
          return (definition.exported || definition.external) &&
                 !isInstalledCopy(question, *definition.provider) &&
                 !isTwin(question, definition.provider->target);
        });
  }
  if (found) {
    const Provider& provider = *found->provider;
    std::string reason =
        cat(provider.describe(), " defines it, but ",
            provider.relation == Relation::Unlinked ? "is not linked"
                                                    : "this file was linked to take it from another library");
    if (const IndirectLibrary* library = asDependency(question, provider))
      reason += cat(" directly; it is not enough that ", fileName(library->userPlace.path), " links it");
    if (provider.target != nullptr && provider.target->isLibrary() && question.target != nullptr)
      return Explanation{.reason = reason, .fix = linkTarget(question, *provider.target)};
    return Explanation{.reason = reason,
                       .fix = question.addLibrary(provider.script.empty() ? provider.file : provider.script,
                                                  question.compiled())};
  }
  const auto unbuilt = findUnbuilt(question);
  if (!unbuilt) {
    const std::optional<std::string> file = findInProject(question);
    if (!file) return std::nullopt;
    return Explanation{.reason = cat(*file, " defines it, but is not linked"),
                       .fix = question.addLibrary(*file, question.compiled())};
  }
  return Explanation{.reason = cat("target ", unbuilt->first->name, " is not linked, but its source file ",
                                   unbuilt->second, " defines the symbol"),
                     .fix = linkTarget(question, *unbuilt->first)};
}

}  // namespace

const Cause kLibraryNotLinked = {
    .name = "library-not-linked",
    .meaning =
        "A library defines the symbol, but is not linked. It is a target of this build, a framework, or a "
        "library in the project, beside a linked one or on the search path.",
    .example = "A module uses a flag of the `flags` library and does not link it.",
    .fix = "Add it with `target_link_libraries`.",
    .explain = libraryNotLinked};

}  // namespace linkproof
