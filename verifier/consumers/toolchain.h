// The commands that compile and link a user's empty program.
#pragma once

#include "base/memo.h"
#include "consumers/workspace.h"
#include "link/inputs.h"

namespace linkproof {

enum class Language : uint8_t { C, Cxx };

struct DriverCommands {
  Strings compile;
  Strings link;
  Strings libraries;  ///< those that end every link
};

using ToolchainCommands = std::map<Language, DriverCommands>;

/// From CC, CXX, CFLAGS, CXXFLAGS and LDFLAGS.
ToolchainCommands commandsFromEnvironment(const std::string& sysroot);

/// What linking the empty program has shown.
struct Driver {
  DriverCommands commands;
  std::string object;   ///< it defines `main`
  Link emptyLink;       ///< with the compiler's own directories and libraries
  std::string problem;  ///< if it does not link

  Strings linkCommand(const Strings& flags, const std::string& output) const;
  /// The files that some flags give to a link. `staticOnly` takes archives for `-l`.
  Link inputsOf(const Strings& flags, const Store& store, bool staticOnly = false) const;
};

class Drivers {
 public:
  Drivers(ToolchainCommands commands, const Workspace& workspace, const Store& store)
      : commands_(std::move(commands)), workspace_(workspace), store_(store) {}

  /// Or that of the other language, if the toolchain has only one. Threads may share this.
  const Driver& of(Language language) const;

 private:
  Error prepare(Language language, Driver& driver) const;

  ToolchainCommands commands_;
  const Workspace& workspace_;
  const Store& store_;
  Memo<Language, Driver> drivers_;
};

/// The inputs of a link, with those that the compiler adds. There is one link for each slice.
Expected<std::vector<Link>> linksOf(const Strings& command, const Workspace& workspace, const Store& store);

}  // namespace linkproof
