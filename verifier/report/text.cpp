// The report for people. Findings that say the same thing are one entry, so its length follows the faults.
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Format.h>

#include "report/names.h"
#include "report/report.h"

namespace linkproof {
namespace {

constexpr size_t kExamples = 3;

void writeDetail(StringRef label, StringRef text, const Style& style, llvm::raw_ostream& out) {
  out << "  " << llvm::left_justify(label, 6) << " "
      << printable(style.verbose || label == "fix" ? text.str() : shortened(text)) << "\n";
}

/// "12 more symbols: a, b, c and 9 more".
void writeOthers(StringRef noun, const std::vector<const Finding*>& group, std::string Finding::* field,
                 llvm::raw_ostream& out) {
  llvm::StringSet<> seen = {"", group.front()->*field};
  Strings others;
  for (const Finding* finding : group) {
    if (seen.insert(finding->*field).second)
      others.push_back(others.size() < kExamples ? shortened(finding->*field) : "");
  }
  if (others.empty()) return;
  writeDetail("also", cat(counted(others.size(), cat("more ", noun)), ": ", abridged(others, kExamples)),
              {.verbose = true}, out);
}

void writeImports(ImportCounts counts, llvm::raw_ostream& out) {
  Strings parts;
  for (const auto& [fate, name] : kFateNames) parts.push_back(cat(counts[fate], " ", name));
  out << "imports: " << llvm::join(parts, ", ") << "\n";
}

}  // namespace

std::vector<std::vector<const Finding*>> grouped(const Findings& findings) {
  // The libraries that one file lacks, and that have one fix, are one entry. Other files that lack the same
  // join it.
  const auto isOfLibrary = [](const Finding& finding) {
    return finding.edge != nullptr && finding.severity != Severity::Unverified && !finding.group.empty();
  };
  const auto placeOf = [](const Finding& finding) {
    return std::tuple(finding.file, finding.arch, finding.fix);
  };
  std::map<std::tuple<std::string, std::string, std::string>, llvm::hash_code> lacked;
  for (const Finding& finding : llvm::make_filter_range(findings, isOfLibrary)) {
    llvm::hash_code& all = lacked.try_emplace(placeOf(finding), 0).first->second;
    all = llvm::hash_combine(all, finding.group);
  }
  std::vector<std::vector<const Finding*>> groups;
  llvm::StringMap<size_t> indexOfKey;
  for (const Finding& finding : findings) {
    const std::string key = cat(finding.rule->name, severityName(finding.severity),
                                isOfLibrary(finding) ? cat(size_t{lacked[placeOf(finding)]}) : finding.group);
    const size_t index =
        finding.group.empty() ? groups.size() : indexOfKey.try_emplace(key, groups.size()).first->second;
    if (index == groups.size()) groups.emplace_back();
    groups[index].push_back(&finding);
  }
  return groups;
}

void writeGroup(const std::vector<const Finding*>& group, const Style& style, llvm::raw_ostream& out) {
  const Finding& first = *group.front();
  const StringRef colour = first.severity == Severity::Error     ? "\033[1;31m"
                           : first.severity == Severity::Warning ? "\033[1;33m"
                                                                 : "\033[1;36m";
  out << (style.colour ? colour : "") << severityName(first.severity) << "[" << first.rule->name << "]"
      << (style.colour ? "\033[0;1m" : "") << ": " << printable(first.title())
      << (style.colour ? "\033[0m" : "") << "\n";
  for (const Detail& detail : first.details) {
    const bool listsAll = style.verbose && detail.label == "needs" && !first.symbols.empty();
    writeDetail(detail.label, listsAll ? llvm::join(first.symbols, ", ") : detail.text, style, out);
  }
  writeOthers("symbol", group, &Finding::symbol, out);
  if (first.symbol.empty()) writeOthers("name", group, &Finding::library, out);
  writeOthers("file", group, &Finding::file, out);
  if (!first.fix.empty()) writeDetail("fix", first.fix, style, out);
}

void writeText(const Report& report, const Style& style, llvm::raw_ostream& out) {
  if (style.verbose) {
    for (const Finding& finding : report.findings) writeGroup({&finding}, style, out);
    if (report.imports) writeImports(*report.imports, out);
    if (!report.accepted.empty()) out << counted(report.accepted.size(), "accepted finding") << "\n";
    return;
  }
  const std::vector<std::vector<const Finding*>> groups = grouped(report.findings);
  for (const std::vector<const Finding*>& group : groups) writeGroup(group, style, out);
  if (groups.size() < report.findings.size()) {
    out << counted(report.count(Severity::Error), "error") << ", "
        << counted(report.count(Severity::Warning), "warning") << ", " << report.count(Severity::Unverified)
        << " unverified; --verbose lists each one\n";
  }
}

}  // namespace linkproof
