// A fix in the terms of the place where the user is: portable CMake in a build, and flags elsewhere.
#pragma once

#include "build/facts.h"
#include "link/inputs.h"

namespace linkproof {

struct Fix {
  Fix() = default;
  Fix(const char* text) : text(text) {}
  Fix(std::string text, const BuildTarget* target = nullptr, std::optional<SourceLine> line = std::nullopt)
      : text(std::move(text)), target(target), line(std::move(line)) {}

  std::string text;  ///< the same for all symbols with one cause, so that the report can group them
  const BuildTarget* target = nullptr;  ///< the one to blame
  std::optional<SourceLine> line;       ///< where the fix belongs, if not where that target is defined
};

/// Text as one argument of a CMake command, or of a shell's.
std::string cmakeWord(StringRef text);
std::string shellWord(StringRef text);

/// `command(target PRIVATE argument)`.
Fix targetCommand(const BuildTarget& target, StringRef command, StringRef argument);
Fix targetProperty(const BuildTarget& target, StringRef propertyAndValue);

/// A path in the project's source or build directory, as one argument that is right in any checkout.
std::optional<std::string> cmakePath(const Build& build, const BuildTarget& user, const std::string& path);

/// How CMake code names a library.
struct CMakeLibrary {
  std::string item;
  std::string finder;  ///< a command that must come before its use
  std::string note;
};

/// `link`, if there is one, tells which directories a plain name is sought in.
CMakeLibrary cmakeLibrary(const Build& build, const BuildTarget& user, const std::string& file,
                          const Link* link);
/// For an imported target such as `Threads::Threads`.
CMakeLibrary packageLibrary(const Build& build, StringRef package, StringRef target);

/// The line that adds a library, in a form that CMake accepts beside the target's others.
Fix linkLine(const BuildTarget& user, const CMakeLibrary& library);

/// Keeps a shared library that the program's own code does not use.
inline std::string notAsNeeded(StringRef library) {
  return cat("-Wl,--push-state,--no-as-needed ", library, " -Wl,--pop-state");
}

/// What names a library file on a link's command line.
std::string linkFlags(const std::string& file, const Link& link);

/// `z` for `/usr/lib/libz.so.1`. Empty for a file that is not named as a library.
StringRef libraryNameOf(StringRef path);

/// Whether a directory holds the libraries of many packages. `/usr/lib/llvm-19/lib` holds those of one.
bool isSystemDirectory(const std::string& directory);

/// The first call with an argument, or a word in one, that `matches`: in the code of a target's directory, of
/// what it links, or of a directory above. The target is the one that the call is about.
std::optional<std::pair<SourceLine, const BuildTarget*>> findArgument(
    const Build& build, const BuildTarget& target, llvm::function_ref<bool(StringRef)> matches);

}  // namespace linkproof
