#include "build/strays.h"

#include <set>

#include "base/memo.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

void addSourcesIn(const Build& build, const std::string& directory, size_t depth, Strings& paths) {
  for (const Entry& entry : entriesOf(onDisk(directory))) {
    if (entry.type != EntryType::Directory) {
      if (isSourceFile(entry.path)) paths.push_back(entry.path);
    } else if (depth > 0 && entry.path != build.binaryDirectory &&
               !inTable(".* CMakeFiles", fileName(entry.path))) {
      addSourcesIn(build, entry.path, depth - 1, paths);
    }
  }
}

/// The sources that lie beside those of what is linked, or near its CMakeLists.txt, and that none of it
/// lists.
std::vector<Stray> straysOf(const Build& build, const BuildTarget& root) {
  std::vector<const BuildTarget*> targets = build.closureOf(root);
  llvm::erase_if(targets, std::not_fn(&BuildTarget::isCompiled));
  // What a program or a module lacks, its library was more likely meant to have.
  if (!root.isLibrary()) std::rotate(targets.begin(), targets.begin() + 1, targets.end());
  std::set<std::string> seen;
  for (const BuildTarget* target : targets) {
    for (std::string& source : sourcesOf(*target)) seen.insert(std::move(source));
  }
  std::vector<Stray> strays;
  for (const size_t depth : {0U, 3U}) {
    for (const BuildTarget* target : targets) {
      std::set<std::string> directories;
      for (const std::string& source : sourcesOf(*target)) directories.emplace(parentPath(source));
      Strings paths;
      for (const std::string& directory : depth == 0 ? directories : std::set{target->directory})
        addSourcesIn(build, directory, depth, paths);
      for (const std::string& path : paths) {
        if (seen.insert(path).second) strays.push_back({path, target, depth == 0});
      }
    }
  }
  return strays;
}

}  // namespace

bool mayBeAdded(const std::string& source, const Name& name) {
  // A main under an #if is the file's own test or demo.
  const std::optional<SourceText::Definition> main = SourceText::of(source).definitionOf({.base = "main"});
  const bool isProgram = main && main->conditions.empty();
  return name.special.empty() && isProgram == (name.base == "main");
}

const Stray* strayDefining(const Build& build, const BuildTarget& target, const Name& name) {
  if (!name.special.empty()) return nullptr;
  static const Memo<const BuildTarget*, std::pair<std::vector<Stray>, Sources>> known;
  const auto& [strays, sources] = known.get(&target, [&] {
    std::pair found(straysOf(build, target), Sources());
    for (const Stray& stray : found.first) found.second.add(stray.path);
    return found;
  });
  const std::optional<size_t> index = sources.firstDefining(
      name, [&, &sources = sources](size_t each) { return mayBeAdded(sources.path(each), name); });
  return index ? &strays[*index] : nullptr;
}

}  // namespace linkproof
