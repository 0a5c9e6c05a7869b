// No file of the library is anywhere. What is left to say is whether the link needs one.
#include "explain/causes.h"

namespace linkproof {
namespace {

std::string whereItWasSought(const MissingLibrary& library) {
  const Link& link = library.failed.link;
  if (library.item.kind == LinkItem::Kind::File)
    return "that file does not exist, and no file of that name is in the project or the usual install "
           "prefixes";
  Strings directories;
  for (const std::string& directory :
       library.item.kind == LinkItem::Kind::Framework ? link.frameworkDirectories : link.directories) {
    const std::optional<Place>& real = library.failed.store.real(onDisk(directory));
    if (real && directories.size() < 64) addOnce(directories, real->display());
  }
  return cat("it is not in the linker's directories",
             directories.empty() ? "" : cat(" (", abridged(directories, 2), ")"),
             ", the project or the usual install prefixes");
}

Answer toolchainIncomplete(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  const std::string spelled = library.spelled();
  if (!inTable("crt*.o scrt1.o rcrt1.o -lc -lsystem -lgcc* -lstdc++ -lc++ -lc++abi -lasan -ltsan -lubsan "
               "libclang_rt* libcmt* msvcrt* oldnames.lib kernel32.lib",
               fileName(spelled).lower()))
    return std::nullopt;
  Explanation explanation{.reason = cat("it is part of the toolchain, but ", whereItWasSought(library))};
  if (failed.link.line.microsoft) {
    explanation.fix = "build in a Developer Command Prompt, which sets LIB, with the Windows SDK installed";
  } else if (spelled == "-lSystem") {
    explanation.fix = cat("name the SDK with ", failed.target != nullptr ? "CMAKE_OSX_SYSROOT" : "-isysroot",
                          "; xcrun --show-sdk-path prints it");
  } else {
    explanation.fix = cat("install the compiler's ", library.item.staticOnly ? "static " : "",
                          "runtime libraries for this CPU and system; they are usually a separate package");
  }
  return explanation;
}

Answer libraryNotNeeded(const MissingLibrary& library) {
  const Resolution& resolution = library.failed.resolution;
  if (!resolution.sawEverySymbol || resolution.objects.empty() || !resolution.undefined.empty() ||
      library.name().empty() || StringRef(library.name()).contains("::"))
    return std::nullopt;
  return Explanation{
      .reason = cat(whereItWasSought(library),
                    "; the link does not need it, because no symbol is undefined without it"),
      .fix = library.fixInPlace("remove {}; install the library only if its start-up code must run")};
}

Answer libraryNotInstalled(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  Explanation explanation{.reason = whereItWasSought(library)};
  Strings needed;
  for (const Undefined& undefined : failed.resolution.undefined)
    needed.push_back(needed.size() < 2 ? parseSymbol(failed.link.format, undefined.symbol).text : "");
  if (!needed.empty())
    explanation.reason += cat("; without it, these symbols are undefined: ", abridged(needed, 2));
  explanation.fix = library.fixInPlace(
      library.item.kind == LinkItem::Kind::File ? "build or install that file first, or correct its path"
      : StringRef(library.name()).contains("::")
          ? "install the package that has the target {}, and call find_package for it"
      : library.item.kind == LinkItem::Kind::Framework
          ? "use an SDK that has the framework, or add its directory with -F"
          : cat("install the ",
                library.item.staticOnly ? "static library" : "library with its development files",
                "; if it is installed elsewhere, ",
                failed.target != nullptr
                    ? "find it with find_library, and put its prefix in CMAKE_PREFIX_PATH"
                    : cat("add its directory with ", failed.link.line.microsoft ? "/LIBPATH" : "-L")));
  return explanation;
}

}  // namespace

const LibraryCause kToolchainIncomplete = {
    .name = "toolchain-incomplete",
    .meaning = "A start-up file or runtime library that the compiler adds by itself is not installed.",
    .example = "`cannot find crt1.o` with `-m32`; `library 'System' not found` with no SDK.",
    .fix = "Install the toolchain's runtime for that system, or name its SDK.",
    .explain = toolchainIncomplete};

const LibraryCause kLibraryNotNeeded = {
    .name = "library-not-needed",
    .meaning = "The library is not installed, and the link has every symbol without it.",
    .example = "`-lrt` on macOS, or `-ldl` for Windows.",
    .fix = "Remove it, or link it only on the platforms that have it.",
    .explain = libraryNotNeeded};

const LibraryCause kLibraryNotInstalled = {
    .name = "library-not-installed",
    .meaning =
        "No file of that name or a similar one is in the linker's directories, the project or the usual "
        "prefixes.",
    .example = "`-lsqlite3` on a machine without SQLite's development package.",
    .fix = "Install it, or tell CMake or the linker where it is.",
    .explain = libraryNotInstalled};

}  // namespace linkproof
