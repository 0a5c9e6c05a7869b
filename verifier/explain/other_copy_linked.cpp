// A machine has two copies of one library. The headers came from one, and the link took the other.
#include "build/cmake_packages.h"
#include "explain/causes.h"

namespace linkproof {
namespace {

using OtherCopies = std::vector<std::pair<Place, LinkedImage>>;

OtherCopies findOtherCopies(const FailedLink& failed) {
  OtherCopies copies;
  llvm::DenseSet<const File*> seen;
  for (const LinkInput& input : failed.link.inputs) seen.insert(input.file);
  for (const LinkInput& input : failed.link.inputs) {
    const std::string name = libraryNameOf(input.place.path).lower();
    // The compiler's own libraries come in many parts.
    if (name.empty() || inTable("c m gcc* stdc++ pthread dl rt", name) ||
        compiledOwner(failed.build, input.place.path) != nullptr)
      continue;
    const std::optional<Place>& directory = failed.store.real(input.place.parent());
    for (const auto& [key, other] : llvm::make_range(failed.libraries().equal_range(name))) {
      const Place place = onDisk(other.path);
      if (failed.store.real(place.parent()) == directory || !seen.insert(&failed.store.open(place)).second)
        continue;
      for (const Image* image : failed.imagesIn(other.path))
        copies.emplace_back(input.place, LinkedImage{other.path, image});
    }
  }
  if (llvm::none_of(failed.resolution.undefined, std::mem_fn(&Undefined::ofLibrary))) return copies;
  for (const IndirectLibrary& library : failed.link.indirect) {
    if (library.image == nullptr) continue;
    for (const LibraryFile& other :
         MissingLibrary{failed, {LinkItem::Kind::File, library.name}}.namesakes()) {
      const Image* image = failed.imagesIn(other.path).front();
      if (image != library.image && image->id == library.name)
        copies.emplace_back(library.place, LinkedImage{other.path, image});
    }
  }
  return copies;
}

Fix useOtherCopy(const FailedLink& failed, const Place& linked, const std::string& better) {
  if (failed.target == nullptr)
    return cat("link ", onDisk(better).display(), ", by that path, in place of ", fileName(linked.path));
  for (const auto& [name, value] : cacheValuesOf(*failed.build)) {
    if (value == linked.path)
      return {cat("set the cache variable ", name,
                  " to the other copy, or put that copy's prefix first in CMAKE_PREFIX_PATH and configure in "
                  "an empty build directory"),
              failed.target};
  }
  const CMakeLibrary library = cmakeLibrary(*failed.build, *failed.target, better, nullptr);
  const std::string name = libraryNameOf(linked.path).str();
  if (library.item == name)
    return {
        cat("remove the directory of ", linked.display(), " from the link directories, or update that copy"),
        failed.target};
  return failed.fixAtWord(cat(library.finder, library.finder.empty() ? "" : " and then ", "replace ", name,
                              " with ", library.item, library.note),
                          {name, cat("-l", name), linked.path});
}

Answer otherCopyLinked(const Question& question) {
  if (question.failed == nullptr) return std::nullopt;
  const FailedLink& failed = *question.failed;
  const auto& definers = question.evidence.otherCopies.get([&] {
    llvm::StringMap<std::pair<Place, std::string>> found;
    for (const auto& [input, copy] : findOtherCopies(failed)) {
      copy.image->symbols->forEach([&, &input = input, &copy = copy](const Symbol& symbol) {
        if (symbol.defined && question.evidence.isWanted(symbol.name) &&
            (copy.image->isLoadable() ? copy.image->exports(symbol.name) : symbol.external))
          found.try_emplace(symbol.name, input, copy.path);
      });
    }
    return found;
  });
  const auto definer = definers.find(question.raw);
  if (definer == definers.end()) return std::nullopt;
  const Place& linked = definer->second.first;
  const std::string& better = definer->second.second;
  const bool isNamed =
      llvm::any_of(failed.link.inputs, [&](const LinkInput& input) { return input.place == linked; });
  return Explanation{.reason = cat("the linker uses ", linked.display(),
                                   ", which does not define it, but another copy of that library, ",
                                   onDisk(better).display(), ", does"),
                     .fix = !isNamed ? question.addLibrary(better)
                                     : question.evidence.fixes.get({nullptr, cat("copy ", better)}, [&] {
                                         return useOtherCopy(failed, linked, better);
                                       })};
}

}  // namespace

const Cause kOtherCopyLinked = {
    .name = "other-copy-linked",
    .meaning =
        "The linked library does not define the symbol, but another copy of it does. That copy is beside the "
        "headers, or later on the search path.",
    .example = "The headers are those of a new zlib in `/opt/zlib`, and `-lz` finds the system's old one.",
    .fix = "Link the copy that belongs to the headers.",
    .explain = otherCopyLinked};

}  // namespace linkproof
