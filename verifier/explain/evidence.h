// What there is to explain one file's unresolved symbols: the definitions, near and exact, in the files
// around it.
#pragma once

#include <functional>

#include "build/sources.h"
#include "explain/failed_link.h"
#include "explain/providers.h"

namespace linkproof {

struct Definition {
  const Provider* provider = nullptr;
  const Name* name = nullptr;  ///< of a near one
  bool exported = false;
  bool external = false;

  /// Whether the symbol's user could bind to it, were the name the same.
  bool isReachable() const {
    return provider->isPresent() && (exported || external || provider->relation == Relation::Self);
  }
};

using Found = std::optional<Definition>;
using Accepts = llvm::function_ref<bool(const Definition&)>;

struct LinkedSources {
  Sources sources;
  std::vector<const BuildTarget*> targets;  ///< of each, or null
};

struct InnerDefinition {
  const BuildTarget* library = nullptr;
  const Origin* origin = nullptr;
  bool external = false;
  bool hidden = false;
};

class Evidence {
 public:
  /// From the nearest relation to the farthest, because an image keeps its first.
  using Groups = std::vector<const Providers*>;

  /// `missing` are this file's symbols. `findUnlinked` is called only if a question gets that far.
  Evidence(SymbolIndex& index, std::vector<StringRef> missing, Groups around,
           std::function<Groups()> findUnlinked = {})
      : index_(index),
        missing_(std::move(missing)),
        groups_(std::move(around)),
        findUnlinked_(std::move(findUnlinked)) {}

  const Name& nameOf(StringRef raw) const { return index_.nameOf(raw); }

  /// The best definition of the very symbol in a provider of one relation.
  Found exact(StringRef raw, Relation relation, Accepts accepts) const;
  /// A present definition that has the key of `name`, and the form `value`.
  Found near(const Name& name, Form form, StringRef value, Accepts accepts) const;
  /// A reachable definition of another symbol, which has the same form and for which `accepts` holds.
  Found similar(const Name& name, Form form, llvm::function_ref<bool(const Name&)> accepts) const;
  /// The present definitions with the key of `name` whose forms sort next to its own, `reach` to each side.
  std::vector<Definition> neighbours(const Name& name, Form form, size_t reach) const;

  /// Whether a target's output was a binary when this run first looked. Another job may be linking it.
  bool isBuilt(const BuildTarget& target) const;
  bool isClass(StringRef qualifiedName) const;
  /// Whether the file with the unresolved symbol imports this near one too.
  bool isAlsoUsed(StringRef raw) const;
  bool isWanted(StringRef raw) const { return index_.isWanted(raw); }
  const Store& store() const { return groups_.front()->store(); }
  /// How many files take part, and whether others have been searched.
  std::pair<size_t, bool> filesSearched() const;

  // What the questions about one file share.
  Memo<std::pair<const BuildTarget*, std::string>, Fix> fixes;
  Lazy<LinkedSources> sources;
  Lazy<Sources> strays;
  Memo<const BuildTarget*, llvm::StringMap<InnerDefinition>> insideLibraries;
  Lazy<std::pair<size_t, bool>> searched;
  Lazy<llvm::StringMap<std::string>> insideDlls;
  Lazy<llvm::StringMap<std::pair<Place, std::string>>> otherCopies;
  Lazy<llvm::StringMap<std::string>> inProject;

 private:
  /// The image's provider, and the position of its group.
  std::pair<const Provider*, size_t> providerOf(const Image* image) const;
  Found presentAs(const SymbolIndex::Entry& entry) const;
  const SymbolIndex::Entries& familyOf(const Name& name, Form form) const;
  Found firstIn(const SymbolIndex::Entries& entries, StringRef value, Accepts accepts) const;
  void readNear() const;
  void addUnlinked() const;

  SymbolIndex& index_;
  std::vector<StringRef> missing_;
  mutable Groups groups_;
  mutable std::function<Groups()> findUnlinked_;
  mutable llvm::StringMap<size_t> cures_;  ///< how many of the missing symbols each unlinked file has
};

}  // namespace linkproof
