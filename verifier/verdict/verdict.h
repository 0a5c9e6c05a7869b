// What the loaders will make of a deployment. The rules turn it into findings.
#pragma once

#include <list>

#include "finding/finding.h"
#include "verdict/load_result.h"

namespace linkproof {

class Verdict {
 public:
  /// Loads every slice of every file.
  explicit Verdict(Deployment given);
  Verdict(const Verdict&) = delete;

  Deployment deployment;
  std::vector<LoadResult> processes;
  std::vector<UnboundImport> imports;  ///< each once, from the process where it fared worst
  /// Each image that is the user's to fix, once, with the first process that holds it.
  std::vector<std::pair<const LoadResult*, const Node*>> ownImages;

  const Store& store() const { return deployment.store(); }

  /// A finding about a file.
  Finding about(const Fault& fault, const Node& node, const Strings& words = {}) const;
  Finding about(const Fault& fault, const UnboundImport& import, const Strings& words = {}) const;
};

Finding about(const Fault& fault, const Place& place, StringRef arch, const Strings& words = {});

/// Counts each import of the user's images once, and one of a system library only if it is not bound.
ImportCounts countImports(const std::list<Verdict>& verdicts);

}  // namespace linkproof
