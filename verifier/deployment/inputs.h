// What the constructors of deployments share: the user's description of the target system, and the packages
// and trees that deployments point into.
#pragma once

#include "deployment/deployment.h"
#include "finding/policy.h"

namespace linkproof {

struct DeploymentOptions {
  std::string sysroot;
  Strings libraryPath;
  Strings hosts;
  bool selfContained = false;
  std::string destdir;
  Strings without;
};

class Inputs {
 public:
  Inputs(const Store& store, const Policy& policy) : store(store), policy(policy) {}

  /// Fills `described`. In a build, a directory may be one that another configuration makes.
  Error describe(const DeploymentOptions& options, Claims system, bool inBuild);

  Expected<const Package*> packageAt(const std::string& path);
  const Tree* keep(std::unique_ptr<Tree> tree) { return trees_.emplace_back(std::move(tree)).get(); }
  /// A file inside the sysroot is the target system's own, so its symlinks are read as that system reads
  /// them.
  Place placeOf(const std::string& path) const;

  const Store& store;
  const Policy& policy;
  Deployment described;               ///< it has no files yet
  std::vector<const Package*> given;  ///< as hosts, or on the library path
  Strings problems;  ///< one line for each named input that is missing, unreadable or has no binary

 private:
  Expected<Place> directoryAt(StringRef option, const std::string& path) const;
  /// The binaries of a directory, or of a package as it is installed.
  Expected<std::vector<DeployedFile>> filesIn(const std::string& path);
  Error addHost(const std::string& host);

  std::map<std::string, std::unique_ptr<Package>> packages_;
  std::vector<std::unique_ptr<Tree>> trees_;
  Strings sysrootSpellings_;
};

}  // namespace linkproof
