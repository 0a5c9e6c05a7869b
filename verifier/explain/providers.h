// Gathers the files that could have given a symbol, each with its relation to the file that needs it.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <set>

#include "explain/evidence.h"
#include "image/store.h"

namespace linkproof {

class Providers {
 public:
  Providers(const Store& store, const Build* build, Format format, StringRef arch)
      : store_(store), build_(build), format_(format), arch_(arch) {}

  /// Adds a file's images for the architecture under `relation`. Unless the file is merely at hand,
  /// its other images are added as of the wrong architecture. An image keeps its first relation.
  void addFile(const Place& place, Relation relation, const std::string& shadowedBy = "");

  void addOffPath(const Place& place, const std::string& foundInstead, const std::string& runPath);

  /// The libraries of this build, which the user can link by name.
  void addBuildTargets();

  /// The libraries in a directory. In one of the system's, only those that `-l` can name.
  void addDirectory(const Place& directory, bool ofSystem);

  std::vector<Provider> take() { return std::move(list_); }

 private:
  const Store& store_;
  const Build* build_;
  Format format_;
  StringRef arch_;
  std::vector<Provider> list_;
  llvm::DenseSet<const Image*> seen_;
  std::set<StringRef> presentIds_;
  std::set<Place> directories_;
};

}  // namespace linkproof
