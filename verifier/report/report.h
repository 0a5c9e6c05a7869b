// Findings as text, JSON, SARIF, JUnit or GitHub annotations.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "finding/finding.h"
#include "verdict/status.h"

namespace linkproof {

struct Report {
  Findings findings;
  Strings files;  ///< the binaries that were checked
  bool strict = false;
  std::optional<ImportCounts> imports;
  Findings accepted;
  bool isSettled = false;
  bool failedByStep = false;  ///< under the options of one step of a build

  size_t count(Severity severity) const {
    return static_cast<size_t>(
        llvm::count_if(findings, [&](const Finding& finding) { return finding.severity == severity; }));
  }
};

struct Style {
  bool colour = false;
  bool verbose = false;  ///< no grouping, and no shortened names
};

using Writer = void (*)(const Report&, const Style&, llvm::raw_ostream&);

void writeText(const Report& report, const Style& style, llvm::raw_ostream& out);
void writeJson(const Report& report, const Style& style, llvm::raw_ostream& out);
void writeSarif(const Report& report, const Style& style, llvm::raw_ostream& out);
void writeJunit(const Report& report, const Style& style, llvm::raw_ostream& out);
void writeGithub(const Report& report, const Style& style, llvm::raw_ostream& out);

inline constexpr std::pair<StringRef, Writer> kFormats[] = {{"text", writeText},
                                                            {"json", writeJson},
                                                            {"sarif", writeSarif},
                                                            {"junit", writeJunit},
                                                            {"github", writeGithub}};

/// The findings of each fault. The first of a list explains it, and the rest repeat it or follow from it.
std::vector<std::vector<const Finding*>> grouped(const Findings& findings);

/// One group as the text report shows it.
void writeGroup(const std::vector<const Finding*>& group, const Style& style, llvm::raw_ostream& out);

}  // namespace linkproof
