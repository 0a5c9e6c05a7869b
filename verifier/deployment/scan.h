// Finds what there is to check in a directory or package.
#pragma once

#include "deployment/deployment.h"

namespace linkproof {

struct Scan {
  std::vector<DeployedFile> files;  ///< the binaries. A symlink counts only if it leads to a file outside
  std::vector<std::pair<Place, std::string>> unreadable;
  Strings others;

  /// `host` is that of each file.
  void addTo(Deployment& deployment, const Host& host) &&;
};

/// CMake's tests of the compiler are always left out. `isExcluded` gets whole paths.
Scan scan(const Place& directory, const Store& store,
          llvm::function_ref<bool(const std::string&)> isExcluded = {});

/// The binaries of each prefix in the build directory. From one that others may share, those that the
/// project's own record lists.
Scan scanInstalled(const Build& build, const std::vector<const BuildTarget*>& projects, const Store& store);

bool isPackageFile(const Place& place);

std::vector<Place> directoriesOf(const std::vector<DeployedFile>& files);

/// Windows has no run paths, so installers put certain directories on its search path by convention. `prefix`
/// says that `top` is a conda prefix, though it does not look like one.
std::vector<Place> dllDirectoriesOf(const Place& top, const std::vector<DeployedFile>& files,
                                    bool prefix = false);

/// Makes the system's directories inside a tree count, if it is laid out as a root: `usr/lib` is at its top,
/// or in its one top directory.
void findStagedRoot(const Place& top, Deployment& deployment);

}  // namespace linkproof
