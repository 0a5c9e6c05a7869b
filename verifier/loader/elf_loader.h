// What the glibc and musl models share.
#pragma once

#include "loader/candidates.h"
#include "loader/loader.h"

namespace linkproof {

class ElfLoader : public Loader {
 public:
  using Loader::Loader;

  bool lacksInterpreter(const Image& image) const override;

 protected:
  /// Adds a run path or needed name of `holder`, with `$ORIGIN` expanded.
  void addExpanded(Candidates& candidates, const Node& holder, StringRef path, StringRef how) const;
};

}  // namespace linkproof
