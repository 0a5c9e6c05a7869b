// One run's options, checked and opened: the policy, the build, and the files read so far.
#pragma once

#include <list>

#include "cli/options.h"
#include "plan/unit.h"

namespace linkproof {

struct Session {
  explicit Session(Options given) : options(std::move(given)) {}

  Error open();
  /// Reads CMake's facts, if there is a build. `output` picks the configuration when the options name none.
  Error openBuild(StringRef output = "");
  const Build* buildOrNull() const { return build ? &*build : nullptr; }

  /// Names the CMake line to blame for each finding, and puts its fix in CMake's terms.
  void locate(Findings& findings) const;

  const Options options;
  Strings arches;
  Version minOs;
  Releases specs;
  Policy policy;
  Store store;
  std::optional<Build> build;

  // What units point into.
  std::map<std::string, std::unique_ptr<Package>> packages;
  std::vector<std::unique_ptr<Tree>> trees;
  std::list<Unit> units;
};

}  // namespace linkproof
