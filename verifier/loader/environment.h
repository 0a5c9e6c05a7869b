// The facts about the target that a search for libraries may use. Nothing comes from the caller's
// own environment variables.
#pragma once

#include "image/store.h"

namespace linkproof {

struct Environment {
  const Store* store = nullptr;
  const Tree* sysroot = nullptr;
  std::vector<Place> libraryPath;
  std::vector<Place> dllDirectories;  ///< on the Windows search path by the layout of a wheel or conda prefix
  std::optional<Place> destdir;       ///< a staged install: absolute paths are tried below it first
  std::vector<Place> excluded;        ///< directories that the target will not have

  bool selfContained = false;
  std::vector<Place> inside;  ///< what "itself" covers; if empty, whatever relative paths reach
  bool bareMusl = false;
  bool dependenciesComeLater = false;  ///< a conda package with no prefix given

  /// Set for a build tree, which is not yet a product.
  struct BuildTree {
    Place root;
    std::vector<Place> linkedFrom;  ///< empty if the tree is meant to run by itself
    std::vector<Place> toolchainDirectories;
    bool hasInstallRpaths = false;
  };
  std::optional<BuildTree> build;
};

}  // namespace linkproof
