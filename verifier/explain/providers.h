// The files that could have given a symbol, each with its relation to the file that needs it.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "build/facts.h"
#include "explain/symbol_index.h"
#include "image/store.h"

namespace linkproof {

enum class Relation : uint8_t {
  Self,            ///< the file with the unresolved symbol, or one of its objects
  Linked,          ///< loaded with it, or an input of its link
  EarlierArchive,  ///< a member of an archive that the linker had left behind
  OtherArch,       ///< would be linked, but is for another CPU
  Shadowed,        ///< has the name of a loaded library that was found first
  OffPath,         ///< is shipped too, and the system's library of its name was found instead
  Unlinked,        ///< available, and not linked
};

struct Provider {
  const Image* image = nullptr;
  Relation relation = Relation::Linked;
  std::string file;
  const BuildTarget* target = nullptr;
  std::string shadowedBy;
  std::string runPath;  ///< the one that would lead to it
  bool outOfKind =
      false;           ///< a shared library where the link takes archives, or a stand-in for many libraries
  std::string script;  ///< the linker script that `-l` finds in its place

  /// Whether it takes part in the link or the process.
  bool isPresent() const { return relation <= Relation::EarlierArchive; }
  /// The file, with its member and its target.
  std::string describe() const;
};

/// A group of providers, best first. Many files that fail can share one.
class Providers {
 public:
  Providers(const Store& store, const Build* build, Format format, StringRef arch)
      : store_(store), build_(build), format_(format), arch_(arch) {}

  void add(Provider provider);

  /// Adds a file's images for the architecture under `relation`. Unless the file is merely available,
  /// its other images are added as of the wrong architecture. An image keeps its first relation.
  void addFile(const Place& place, Relation relation, const std::string& shadowedBy = "");

  void addOffPath(const Place& place, const std::string& foundInstead, const std::string& runPath);

  /// The libraries of this build, which the user can link by name.
  void addBuildTargets();

  /// The compiler's own runtimes in one of the system's directories.
  void addRuntimes(const Place& directory);

  enum class Kinds : uint8_t { Any, ArchivesFirst, OnlyArchives };

  /// The libraries in a directory. In one of the system's, only those that `-l` can name.
  void addDirectory(const Place& directory, bool ofSystem, Kinds kinds, const SymbolIndex& index);

  /// The frameworks in a directory that may have a wanted symbol.
  void addFrameworks(const Place& directory, const SymbolIndex& index);

  /// Has the index read those of one relation. All calls must give the same index.
  void read(SymbolIndex& index, Relation relation, SymbolIndex::Depth depth) const;

  const std::vector<Provider>& all() const { return list_; }
  const Provider* find(const Image* image) const;
  const llvm::StringSet<>& presentFiles() const { return presentFiles_; }
  bool hasOthers() const { return hasOthers_; }
  bool hasId(StringRef name) const { return presentIds_.contains(name); }
  const Store& store() const { return store_; }

 private:
  const Store& store_;
  const Build* build_;
  Format format_;
  StringRef arch_;
  std::vector<Provider> list_;
  llvm::DenseMap<const Image*, size_t> positions_;
  llvm::DenseSet<StringRef> presentIds_;
  bool hasOthers_ = false;
  llvm::StringSet<> presentFiles_;
  mutable uint32_t read_ = 0;  ///< a bit for each depth and relation, which saves a walk of the list
};

}  // namespace linkproof
