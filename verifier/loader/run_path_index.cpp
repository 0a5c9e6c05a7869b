#include "loader/run_path_index.h"

#include "target/system_libraries.h"

namespace linkproof {

RunPathIndex::Listing RunPathIndex::list(const SearchPaths& paths, const std::vector<StringRef>& runPaths,
                                         Expand expand) {
  Listing listing;
  for (const auto& [index, runPath] : llvm::enumerate(runPaths)) {
    Candidates found(paths);
    expand(found, joinPath(runPath.empty() ? "." : runPath, "-"));
    // Where `$LIB` leads may depend on the library.
    if (isSystemRunPath(runPath) || runPath.substr(1).contains('$')) listing.unlisted.push_back(index);
    for (const Candidate& candidate : found.take()) {
      const Place directory = candidate.place.parent();
      if (candidate.route == Route::WorkingDirectory || directory.type() != EntryType::Directory) continue;
      const auto entries = llvm::expectedToOptional(directory.tree->list(directory.path));
      if (!entries) listing.unlisted.push_back(index);
      for (const Entry& entry : entries ? llvm::ArrayRef(*entries) : llvm::ArrayRef<Entry>())
        listing.byLowerName[fileName(entry.path).lower()].push_back(index);
    }
  }
  return listing;
}

void RunPathIndex::addEach(Candidates& found, const SearchPaths& paths, const Node& holder,
                           const std::vector<StringRef>& runPaths, StringRef name, Expand expand) const {
  constexpr size_t kManyRunPaths = 64;
  const auto add = [&](StringRef runPath) { expand(found, joinPath(runPath.empty() ? "." : runPath, name)); };
  std::vector<size_t> worthTrying;
  if (runPaths.size() > kManyRunPaths) {
    const Listing& listing =
        listings_.get({holder.place, &runPaths}, [&] { return list(paths, runPaths, expand); });
    worthTrying = listing.byLowerName.lookup(name.split('/').first.lower());
    if (!worthTrying.empty()) llvm::append_range(worthTrying, listing.unlisted);
  }
  if (worthTrying.empty()) return void(llvm::for_each(runPaths, add));
  llvm::sort(worthTrying);
  worthTrying.erase(llvm::unique(worthTrying), worthTrying.end());
  for (const size_t index : worthTrying) add(runPaths[index]);
}

}  // namespace linkproof
