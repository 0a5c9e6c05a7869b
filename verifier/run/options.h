// What a run is asked to do, by the command line, the settings file or a build.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "deployment/inputs.h"

namespace linkproof {

enum class Command : uint8_t { None, Check, Consumers, Accept, Link, Needs, Why, Tree, Explain, Step };

/// The moments at which verify_arch_propagation looks, besides each link.
enum class Propagation : uint8_t { None, Configuration, ConfiguredProject, BuiltProject, KnownInputs };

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
  /// For errors: from `--sysroot /src/sdk:` to `linkproof.toml:3: sysroot sdk:`.
  std::map<std::string, std::string> pathsInSettings;

  // A check of a CMake build sets these. None is on the command line.
  std::string settingsDirectory;
  std::string build;  ///< the directory of its facts
  std::optional<std::string> config;
  bool together = false;     ///< the paths are targets under VerifyAll.cmake
  bool isPartOfRun = false;  ///< of a check of the whole build directory
  Strings installedBy;       ///< external projects
  Strings linksOf;           ///< outputs whose last link is checked again
  std::string symbolsOf;     ///< a STATIC or OBJECT library
  Propagation propagation = Propagation::None;
  std::string target;  ///< the one that `propagation` is about, or a custom target that was named
};

}  // namespace linkproof
