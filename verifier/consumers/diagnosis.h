// Asks explain/ why symbols of a whole link are undefined, and which library has each.
#pragma once

#include "consumers/whole_link.h"
#include "finding/finding.h"

namespace linkproof {

constexpr StringRef kIfUsersDefineIt =
    "add the source file or library that defines it; or, if your users must define it, allow it with "
    "--allow-undefined";

struct UnlinkedLibrary {
  std::string file;
  const BuildTarget* target = nullptr;
  std::string description;
};

struct Diagnosis {
  const LeftUndefined* undefined = nullptr;
  std::string name;  ///< demangled
  bool isFlag = false;

  // The best-ranked cause, if one has evidence.
  StringRef cause;
  std::string found;
  std::string reason;
  std::string fix;

  std::optional<UnlinkedLibrary> library;  ///< the one to link, if that is the cause
  std::string twin;                        ///< another build of the same library, which has it

  /// Gives a finding its symbol, its users and its cause.
  void describe(Finding& finding) const;
};

/// Whether a host that the user has named supplies a symbol.
bool isFromHost(const Preloaded& hosts, Format format, StringRef symbol);

/// `target` made `wholes`. It and `build` may be null.
std::vector<Diagnosis> diagnose(llvm::ArrayRef<const LeftUndefined*> symbols, const Link& link,
                                const std::vector<Place>& wholes, const BuildTarget* target,
                                const Build* build, const Store& store);

}  // namespace linkproof
