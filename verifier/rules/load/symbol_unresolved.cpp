// Turns the fates of imports into findings: one for each that is missing, and for those that could not be
// told, one for each file and reason.
#include <map>

#include "image/demangle.h"
#include "plan/settle.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kHostUnknown = {kUnderlinked, Severity::Warning, "leaves {} to a host that is not known"};
constexpr Fault kSymbolsUnseen = {kSymbolUnresolved, Severity::Unverified,
                                  "has {} that could not be checked"};

constexpr size_t kNamesShown = 6;

Finding unresolved(const Unit& unit, const OpenImport& open) {
  Finding finding = missingSymbol(unit, open);
  finding.details = {{"needs", cat(finding.symbol, finding.aspect.empty() ? "" : "@", finding.aspect)}};
  if (!finding.library.empty()) {
    finding.details.push_back({"in", cat(finding.library, ", which does not export it")});
    finding.fix =
        cat("load the ", fileName(finding.library), " that it was linked against, or link it again");
  } else {
    finding.fix =
        "define it, or link the library that does; if the program that loads this file provides it, name "
        "that as its host";
  }
  return finding;
}

StringRef whyUntold(Reason reason) {
  if (reason == Reason::LibraryIgnored) return ", perhaps, whose absence is ignored";
  return reason == Reason::PastTables ? ", in a release that the built-in tables do not know"
                                      : ", which is not at hand";
}

StringRef whatWouldSettle(Reason reason) {
  switch (reason) {
    case Reason::HostUnknown:
      return "link the libraries that define them, or name the program that loads it with --host";
    case Reason::HostUnseen:
      return "name the executable with --host";
    case Reason::FrameworkUnseen:
      return "link the frameworks that define them, with -framework";
    case Reason::LibraryIgnored:
      return "give that library's directory with --library-path, or name its symbols with --allow-undefined";
    default:
      return "give the target's root or SDK with --sysroot";
  }
}

/// For the imports of one image that share a ruling.
Finding untold(const Unit& unit, const std::vector<const OpenImport*>& batch) {
  const Node& user = batch.front()->user();
  const Reason reason = batch.front()->ruling.reason;
  const std::string& library = batch.front()->ruling.library;
  Finding finding = reason == Reason::HostUnknown
                        ? unit.about(kHostUnknown, user, {counted(batch.size(), "symbol")})
                        : unit.about(kSymbolsUnseen, user, {counted(batch.size(), "import")});
  finding.library = library;
  for (const OpenImport* open : batch) {
    finding.symbols.push_back(sourceName(user.image->format, rawNameOf(*open->import)));
    for (const Acceptance* entry : open->acceptedBy) addOnce(finding.acceptedBy, entry);
    if (reason == Reason::HostUnknown)
      finding.leftToHost.push_back(static_cast<size_t>(open - unit.openImports.data()));
  }
  llvm::sort(finding.symbols);
  finding.details = {{"needs", abridged(finding.symbols, kNamesShown)}};
  if (reason == Reason::FrameworkUnseen) {
    finding.details.push_back(
        {"from", "a framework, perhaps, that it does not link and the process has loaded"});
  } else if (reason != Reason::HostUnknown) {
    finding.details.push_back({"from", cat(library.empty() ? "its host" : library, whyUntold(reason))});
  }
  finding.fix = finding.group = whatWouldSettle(reason);
  return finding;
}

void checkSymbols(const Unit& unit, Findings& findings) {
  std::map<std::tuple<decltype(unit.keyOf({})), Reason, StringRef, bool>, std::vector<const OpenImport*>>
      batches;
  for (const auto& [index, open] : llvm::enumerate(unit.openImports)) {
    const Reason reason = open.ruling.reason;
    if (reason >= Reason::NotExported) {
      findings.push_back(unresolved(unit, open));
      findings.back().import = index;
    } else if (fateOf(reason) == Fate::Unverified) {
      batches[{unit.keyOf(open.user()), reason, open.ruling.library, open.acceptedBy.empty()}].push_back(
          &open);
    }
  }
  for (const auto& [key, batch] : batches) findings.push_back(untold(unit, batch));
}

}  // namespace

const Rule kSymbolUnresolved = {
    .name = "symbol-unresolved",
    .severity = "error; warning for a delay-loaded DLL",
    .meaning = "Nothing that is loaded exports a symbol that is imported.",
    .example =
        "A module linked with `-undefined dynamic_lookup` uses a function that no source file defines.",
    .fix =
        "Follow the finding's cause. If the program that loads the file provides the symbol, name it with "
        "`--host`.",
    .check = checkSymbols};

const Rule kUnderlinked = {
    .name = "underlinked",
    .severity = "warning",
    .meaning = "A library that nothing at hand loads leaves symbols to a host that is not known.",
    .example = "A plugin in a directory calls back into a program that is not there.",
    .fix = "Link the libraries that it uses, or name its host with `--host`."};

}  // namespace linkproof
