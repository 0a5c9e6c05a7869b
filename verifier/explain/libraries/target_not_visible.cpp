// CMake hands a name that is no target in the directory to the linker, as -lNAME.
#include "build/directory_code.h"
#include "explain/causes.h"

namespace linkproof {
namespace {

/// The add_library calls in the project's tree, whether or not CMake reaches them.
const std::multimap<std::string, std::pair<std::string, const Call*>>& librariesInTree(const Build& build) {
  static const Memo<const Build*, std::multimap<std::string, std::pair<std::string, const Call*>>> known;
  return known.get(&build, [&] {
    std::multimap<std::string, std::pair<std::string, const Call*>> found;
    for (const StringRef file : filesNear(build.sourceDirectory)) {
      if (fileName(file) != "CMakeLists.txt") continue;
      for (const Call& call : callsOfDirectory(parentPath(file).str())) {
        if (call.command == "add_library" && !call.arguments.empty())
          found.emplace(call.arguments.front(), std::pair(parentPath(file).str(), &call));
      }
    }
    return found;
  });
}

/// Whether some directory above has an add_subdirectory call for it, which may stand under a condition.
const Call* findAddSubdirectory(const Build& build, const std::string& directory) {
  for (StringRef above = directory; above != build.sourceDirectory && !isRoot(above);) {
    above = parentPath(above);
    for (const Call& call : callsOfDirectory(above.str())) {
      if (call.command != "add_subdirectory" || call.arguments.empty()) continue;
      const std::string& named = call.arguments.front();
      if (foldedPath(isAbsolute(named) ? named : joinPath(above, named)) == directory) return &call;
    }
  }
  return nullptr;
}

Answer targetNotVisible(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  if (failed.target == nullptr || library.item.kind != LinkItem::Kind::Library) return std::nullopt;
  const Build& build = *failed.build;
  const std::string name = library.name();
  const auto found = librariesInTree(build).find(name);
  if (found == librariesInTree(build).end()) return std::nullopt;
  const auto& [directory, call] = found->second;
  const std::string place = cat("target ", name, " at ", call->where.display());
  const bool isImported = llvm::is_contained(call->arguments, "IMPORTED");
  const Call* added = findAddSubdirectory(build, directory);
  if (isImported && !llvm::is_contained(call->arguments, "GLOBAL") &&
      (added != nullptr || directory == build.sourceDirectory)) {
    return Explanation{
        place,
        "an imported target is visible only in its own directory, and in those that are added below it later",
        {"add GLOBAL after IMPORTED", failed.target, call->where}};
  }
  if (build.named(name) != nullptr) return std::nullopt;
  if (added != nullptr || directory == build.sourceDirectory) {
    return Explanation{
        place,
        "CMake does not reach that line in this configuration, so it treats the name as a system library",
        library.fixInPlace("turn on the option that makes that target, or link {} under the same condition")};
  }
  const StringRef below = StringRef(directory).substr(build.sourceDirectory.size() + 1);
  return Explanation{
      place,
      "no add_subdirectory call reads that directory, so CMake treats the name as a system library",
      {cat("add_subdirectory(", cmakeWord(below), ")"), failed.target,
       failed.target->directory == build.sourceDirectory
           ? std::nullopt
           : std::optional(SourceLine{joinPath(build.sourceDirectory, "CMakeLists.txt"),
                                      callsOfDirectory(build.sourceDirectory).empty()
                                          ? 1
                                          : callsOfDirectory(build.sourceDirectory).back().where.line})}};
}

}  // namespace

const LibraryCause kTargetNotVisible = {
    .name = "target-not-visible",
    .meaning = "The project has a target of that name, which CMake does not see where it is linked.",
    .example = "A library is `IMPORTED` in a sibling directory, or its directory is never added.",
    .fix = "Make the imported target `GLOBAL`, or add the directory.",
    .explain = targetNotVisible};

}  // namespace linkproof
