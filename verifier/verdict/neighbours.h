// What the other files of an input say about a symbol that a file leaves to whatever loads it.
#pragma once

#include "verdict/load_result.h"

namespace linkproof {

/// Whether an image calls dlopen or LoadLibrary.
bool opensLibraries(const Store& store, const Image& image);

class Neighbours {
 public:
  explicit Neighbours(const Deployment& deployment);

  /// Whether some file of the input names this one as a dependency.
  bool isNeeded(const DeployedFile& entry, const Image& image) const;

  /// Whether the evidence says that no unknown program will supply an import: it is a gflags global, the
  /// build defines it, or a library beside the file does and nothing loads that library.
  bool showNoProgramSupplies(const Node& user, const Import& import) const;
  /// Whether a file that exports it may be in the process before `user` is opened.
  bool mayBeLoadedFirst(const Image& user, const Import& import) const;
  /// Whether the file links another module of its host, which starts first and opens a library that exports
  /// it. Java's libawt does that for libfontmanager.
  bool isOpenedByLinkedModule(const LoadResult& process, const Import& import) const;

 private:
  using Slice = std::pair<const DeployedFile*, const Image*>;

  std::vector<Slice> exportersOf(const Image& user, const Import& import) const;
  bool opens(const Image& image) const;
  bool opensByName(const Image& opener, const DeployedFile& library) const;
  bool isOpenedByName(const DeployedFile& library) const;
  bool isDefinedByBuild(const Node& user, const Import& import) const;

  const Deployment& deployment_;
  llvm::StringSet<> needed_;
  Memo<Place, std::vector<Slice>> unneededLibraries_;  ///< by directory
  Memo<std::pair<const Image*, const DeployedFile*>, bool> opensByName_;
  Memo<const Image*, bool> opens_;
  Memo<const DeployedFile*, bool> openedByName_;
  Memo<StringRef, llvm::StringSet<>> definedByBuild_;  ///< by CPU
};

}  // namespace linkproof
