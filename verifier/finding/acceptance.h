// The findings that a project has chosen to live with, as its settings file lists them.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "base/glob.h"
#include "finding/finding.h"
#include "finding/portable_name.h"

namespace linkproof {

/// One entry. A part that it leaves out matches anything, or if it is exact only nothing.
struct Acceptance {
  const Rule* rule = nullptr;
  std::vector<Glob> file;
  std::vector<Glob> arch;
  std::vector<Glob> library;
  std::vector<Glob> symbol;
  std::vector<Glob> aspect;
  Severity severity = Severity::Error;  ///< the worst that it covers
  bool exact = false;
  std::string reason;
  unsigned line = 0;
};

class Acceptances {
 public:
  /// The entries must outlive this.
  void assign(llvm::ArrayRef<Acceptance> entries, StringRef settingsDirectory, StringRef buildDirectory);

  bool empty() const { return entries_.empty(); }
  llvm::ArrayRef<Acceptance> entries() const { return entries_; }
  const PortableNames& names() const { return names_; }

  /// Every entry that covers a finding about one symbol, or about none.
  std::vector<const Acceptance*> entriesFor(const Finding& finding) const;
  /// Whether an entry's `file` matches a path, or `PACKAGE!MEMBER`.
  bool namesFile(const Acceptance& entry, const std::string& file) const;

  /// In an install, the output of the build that a file is a copy of, if any. What is accepted for that holds
  /// for the copy.
  std::function<std::string(const std::string&)> originalOf;

 private:
  bool covers(const Acceptance& entry, const Finding& finding) const;

  llvm::ArrayRef<Acceptance> entries_;
  llvm::StringMap<std::vector<const Acceptance*>> bySymbol_;  ///< those whose symbols are all plain names
  std::vector<const Acceptance*> others_;
  PortableNames names_;
};

}  // namespace linkproof
