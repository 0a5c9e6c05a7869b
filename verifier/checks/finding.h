#pragma once

#include <optional>

#include "project/facts.h"

namespace linkproof {

struct Process;
struct Unbound;

enum class Severity : uint8_t { Error, Warning, Unverified };

inline StringRef severityName(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "unverified";
}

struct Detail {
  StringRef label;  ///< at most six letters: "needs", "from", "found", "looked", "cause"
  std::string text;
};

struct Finding {
  StringRef rule;
  Severity severity = Severity::Error;
  std::string file;
  std::string arch;
  std::string headline;  ///< follows the file's name: "will not load"
  std::vector<Detail> details;
  std::string fix;
  std::string library;
  std::string symbol;
  std::string rawSymbol;
  StringRef cause;

  /// Findings of one rule and severity with the same non-empty group are one entry of the text report.
  std::string group;
  std::string diskPath;  ///< of `file`, if it is on disk
  std::string target;    ///< the CMake target to blame
  std::optional<SourceLine> definedAt;

  /// For an unresolved symbol, until explain/ has looked for its cause.
  struct Origin {
    const Process* process = nullptr;
    const Unbound* unbound = nullptr;
  } origin;

  /// "file (arch) headline".
  std::string title() const { return cat(file, arch.empty() ? "" : cat(" (", arch, ")"), " ", headline); }

  /// The whole finding but its fix, on one line.
  std::string message() const {
    std::string text = title();
    for (const Detail& detail : details)
      text += cat("; ", detail.label, detail.label.empty() ? "" : ": ", detail.text);
    return text;
  }
};

using Findings = std::vector<Finding>;

}  // namespace linkproof
