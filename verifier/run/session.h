// One run's options, checked and opened: the policy, the build, and the files read so far.
#pragma once

#include <list>

#include "deployment/inputs.h"
#include "run/options.h"
#include "verdict/verdict.h"

namespace linkproof {

struct Session {
  explicit Session(Options given) : options(std::move(given)) {}
  /// One that reads no file again.
  Session(Options given, const Session& parent)
      : options(std::move(given)), files(parent.files), build(parent.build) {}

  Error open();
  /// Reads CMake's facts, if there is a build. `output` picks the configuration when the options name none.
  Error openBuild(StringRef output = "");
  /// Fills `verdicts` for the paths, and `inputs.problems`. An error is a bad option.
  Error load(const Strings& paths, llvm::function_ref<void(const Deployment&)> onEach = {});

  /// Opens and loads one file, for a look in passing. Whatever keeps that from working, a later step will
  /// report.
  Verdict* loadQuietly();

  const Build* buildOrNull() const { return build.get(); }

  /// Those of a build directory among the paths, which know the names of its files, or else its own.
  const Acceptances& acceptances() const { return (steps.empty() ? policy : steps.front().policy).accepted; }

  /// Names the CMake line to blame for each finding, and puts its fix in CMake's terms.
  void locate(Findings& findings) const;

  const Options options;
  Claims system;  ///< as the user describes it
  Policy policy;
  const std::shared_ptr<Store> files = std::make_shared<Store>();
  const Store& store = *files;
  std::shared_ptr<const Build> build;

  Inputs inputs{store, policy};
  std::list<Verdict> verdicts;
  std::list<Session> steps;  ///< those of the build directories among the paths
};

}  // namespace linkproof
