// What the glibc and musl models share.
#pragma once

#include "loader/candidates.h"
#include "loader/loader.h"

namespace linkproof {

class ElfLoader : public Loader {
 public:
  ElfLoader(const Environment& environment, Traits traits, StringRef arch, bool native)
      : Loader(environment, traits), arch_(arch), native_(native) {}

  const SystemLibrary* systemLibrary(const Process& process, size_t requester, StringRef name) const override;
  bool mayBeOutOfSight(const Process& process, size_t requester, const Edge& edge) const override;
  bool lacksInterpreter(const Image& image) const override;

 protected:
  /// Adds a run path or needed name of `holder`, with `$ORIGIN` expanded.
  void addExpanded(Candidates& candidates, const Node& holder, StringRef path, StringRef how) const;
  /// The root of the target system, if it is at hand.
  const Tree* systemRoot() const;

  StringRef arch_;
  bool native_;
};

/// Whether this machine can be the target of an ELF image for `arch`.
bool machineRunsElf(StringRef arch);

/// The CPU as the kernel and GNU triples name it.
StringRef kernelArch(StringRef arch);

}  // namespace linkproof
