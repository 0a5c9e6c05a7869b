// Has CMake find a package in a project of its own, with a program for each imported target, and reads from
// CMake's file API how it would link them. Nothing is built.
#pragma once

#include "build/listfile.h"
#include "consumers/consumer.h"

namespace linkproof {

struct CMakeSetup {
  std::string program;
  Strings arguments;  ///< the generator and the toolchain
};

struct ImportedTarget {
  std::string name;
  std::string type;
  bool isOwn = false;  ///< one of the package's files defines it, and not a dependency
  std::map<std::string, Strings> properties;
  Strings absentDirectories;  ///< of includes. CMake would refuse the target
  Strings unknownTargets;     ///< that it links. So it would for these

  Strings flags;  ///< of the link, beyond those of an empty program
  Strings libraries;
  Strings objects;
  Language language = Language::C;
  bool hasSources = false;
};

struct ScratchProject {
  ToolRun run;
  ToolchainCommands commands;  ///< empty if CMake did not get as far as to generate
  bool hasCompilers = false;
  bool found = false;
  bool outsideSearch = false;  ///< find_package does not look where the config file is
  std::string notFoundMessage;
  Strings packagesNotFound;
  std::map<std::string, std::string> packageOfTarget;  ///< for an unknown target, if find_package gives it
  std::vector<ImportedTarget> targets;
};

/// Among a link's flags, this is followed by the name of an unknown target that the link needs.
constexpr StringRef kUnknownTargetFlag = "-lunknown-target-";

/// The items of a CMake list.
Strings listItems(StringRef list);

/// With no `configFile`, it only learns the toolchain. `searched` is the installation's prefix, or its
/// mirror.
Expected<ScratchProject> configureScratchProject(const CMakeSetup& cmake, const std::string& configFile,
                                                 const Installation& installation,
                                                 const std::string& searched, const ConsumerContext& context);

}  // namespace linkproof
