// A file of the library exists, and -l does not take it: for its kind, its directory or its version suffix.
#include "explain/causes.h"

namespace linkproof {
namespace {

bool isTakenBy(const LinkItem& item, const LibraryFile& file, Format format) {
  if (item.kind == LinkItem::Kind::File) return fileName(item.name) == fileName(file.path);
  return llvm::is_contained(fileNamesFor(item, format), fileName(file.path));
}

Answer onlySharedLibrary(const MissingLibrary& library) {
  if (!library.item.staticOnly || library.item.kind != LinkItem::Kind::Library) return std::nullopt;
  const FailedLink& failed = library.failed;
  const std::vector<LibraryFile> files = library.namesakes();
  if (llvm::any_of(
          files, [&](const LibraryFile& file) { return isTakenBy(library.item, file, failed.link.format); }))
    return std::nullopt;
  for (const LibraryFile& file : files) {
    if (!file.isSearched ||
        !isTakenBy({LinkItem::Kind::Library, library.item.name}, file, failed.link.format))
      continue;
    const std::string flag =
        isStaticLink(failed.link) || failed.link.format == Format::Pe ? "-static" : "-Wl,-Bstatic";
    return Explanation{
        onDisk(file.path).display(),
        cat("with ", flag, " the linker takes only static libraries, and only the shared one is installed"),
        failed.fixAtWord(cat("remove ", flag, ", or install the static library lib", library.name(), ".a"),
                         {flag})};
  }
  return std::nullopt;
}

Answer directoryNotSearched(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  for (const LibraryFile& file : library.namesakes()) {
    if (!isTakenBy(library.item, file, failed.link.format)) continue;
    const std::string directory = parentPath(file.path).str();
    Explanation explanation{onDisk(file.path).display(), "the linker does not search that directory"};
    if (library.item.kind == LinkItem::Kind::File)
      explanation.reason = "the link command has it in the wrong directory";
    const BuildTarget* owner = failed.build != nullptr ? failed.build->ownerOf(file.path) : nullptr;
    const auto inProject =
        failed.target != nullptr ? cmakePath(*failed.build, *failed.target, directory) : std::nullopt;
    if (library.item.kind == LinkItem::Kind::File || (owner != nullptr && owner->isLibrary()) ||
        (failed.target != nullptr && !inProject)) {
      explanation.fix = library.replaceWithFile(file.path);
    } else if (inProject) {
      explanation.fix = targetCommand(*failed.target, "target_link_directories", *inProject);
    } else {
      const std::string shown =
          foldedPath(absolutePath(".")) == foldedPath(directory) ? "." : onDisk(directory).display();
      const bool needsRunPath =
          failed.link.format == Format::Elf && failed.imagesIn(file.path).front()->isLoadable();
      explanation.fix =
          cat("add ", shellWord(cat(failed.link.line.microsoft ? "/LIBPATH:" : "-L", shown)),
              needsRunPath ? cat(" ", shellWord(cat("-Wl,-rpath,", directory))) : "", " to the link command");
    }
    return explanation;
  }
  return std::nullopt;
}

Answer developmentFilesMissing(const MissingLibrary& library) {
  if (library.item.staticOnly || library.item.kind != LinkItem::Kind::Library) return std::nullopt;
  for (const LibraryFile& file : library.namesakes()) {
    if (!fileName(file.path).starts_with(cat("lib", library.name(), ".so."))) continue;
    Fix fix = library.replaceWithFile(file.path);
    if (isSystemDirectory(parentPath(file.path).str()))
      fix.text =
          cat("install the library's development package (its name ends in -dev or -devel), or ", fix.text);
    return Explanation{
        onDisk(file.path).display(),
        cat("only the file with a version in its name is installed, but the linker looks for lib",
            library.name(), ".so"),
        fix};
  }
  return std::nullopt;
}

}  // namespace

const LibraryCause kOnlySharedLibrary = {
    .name = "only-shared-library",
    .meaning = "The link takes only static libraries, and the library is installed only as a shared one.",
    .example = "`-static -lGL`.",
    .fix = "Link without `-static`, or install the static library.",
    .explain = onlySharedLibrary};

const LibraryCause kDirectoryNotSearched = {
    .name = "directory-not-searched",
    .meaning =
        "The library is in the project, beside its headers or in a usual prefix, and the linker does not "
        "look there.",
    .example = "`-lsdk`, where `libsdk.a` is in `vendor/lib`.",
    .fix = "Name the library by its target or through `find_library`, or add its directory.",
    .explain = directoryNotSearched};

const LibraryCause kDevelopmentFilesMissing = {
    .name = "development-files-missing",
    .meaning = "Only the file with a version in its name is installed, and `-l` does not take that.",
    .example = "`libGL.so.1` exists, and `libGL.so` does not.",
    .fix = "Install the library's development package.",
    .explain = developmentFilesMissing};

}  // namespace linkproof
