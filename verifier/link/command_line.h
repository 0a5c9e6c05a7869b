// A link command, for a compiler driver or a linker, reduced to what decides its inputs.
#pragma once

#include "base/error.h"
#include "image/platform.h"

namespace linkproof {

struct LinkItem {
  enum class Kind : uint8_t { File, Library, Framework };

  Kind kind = Kind::File;
  std::string name;
  bool staticOnly = false;
  bool wholeArchive = false;
  size_t group = 0;   ///< archives of one nonzero group are searched again and again
  StringRef onlyFor;  ///< the slice that -Xarch_ gives it to
  bool asNeeded = false;
};

struct LinkLine {
  std::vector<LinkItem> items;
  Strings libraryDirectories;
  Strings frameworkDirectories;
  Strings arches;  ///< from -arch, or else from the target triple
  std::string sysroot;
  std::string output;
  std::string linker;  ///< as -fuse-ld, --ld-path or the command names it
  std::optional<Format> format;
  Platform platform = Platform::Unknown;
  Version minOs;
  bool shared = false;
  bool loadsAllMembers = false;
  std::optional<bool> allowsUndefined;  ///< if an option says
  Strings mayStayUndefined;
  bool checksLibraries = true;  ///< what a program's shared libraries import must be defined too
  bool allowsDuplicates = false;
  bool positionIndependent = false;  ///< a program that is linked with -pie
  bool bindsLocally = false;         ///< an option may keep other libraries from replacing its symbols
  std::string entry;
  std::string subsystem;
  Strings runPaths;  ///< and the directories of -rpath-link
  Strings plugins;
  bool hasSources = false;  ///< the command also compiles, so not every symbol can be seen

  bool microsoft = false;  ///< it is for link.exe or lld-link
  bool mixesArches = false;
  Strings droppedDefaults;  ///< patterns for the libraries that objects ask for in vain
};

/// Reads response files and file lists through `readFile`, which gives nothing for one that is absent.
using ReadFile = llvm::function_ref<std::optional<std::string>(const std::string& path)>;

inline std::optional<std::string> readNoFile(const std::string& /*path*/) {
  return std::nullopt;
}

Expected<LinkLine> parseLinkLine(const Strings& command, ReadFile readFile);

/// The index of the compiler or linker in a command that may start with launchers.
std::optional<size_t> findDriver(const Strings& command);

/// Whether a program is a linker itself, and no compiler driver.
bool isLinker(StringRef program);

/// Whether a compiler driver answers `-###` with the commands that it would run.
bool showsItsCommands(StringRef compiler);

/// Whether a word of a compiler's command is a source file.
bool namesSource(StringRef word);

/// Splits text into words as a response file's reader does.
Strings splitWords(StringRef text);

/// The architectures that `-arch`, or else `--target`, name among compiler flags.
Strings archesInFlags(const Strings& flags);

}  // namespace linkproof
