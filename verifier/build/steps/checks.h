// The checks that a project's requests come to. Whichever step runs one, it has the same options and the same
// record.
#pragma once

#include "build/steps/requests.h"
#include "run/session.h"

namespace linkproof {

struct BuildCheck {
  enum class Kind : uint8_t {
    Configuration,
    ConfiguredProject,  ///< an external project, before it is built
    BuiltProject,
    KnownInputs,  ///< the libraries of a link, where there is no launcher to show them
    Link,         ///< a target that only verify_arch_propagation covers, so its launcher does the work
    Named,
    Imported,
    Member,    ///< one target under VerifyAll.cmake, as far as it can be judged by itself
    Together,  ///< all of those, if some could not be
    Superbuild,
    Symbols,  ///< of a named STATIC or OBJECT library, once all that it links is built
  };

  Kind kind = Kind::Named;
  const PublicCall* call = nullptr;
  std::string target;  ///< or the file of an imported one
  size_t repeat = 0;   ///< a target may be named more than once
};

/// In the order in which to run them. With a `target`, only its own.
std::vector<BuildCheck> checksOf(const Requests& requests, StringRef target = "");

/// The targets that the default build makes, by its own wish or because another needs them.
llvm::StringSet<> builtByDefault(const Requests& requests, const Build& build);

/// `members` are the targets of a check of kind Together.
Options optionsOf(const Requests& requests, const BuildCheck& check, const Build& build,
                  const Strings& members = {});

Options optionsOfTest(const Requests& requests, const PublicCall& call, const Build& build);

/// For the end of `cmake --install`, under VerifyAll.cmake.
Options optionsOfInstall(const Requests& requests, const Build& build);

/// What a loaded session finds in the build itself, apart from the files that it has loaded.
Findings findingsInBuild(const Session& session);

/// The top source directory of the first directory among the paths that was configured with LinkProof.
std::optional<std::string> sourceOfBuildAmong(const Options& options);

/// Adds the checks of a build directory to a session's steps. Returns whether they cover its outputs.
Expected<bool> addChecksOfBuild(const std::string& directory, Session& session,
                                llvm::function_ref<void(Options&)> addUsersOptions);

}  // namespace linkproof
