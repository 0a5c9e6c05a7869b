// What a CMake build knows about itself. cmake/private/Facts.cmake writes it; the verifier judges.
//
// `project.facts` has one "key<TAB>value" on each line. A `target` line starts a target, and the lines
// before the first describe the project. `<config>.files` has "target<TAB>path" for each output, with a third
// field if it is imported.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "base/error.h"
#include "base/version.h"
#include "build/listfile.h"

namespace linkproof {

/// What must travel together from a project to its subprojects.
struct Toolchain {
  Strings arches;
  std::string minOs;
  std::string sysroot;
  std::string system;
};

enum class TargetType : uint8_t {
  Executable,
  SharedLibrary,
  Module,
  StaticLibrary,
  ObjectLibrary,
  Interface,
  Imported,
  External,  ///< an ExternalProject
  Custom,
};

struct BuildTarget {
  std::string name;
  TargetType type = TargetType::Custom;
  std::string directory;
  std::string standard;
  std::string python;  ///< the CPython whose headers its directory found, as in a tag: `312`, `313t`
  Toolchain toolchain;
  Strings files;  ///< its output, or the files behind an imported target
  Strings sources;
  Strings flags;
  Strings usageFlags;  ///< those that it passes on to what links it
  Strings links;
  Strings linkDirectories;
  Strings needs;        ///< targets that it was told to wait for
  Strings directories;  ///< an external project's build, install and source directories
  Strings archSetIn;    ///< the files that CMake saw setting CMAKE_OSX_ARCHITECTURES for its directory
  bool hasInstallRpath = false;
  bool hasSoversion = false;
  bool passesAllLinksOn = false;    ///< as after target_link_libraries with no keyword, or with PUBLIC alone
  bool exports = false;             ///< an executable that is linked to give symbols to what it loads
  bool hasOwnBuildCommand = false;  ///< an external project that may not build what it configured
  bool hostTool = false;
  bool checked = false;             ///< covered by verify_arch_propagation
  bool linksConditionally = false;  ///< a generator expression hides some of what it links

  bool isLibrary() const {
    return type == TargetType::SharedLibrary || type == TargetType::StaticLibrary ||
           type == TargetType::Imported;
  }
  bool isCompiled() const {
    return type != TargetType::Imported && type != TargetType::Interface && !isOpaque();
  }
  /// Whether it runs commands that CMake knows nothing about.
  bool isOpaque() const { return type == TargetType::External || type == TargetType::Custom; }
};

/// The places where an architecture may have been asked for, as they were before the project's code ran.
struct Request {
  Strings cached;
  Strings variable;    ///< a plain one, which hides the cache's
  Strings lookalikes;  ///< NAME=VALUE, for each entry from the command line that has "arch" in its name
  Strings setIn;       ///< as a target's `archSetIn`, for the top directory
  std::string archFlags;
  std::string condaPlatform;
  std::string toolchainFile;
  std::string forcedMinOs;  ///< a newer deployment target that a subdirectory forced into the cache
  std::string minOsForcedIn;
  bool cachedByUser = false;
  bool cachedAtStart = false;  ///< by a cache script, or by the project before LinkProof was loaded
};

struct Build {
  std::string name;
  std::string factsDirectory;
  std::string binaryDirectory;
  std::string sourceDirectory;
  std::string probe;  ///< a file that CMake built with the toolchain, before any subproject ran
  Toolchain asked;    ///< as the top directory leaves it
  Request request;
  std::string processor;
  Strings compilers;  ///< and their target triples
  Strings languages;
  Strings processorReaders;  ///< the project's files that CMake saw reading CMAKE_SYSTEM_PROCESSOR
  Strings toolchainDirectories;
  bool cross = false;
  bool signsLater = false;
  bool verifiesAll = false;  ///< through VerifyAll.cmake, so its user edits no call
  std::vector<BuildTarget> targets;
  llvm::StringMap<size_t> indexOfName;
  llvm::StringMap<std::vector<size_t>> indexOfStem;  ///< of their files
  std::vector<size_t> withDirectories;

  const BuildTarget* named(StringRef name) const;
  /// The targets that have a file of this stem.
  std::vector<const BuildTarget*> withStem(StringRef stem) const;
  /// A target, and then those that it links, at any remove.
  std::vector<const BuildTarget*> closureOf(const BuildTarget& target) const;
  /// Those that are built when these are: they, and what they link or wait for.
  std::vector<const BuildTarget*> builtFor(const std::vector<StringRef>& names) const;
  /// The target or external project that made a file.
  const BuildTarget* ownerOf(const std::string& path) const;
};

/// With no `config`, such as `config-Debug`, the targets that are compiled have no files.
Expected<Build> readBuild(const std::string& directory, const std::optional<std::string>& config);

/// A launcher is not told its configuration.
std::optional<std::string> configThatBuilds(const std::string& directory, StringRef output);

/// For iOS and its kin, CMake leaves a variable of Xcode's in each "key<TAB>path" that it generates.
std::string withPlatformName(std::string text);

/// Writes a file that one step of the build leaves for another.
Error writeStepFile(const std::string& path, StringRef text);

/// A target's last link, which only the link step sees.
struct LinkRecord {
  std::string target;  ///< one line on what it was for
  Strings inputs;
};

std::string linkRecordPath(const std::string& factsDirectory, const std::string& output);
Error writeLinkRecord(const std::string& factsDirectory, const std::string& output, const LinkRecord& record);
LinkRecord readLinkRecord(const Build& build, const std::string& output);

inline Strings recordedLinkInputs(const Build& build, const std::string& output) {
  return readLinkRecord(build, output).inputs;
}

/// The first line of a directory's CMakeLists.txt, or of a file that it includes, where one of `commands` has
/// `word` as its first argument.
std::optional<SourceLine> findCommand(StringRef directory, StringRef commands, StringRef word);

/// Where a target is defined. CMake does not say, so this is the top of its CMakeLists.txt when a
/// variable or function hides the name.
SourceLine definitionOf(const BuildTarget& target);

}  // namespace linkproof
