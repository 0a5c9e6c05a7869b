// One file in one process: the loader's record, and the status of each gap in it.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include "deployment/deployment.h"
#include "loader/load.h"
#include "verdict/status.h"

namespace linkproof {

struct LoadResult;

struct AbsentLibrary {
  LibraryStatus status = LibraryStatus::Found;
  const PartialLayer* layer = nullptr;
};

/// An import that is unbound here, or on the oldest system or host that is claimed.
struct UnboundImport {
  ImportStatus status = ImportStatus::NotExported;
  std::string library;  ///< where it was expected, or may be
  Release release;
  std::vector<const Edge*> suppliers;  ///< the absent libraries that may have it
  bool namesSupplier = false;         ///< the import, or the link, says that it comes from the first of those
  bool behindMissingLibrary = false;  ///< that library's finding speaks for it
  size_t node = 0;
  const Import* import = nullptr;
  const LoadResult* process = nullptr;  ///< once it is part of a verdict
  bool excused = false;

  const Node& user() const;
  /// Whether the search itself shows why it is missing, so that no other cause need be sought.
  bool hasOwnCause() const {
    const Edge* named = namedEdge(user(), *import);
    return status == ImportStatus::NotWeak || (named != nullptr && named->hidden);
  }
  Fate fate() const {
    return excused ? Fate::Accepted : behindMissingLibrary ? Fate::Missing : fateOf(status);
  }
};

/// A symbol version or a host's DLL that a claimed release lacks, whichever symbols come from it.
struct Shortfall {
  size_t node = 0;
  StringRef version;  ///< empty for a DLL
  std::string library;
  Release release;
};

struct LoadResult : Process {
  const DeployedFile* entry = nullptr;
  size_t load = 0;  ///< that of the file under check
  Target target;
  Host host;
  std::vector<const HostKind*> runtimes;  ///< those whose tables stand in for them
  std::vector<Place> hostsWithoutSlice;
  bool sanitized = false;     ///< it calls a sanitizer, whose runtime the program brings
  bool judgesSystem = false;  ///< the system's libraries here are the real ones
  /// For a linkable library that is tried by itself: the images that load it elsewhere, which it may call
  /// back.
  std::vector<const Image*> callers;

  llvm::DenseMap<const Edge*, AbsentLibrary> absent;
  std::vector<UnboundImport> imports;
  std::vector<Shortfall> shortfalls;

  size_t rootIndex() const { return loads[load].root; }
  const Node& root() const { return nodes[rootIndex()]; }
  const Store& store() const { return *loader->paths.store; }
  const std::vector<Import>& importsOf(const Node& node) const { return store().imports(*node.image).list; }

  /// Whether a node's own needs count. A host's do not.
  bool judges(const Node& node) const {
    return !node.host && !node.image->macho.stub && (!node.system || judgesSystem) &&
           (callers.empty() || &node == &root());
  }
  /// Whether the file will be given to dlopen, which refuses more than the start of a program does.
  bool isOpened() const {
    return root().image->kind != ImageKind::Executable && (host.isKnown() || entry->plugin);
  }
  LibraryStatus statusOf(const Edge& edge) const { return absent.lookup(&edge).status; }
  std::vector<const Edge*> missingLibraries() const;
};

inline const Node& UnboundImport::user() const {
  return process->nodes[node];
}

}  // namespace linkproof
