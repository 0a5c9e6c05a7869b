// The report for people. One fault is one entry, however many files, slices and rules it touches.
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Format.h>

#include "report/names.h"
#include "report/report.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr size_t kExamples = 3;

using Group = std::vector<const Finding*>;

void writeDetail(StringRef label, StringRef text, llvm::raw_ostream& out) {
  out << "  " << llvm::left_justify(label, 6) << " " << printable(text) << "\n";
}

/// "12 more symbols: a, b, c and 9 more". `nameOf` gives nothing for a finding that has no such name.
void writeOthers(StringRef one, StringRef many, const Group& group,
                 llvm::function_ref<std::string(const Finding&)> nameOf, llvm::raw_ostream& out) {
  llvm::StringSet<> seen = {"", nameOf(*group.front())};
  Strings others;
  for (const Finding* finding : group) {
    const std::string name = finding->rule == group.front()->rule ? nameOf(*finding) : "";
    if (seen.insert(name).second) others.push_back(others.size() < kExamples ? shortened(name) : "");
  }
  if (!others.empty())
    writeDetail(
        "also",
        cat(others.size(), " more ", others.size() == 1 ? one : many, ": ", abridged(others, kExamples)),
        out);
}

/// "file (arm64, x86_64) headline".
std::string titleOf(const Group& group, const Style& style) {
  const Finding& first = *group.front();
  Strings arches;
  for (const Finding* other : group) {
    // The headline may name an architecture that the file lacks.
    if (!other->arch.empty() && !StringRef(first.headline).contains(cat(" for ", other->arch)) &&
        other->rule == first.rule && other->file == first.file && other->headline == first.headline)
      addOnce(arches, other->arch);
  }
  const std::string headline = withShortPaths(first.headline, first);
  return cat(shortName(first), arches.empty() ? "" : cat(" (", llvm::join(arches, ", "), ")"), " ",
             style.verbose ? headline : shortened(headline));
}

/// For each culprit, the finding that explains it best: the worst, and of those one about a failed load,
/// which names both the culprit and the file that needs it. An undefined symbol is only a consequence.
llvm::StringMap<const Finding*> leadersOf(const Findings& findings) {
  const auto rank = [](const Finding& finding) {
    return std::pair(finding.severity, finding.edge == nullptr ? (finding.rawSymbol.empty() ? 1 : 2) : 0);
  };
  llvm::StringMap<const Finding*> leaders;
  for (const Finding& finding : findings) {
    if (finding.culprit.empty()) continue;
    const Finding*& leader = leaders.try_emplace(finding.culprit, &finding).first->second;
    if (rank(finding) < rank(*leader)) leader = &finding;
  }
  return leaders;
}

/// A fix, apart from the name of the library that it is for.
std::string kindOfFix(const Finding& finding) {
  const StringRef name = fileName(finding.library);
  return name.empty() ? finding.fix : llvm::join(llvm::split(finding.fix, name), "");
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
    return std::tuple(finding.file, finding.arch, kindOfFix(finding));
  };
  std::map<std::tuple<std::string, std::string, std::string>, llvm::hash_code> lacked;
  for (const Finding& finding : llvm::make_filter_range(findings, isOfLibrary)) {
    llvm::hash_code& all = lacked.try_emplace(placeOf(finding), 0).first->second;
    all = llvm::hash_combine(all, finding.group);
  }
  const llvm::StringMap<const Finding*> leaders = leadersOf(findings);
  std::vector<Group> groups;
  llvm::StringMap<size_t> indexOfKey;
  llvm::StringMap<size_t> indexOfCulprit;
  Group consequences;
  for (const Finding& finding : findings) {
    const Finding* leader = leaders.lookup(finding.culprit);
    if (leader != nullptr && (leader->rule != finding.rule || leader->severity != finding.severity)) {
      consequences.push_back(&finding);
      continue;
    }
    const std::string kind = cat(finding.rule->name, severityName(finding.severity));
    const std::string key =
        cat(kind, isOfLibrary(finding) ? cat(size_t{lacked[placeOf(finding)]}) : finding.group);
    // Each slice of a universal file may have the same fault.
    const std::string inAnySlice =
        llvm::join_items('\0', kind, finding.file, finding.library, finding.rawSymbol, finding.aspect,
                         finding.headline, finding.fix);
    const size_t ofKey = finding.group.empty() || !indexOfKey.contains(key) ? groups.size() : indexOfKey[key];
    const size_t index = indexOfKey.try_emplace(inAnySlice, ofKey).first->second;
    indexOfKey.try_emplace(key, index);
    if (index == groups.size()) groups.emplace_back();
    groups[index].push_back(&finding);
    if (leader == &finding) indexOfCulprit[finding.culprit] = index;
  }
  for (const Finding* finding : consequences) groups[indexOfCulprit[finding->culprit]].push_back(finding);
  return groups;
}

void writeGroup(const std::vector<const Finding*>& group, const Style& style, llvm::raw_ostream& out) {
  const Finding& first = *group.front();
  const StringRef colour = first.severity == Severity::Error     ? "\033[1;31m"
                           : first.severity == Severity::Warning ? "\033[1;33m"
                                                                 : "\033[1;36m";
  out << (style.colour ? colour : "") << severityName(first.severity) << "[" << first.rule->name << "]"
      << (style.colour ? "\033[0;1m" : "") << ": " << printable(titleOf(group, style))
      << (style.colour ? "\033[0m" : "") << "\n";
  for (const Detail& detail : first.details) {
    const bool listsAll = style.verbose && detail.label == "needs" && !first.symbols.empty();
    // These quote the file, and an absolute path in it may be the very fault.
    const bool isQuotation = detail.label == "needs" || detail.label == "rpath";
    const std::string text = listsAll      ? llvm::join(first.symbols, ", ")
                             : isQuotation ? detail.text
                                           : withShortPaths(detail.text, first);
    writeDetail(detail.label, style.verbose ? text : shortened(text), out);
  }
  writeOthers("symbol", "symbols", group, std::mem_fn(&Finding::symbol), out);
  if (first.symbol.empty()) {
    const auto libraryOf = [&](const Finding& other) {
      return other.edge != nullptr || other.rule == &kAbsoluteRpath ? other.library
                                                                    : withShortPaths(other.library, first);
    };
    writeOthers(first.edge != nullptr ? "library" : "like it",
                first.edge != nullptr ? "libraries" : "like it", group, libraryOf, out);
  }
  writeOthers(
      "file with a similar fault", "files with similar faults", group,
      [&](const Finding& other) { return withShortPaths(other.file, first); }, out);
  Strings rules;
  Strings symbols;
  for (const Finding* other : group) {
    if (other->rule == first.rule) continue;
    addOnce(rules, other->rule->name);
    if (!other->symbol.empty()) symbols.push_back(shortened(other->symbol));
  }
  if (!rules.empty())
    writeDetail(
        "also",
        cat("reported as ", llvm::join(rules, " and "),
            symbols.empty() ? "" : cat(" (", abridged(symbols, 1), ")"), ", which the same fix clears"),
        out);
  if (!first.fix.empty()) writeDetail("fix", withShortPaths(first.fix, first), out);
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
