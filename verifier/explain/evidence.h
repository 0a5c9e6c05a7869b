// What is at hand to explain unresolved symbols: the definitions, near and exact, in the files around.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <deque>

#include "explain/name.h"
#include "project/facts.h"

namespace linkproof {

enum class Relation : uint8_t {
  Self,            ///< the file with the unresolved symbol, or one of its objects
  Linked,          ///< loaded with it, or an input of its link
  Unlinked,        ///< at hand, and not linked
  OtherArch,       ///< would be linked, but is for another CPU
  Shadowed,        ///< has the name of a loaded library that was found first
  OffPath,         ///< is shipped too, and the system's library of its name was found instead
  EarlierArchive,  ///< a member of an archive that the linker had left behind
};

struct Provider {
  const Image* image = nullptr;
  Relation relation = Relation::Linked;
  std::string file;
  const BuildTarget* target = nullptr;
  std::string shadowedBy;
  std::string runPath;  ///< the one that would lead to it

  /// The file, with its member and its target.
  std::string describe() const;
};

struct Definition {
  Name name;
  const Provider* provider = nullptr;
  bool exported = false;
  bool external = false;

  /// Whether its provider takes part in the link or the process.
  bool isPresent() const {
    return provider->relation == Relation::Self || provider->relation == Relation::Linked ||
           provider->relation == Relation::EarlierArchive;
  }
  /// Whether the symbol's user could bind to it, were the name the same.
  bool isReachable() const {
    return isPresent() && (exported || external || provider->relation == Relation::Self);
  }
};

class Evidence {
 public:
  /// Reads each provider's symbols once, and demangles only those that share an identifier with a wanted
  /// name.
  Evidence(std::vector<Provider> providers, const std::vector<Name>& wanted);

  /// The definitions that have the same key as `name`.
  llvm::ArrayRef<Definition> near(const Name& name) const;
  /// A definition of the very symbol, for which `accepts` holds.
  const Definition* exact(const Name& name, llvm::function_ref<bool(const Definition&)> accepts) const;
  /// A reachable definition of another symbol, for which `accepts` holds.
  const Definition* similar(const Name& name, llvm::function_ref<bool(const Name&)> accepts) const;

  /// Whether a target's output was there to be read.
  bool covers(const BuildTarget& target) const {
    return llvm::any_of(providers_, [&](const Provider& provider) { return provider.target == &target; });
  }
  bool isClass(StringRef qualifiedName) const { return classes_.contains(qualifiedName); }
  /// Whether the file with the unresolved symbol imports this one too.
  bool isAlsoUsed(StringRef raw) const { return used_.contains(raw); }

 private:
  void add(const Provider& provider, const Symbol& symbol);

  std::vector<Provider> providers_;
  llvm::StringMap<std::vector<Definition>> byKey_;
  llvm::StringSet<> classes_;
  llvm::StringSet<> used_;
};

}  // namespace linkproof
