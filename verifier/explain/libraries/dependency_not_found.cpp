// GNU ld checks a program against the libraries that its libraries need, and does not seek those by -L.
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer dependencyNotFound(const MissingLibrary& library) {
  if (library.indirect == nullptr) return std::nullopt;
  const FailedLink& failed = library.failed;
  const std::string user = library.indirect->userPlace.display();
  const std::vector<LibraryFile> files = library.namesakes();
  if (StringRef(library.item.name).contains('/') && !files.empty()) {
    return Explanation{
        onDisk(files.front().path).display(),
        cat(user, " needs it by that exact path, because the library had no soname when they were linked"),
        cat("link ", fileName(library.item.name), " with -Wl,-soname,", fileName(library.item.name),
            ", and then link ", fileName(user), " again")};
  }
  const auto exact =
      llvm::find_if(files, [&](const LibraryFile& file) { return fileName(file.path) == library.item.name; });
  if (exact == files.end()) {
    return Explanation{
        files.empty() ? "" : cat(onDisk(files.front().path).display(), ", which is another version"),
        cat(user, " needs it, but it is not in the run paths, the system's directories or the project"),
        cat("install ", library.item.name, ", or use a build of ", fileName(user), " for this system")};
  }
  Explanation explanation{onDisk(exact->path).display(),
                          cat(user,
                              " needs it, but has no run path to it; the linker does not use -L to find what "
                              "a shared library needs")};
  const std::string directory = parentPath(exact->path).str();
  if (failed.target == nullptr) {
    explanation.fix =
        cat("add ", shellWord(cat("-Wl,--disable-new-dtags,-rpath,", directory)), " to the link command");
    return explanation;
  }
  // The run path of a program serves only the libraries that it needs itself.
  CMakeLibrary named = cmakeLibrary(*failed.build, *failed.target, exact->path, nullptr);
  named.item = notAsNeeded(named.item);
  explanation.fix = linkLine(*failed.target, named);
  return explanation;
}

}  // namespace

const LibraryCause kDependencyNotFound = {
    .name = "dependency-not-found",
    .meaning = "A linked shared library needs another, which the linker does not find.",
    .example =
        "`libbase.so.1, needed by libsdk.so, not found`, and then an undefined reference for each of its "
        "symbols.",
    .fix = "Link that library too, or install it.",
    .explain = dependencyNotFound};

}  // namespace linkproof
