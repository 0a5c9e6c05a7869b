// One run of a project's install rules. cmake/private/Install.cmake writes what the build knows of it to
// `install.facts`, and AfterInstall.cmake what was installed. Each has one "key<TAB>value" on each line.
#pragma once

#include "consumers/consumers.h"

namespace linkproof {

struct InstallRecord {
  Installation whole;  ///< with no packages yet
  Strings files;       ///< where they lie now
  ConsumerTools tools;
  bool isTest = false;  ///< of INSTALL_TREE, which stands for the final place
};

/// `list` is the file of AfterInstall.cmake. A test has none, and takes all that is in `stage`.
Expected<InstallRecord> readInstallRecord(const Build& build, StringRef config, const std::string& list,
                                          const std::string& stage);

}  // namespace linkproof
