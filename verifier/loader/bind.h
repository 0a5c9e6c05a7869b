// Binds every import of a process, as RTLD_NOW would.
#pragma once

#include "loader/loader.h"

namespace linkproof {

class Binder {
 public:
  /// Fills `unbound` and `missingVersions`.
  void bind(Process& process) const;

 private:
  /// The outcome of an image's flat imports in the first process that held it. It holds in any
  /// process that has the same providers, so a library that a hundred files load is bound once.
  struct Flat {
    std::vector<const Image*> providers;
    std::vector<const Import*> unbound;
  };

  static Flat bindFlat(const Process& process, size_t node, const std::vector<const Import*>& imports);
  std::vector<const Import*> unboundFlat(const Process& process, size_t node) const;

  Memo<std::pair<const Image*, Versioning>, Flat> flat_;
};

/// Whether a node's own needs count. A host's do not, nor those of a system library that only stands
/// in for the target's.
bool isJudged(const Process& process, const Node& node);

/// Whether an import may be satisfied by any image of the process.
bool isFlat(const Image& image, const Import& import);

/// The first image that exports a flat import.
const Node* providerOf(const Process& process, size_t node, const Import& import);

}  // namespace linkproof
