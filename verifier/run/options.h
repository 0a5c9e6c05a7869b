// What a run is asked to do, by the command line, the settings file or a build.
#pragma once

#include <memory>
#include <set>

#include "deployment/inputs.h"

namespace linkproof {

enum class Command : uint8_t { None, Check, Accept, Link, Needs, Why, Tree, Explain, Propagation };

struct Settings;

struct Options : DeploymentOptions {
  Command command = Command::None;
  std::string message;  ///< help, the version, or a directory: print it and stop

  Strings paths;
  Strings linkCommand;
  std::string symbol;
  std::string topic;
  bool markdown = false;

  Strings arches;
  std::string minOs;
  Strings runsOn;
  Strings allowUndefined;
  Strings ignore;
  Strings provided;
  Strings exclude;

  bool strict = false;
  bool warnOnly = false;
  bool quiet = false;
  bool verbose = false;
  std::string format = "text";
  std::string output;
  unsigned jobs = 0;

  std::string settingsPath;
  std::shared_ptr<const Settings> settings;  ///< once they are read, if there are any
  std::set<std::string> given;  ///< the long options that the command line has, without their dashes

  // Given by the CMake package.
  std::string settingsDirectory;
  bool isStep = false;    ///< it is run again for a check of the whole build directory
  bool warnMode = false;  ///< the whole build only warns, for now
  std::string build;
  std::optional<std::string> config;
  bool allTargets = false;
  bool together = false;   ///< the paths are some of those of `allTargets`
  bool thenCheck = false;  ///< a link looks at its output
  std::string stamp;
  std::string record;
  Strings installedBy;
  std::string externalProject;
  std::string inputsOf;
  bool early = false;  ///< a later step of the build will look again
};

}  // namespace linkproof
