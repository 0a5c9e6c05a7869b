// One fault in one file: what identifies it, and what the reports say of it.
#pragma once

#include <optional>

#include "build/facts.h"
#include "finding/rule.h"

namespace linkproof {

struct Acceptance;
struct Edge;

struct Detail {
  StringRef label;  ///< at most six letters: "needs", "from", "found", "tried", "cause"
  std::string text;
};

struct Finding {
  /// `words` fill the fault's headline.
  Finding(const Fault& fault, std::string file, StringRef arch, const Strings& words = {});

  // Its identity. None of these is prose, so the wording can change and a user can name one.
  const Rule* rule;
  std::string file;
  std::string arch;
  std::string library;
  std::string rawSymbol;
  std::string aspect;  ///< what tells two faults apart when the rest agree: a tag, a field, a symbol version

  Severity severity;
  std::string headline;
  std::vector<Detail> details;
  std::string fix;
  std::string symbol;
  Strings symbols;  ///< for a finding about many
  StringRef cause;
  std::string definer;  ///< the file that has the symbol, if only for another CPU

  /// Findings of one rule and severity with the same non-empty group are one entry of the text report.
  std::string group;
  /// What must change, if other rules may blame it too. The text report shows one entry for it.
  std::string culprit;
  StringRef setting;             ///< the option that asks for what is not met, such as `runs-on`
  const Build* build = nullptr;  ///< the text report shows paths from the top of its sources
  std::string diskPath;          ///< of `file`, if it is on disk
  std::string target;            ///< the CMake target to blame
  std::optional<SourceLine> definedAt;
  const Edge* edge = nullptr;                 ///< the dependency that it is about
  std::vector<size_t> imports;                ///< those that it speaks for, by their places in its verdict
  std::vector<const Acceptance*> acceptedBy;  ///< entries of the settings

  bool linkFailed = false;  ///< so it cannot be accepted

  auto identity() const {
    return std::tuple<StringRef, StringRef, StringRef, StringRef, StringRef, StringRef>(
        file, arch, rule->name, library, rawSymbol, aspect);
  }

  /// "file (arch) headline".
  std::string title() const;
  /// The whole finding but its fix, on one line.
  std::string message() const;
};

using Findings = std::vector<Finding>;

}  // namespace linkproof
