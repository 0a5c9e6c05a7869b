// A target or a library with a name like the missing one has the symbols that the link needs.
#include "explain/causes.h"

namespace linkproof {
namespace {

constexpr unsigned kUnlike = 100;

/// What stays of a name without its case, prefix, extension and punctuation.
std::string bareName(StringRef name) {
  const std::string lower = name.lower();
  StringRef text = libraryNameOf(lower).empty() ? StringRef(lower) : libraryNameOf(lower);
  if (text.size() > 3) text.consume_front("lib");
  std::string bare;
  llvm::copy_if(text, std::back_inserter(bare),
                [](char letter) { return !StringRef("-_.").contains(letter); });
  return bare;
}

/// Zero for two spellings of one name. A suffix is a version or a variant, as in `lua5.4` and
/// `boost_regex-mt`.
unsigned distanceBetween(StringRef missing, StringRef other) {
  const unsigned most = missing.size() > 3 ? 2 : 1;
  const unsigned distance = missing.edit_distance(other, true, most);
  if (distance <= most) return distance;
  const bool isSuffixed = std::min(missing.size(), other.size()) > 2 &&
                          (missing.starts_with(other) || other.starts_with(missing) ||
                           missing.rtrim("0123456789") == other.rtrim("0123456789"));
  return isSuffixed ? 3 : kUnlike;
}

bool isSuppliedByTarget(const FailedLink& failed, const BuildTarget& target) {
  constexpr size_t kMostTried = 32;
  if (llvm::any_of(target.files, [&](const std::string& file) { return failed.isSuppliedBy(file); }))
    return true;
  Sources sources;
  for (const std::string& source : sourcesOf(target)) sources.add(source);
  return llvm::any_of(
      llvm::ArrayRef(failed.resolution.undefined).take_front(kMostTried), [&](const Undefined& undefined) {
        return sources
            .firstDefining(parseSymbol(failed.link.format, undefined.symbol), [](size_t) { return true; })
            .has_value();
      });
}

Answer meantTarget(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  if (failed.target == nullptr) return std::nullopt;
  const std::vector<const BuildTarget*> linked = failed.build->closureOf(*failed.target);
  const std::string name = bareName(library.name());
  std::vector<std::pair<unsigned, const BuildTarget*>> candidates;
  for (const BuildTarget& target : failed.build->targets) {
    if (&target == failed.target || (!target.isLibrary() && target.type != TargetType::Interface &&
                                     target.type != TargetType::ObjectLibrary))
      continue;
    unsigned distance =
        distanceBetween(name, bareName(StringRef(target.name).substr(target.name.rfind(':') + 1)));
    for (const std::string& file : target.files)
      distance = std::min(distance, distanceBetween(name, bareName(fileName(file))));
    // With one library missing, a target of any name that has its symbols is that library.
    if (distance < kUnlike ||
        (failed.link.missing.size() == 1 && target.isCompiled() && !llvm::is_contained(linked, &target)))
      candidates.emplace_back(distance, &target);
  }
  llvm::sort(candidates);
  for (const auto& [distance, target] : candidates) {
    const bool supplies = isSuppliedByTarget(failed, *target);
    // Nothing but its name can speak for a target that has no code of its own.
    const bool hasNoCode = target->type == TargetType::Interface || target->files.empty();
    if (!supplies && distance > (hasNoCode || failed.resolution.undefined.empty() ? 2U : 0U)) continue;
    return Explanation{
        cat("target ", target->name, supplies ? ", which defines symbols that the link needs" : ""),
        cat("no target is called ", library.name(), ", so CMake treats it as a system library"),
        library.replaceWith({target->name})};
  }
  return std::nullopt;
}

Answer meantFile(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  // What follows -l may be a whole path.
  const std::string given = StringRef(library.item.name).ltrim(':').str();
  if (StringRef(given).contains('/') && !failed.imagesIn(given).empty())
    return Explanation{onDisk(given).display(), "-l takes the name of a library, not a path",
                       library.replaceWithFile(given)};
  const std::string name = bareName(library.name());
  std::vector<std::tuple<unsigned, bool, size_t, StringRef>> candidates;
  for (const auto* all : {&failed.libraries(), &failed.remoteLibraries()}) {
    for (const auto& [key, file] : *all) {
      const unsigned distance = distanceBetween(name, bareName(key));
      if (distance < kUnlike && (!library.item.staticOnly || file.path.ends_with(".a")) &&
          !(failed.link.line.microsoft && file.path.ends_with(".dll")))
        candidates.emplace_back(distance, !file.isSearched,
                                fileName(file.path).size() + (file.path.ends_with(".a") ? 2 : 0), file.path);
    }
  }
  llvm::sort(candidates);
  for (const auto& [distance, isRemote, size, path] : candidates) {
    const bool supplies = failed.isSuppliedBy(path.str());
    if (!supplies && (distance > 0 || failed.imagesIn(path.str()).empty())) continue;
    return Explanation{
        cat(onDisk(path).display(), supplies ? ", which defines symbols that the link needs" : ""),
        cat("the linker looks for ",
            abridged(library.item.kind == LinkItem::Kind::File
                         ? Strings{library.item.name}
                         : fileNamesFor(library.item, failed.link.format),
                     2),
            ", but the file has a different name"),
        library.replaceWithFile(path.str())};
  }
  return std::nullopt;
}

Answer libraryNameWrong(const MissingLibrary& library) {
  if (library.item.kind == LinkItem::Kind::Framework || library.name().empty()) return std::nullopt;
  const Answer target = meantTarget(library);
  return target ? target : meantFile(library);
}

}  // namespace

const LibraryCause kLibraryNameWrong = {
    .name = "library-name-wrong",
    .meaning = "A target or a library with a similar name has the symbols that the link needs.",
    .example =
        "`target_link_libraries(app PRIVATE utlis)` for the target `utils`; `-llibz`; `-llua` for "
        "`liblua5.4.so`.",
    .fix = "Use the name that exists.",
    .explain = libraryNameWrong};

}  // namespace linkproof
