#include "rules/load/symbol_unresolved.h"

#include <map>

namespace linkproof {
namespace {

constexpr Fault kSymbolMissing = {kSymbolUnresolved, Severity::Error, "will not load: undefined symbol {}"};
constexpr Fault kDelayedSymbolMissing = {
    kSymbolUnresolved, Severity::Warning,
    "will fail when it calls {}, which its delay-loaded DLL does not export"};
constexpr Fault kSymbolsUnseen = {kSymbolUnresolved, Severity::Unverified,
                                  "uses {}, which could not be checked"};
constexpr Fault kLeftToProgram = {
    kUnderlinked, Severity::Warning,
    "uses {}, which none of its libraries defines, so it loads only in a program that does"};

constexpr StringRef kMoveSystemRunPath = "remove the run path /usr/lib, or put it after the other run paths";

Finding missingSymbol(const Verdict& verdict, const UnboundImport& unbound) {
  const Edge* edge = namedEdge(unbound.user(), *unbound.import);
  Finding finding =
      verdict.about(edge != nullptr && edge->delayed ? kDelayedSymbolMissing : kSymbolMissing, unbound);
  finding.headline.replace(finding.headline.find("{}"), 2, finding.symbol);
  finding.details = {{"needs", cat(finding.symbol, finding.aspect.empty() ? "" : "@", finding.aspect)}};
  if (unbound.status == ImportStatus::NotWeak) {
    finding.details.push_back(
        {"in", cat(finding.library, ", which exports it but has no weak definitions, so dyld skips it")});
    finding.fix = cat("link this file again against ", fileName(finding.library),
                      " as it is now; the symbol was a weak definition when it was linked");
  } else if (edge != nullptr && edge->hidden) {
    finding.details.push_back({"in", cat(finding.library, ", which does not export it")});
    finding.details.push_back(
        {"found", cat(edge->hidden->display(), ", which comes later on the run paths")});
    finding.fix = kMoveSystemRunPath;
  } else if (!finding.library.empty()) {
    finding.details.push_back({"in", cat(finding.library, ", which does not export it")});
    finding.fix = cat("use the version of ", fileName(finding.library),
                      " that this file was linked against, or link this file again");
  } else {
    finding.fix = unbound.process->executable() != nullptr || unbound.process->host.isKnown()
                      ? "link the library or source file that defines it"
                      : "link the library or source file that defines it; if the program that loads this "
                        "file defines it, name that program with --host";
  }
  if (sanitizedProgram().isMarkedBy(unbound.user().image->format, unbound.import->name))
    finding.fix =
        "build it without -fsanitize; if the sanitizer's runtime will be preloaded, name that library with "
        "--host";
  return finding;
}

/// The unseen thing that may supply an import, and what would settle it.
std::pair<std::string, StringRef> doubtAbout(const UnboundImport& unbound) {
  constexpr StringRef kGiveSysroot =
      "to check this, give the root directory or SDK of the target system with --sysroot";
  switch (unbound.status) {
    case ImportStatus::LeftToProgram:
      return {"",
              "link the library that has the definition; or, if this file is a plugin, name the program that "
              "loads it with --host"};
    case ImportStatus::InUnseenHost:
      return {"the program that loads this file, which was not given",
              "to check this, give the path of that program with --host"};
    case ImportStatus::InFramework:
      return {"a framework that this file does not link, but that the process has loaded",
              "link the framework that has the definition, with -framework"};
    case ImportStatus::InPartialLayer:
      return {unbound.library, "to check this, give the path of that package with --host"};
    case ImportStatus::InLaterRelease:
      return {cat(unbound.library, ", in a version that LinkProof has no list of symbols for"), kGiveSysroot};
    default:
      if (const std::optional<Place>& hidden = unbound.suppliers.front()->hidden)
        return {cat(unbound.library, ", which is loaded in place of ", hidden->display()),
                kMoveSystemRunPath};
      const bool isMissing = unbound.process->statusOf(*unbound.suppliers.front()) == LibraryStatus::Missing;
      return {
          cat(unbound.library, ", which is not available here"),
          isMissing ? "to check this, give the directory of that library with --library-path" : kGiveSysroot};
  }
}

void checkSymbols(const Verdict& verdict, Findings& findings) {
  for (const UnboundImport& unbound : verdict.imports) {
    if (std::optional<Finding> finding = unresolvedSymbol(verdict, unbound))
      findings.push_back(std::move(*finding));
  }
}

}  // namespace

std::optional<Finding> unresolvedSymbol(const Verdict& verdict, const UnboundImport& unbound) {
  if (unbound.behindMissingLibrary) return std::nullopt;
  if (unbound.status == ImportStatus::NotExported || unbound.status == ImportStatus::NotWeak ||
      unbound.status == ImportStatus::Incurable)
    return missingSymbol(verdict, unbound);
  if (fateOf(unbound.status) != Fate::Unverified) return std::nullopt;
  Finding finding =
      verdict.about(unbound.status == ImportStatus::LeftToProgram ? kLeftToProgram : kSymbolsUnseen, unbound);
  finding.aspect.clear();
  return finding;
}

void joinDoubtfulSymbols(const Verdict& verdict, Findings& findings) {
  constexpr size_t kNamesShown = 6;
  std::map<std::tuple<std::string, std::string, ImportStatus, std::string, bool>, Finding> joined;
  llvm::erase_if(findings, [&](const Finding& one) {
    const ImportStatus status =
        one.imports.empty() ? ImportStatus::Bound : verdict.imports[one.imports.front()].status;
    if (fateOf(status) != Fate::Unverified) return false;
    const auto [all, isNew] =
        joined.try_emplace({one.file, one.arch, status, one.library, one.acceptedBy.empty()}, one);
    all->second.symbols.push_back(one.symbol);
    if (!isNew) all->second.imports.push_back(one.imports.front());
    for (const Acceptance* entry : one.acceptedBy) addOnce(all->second.acceptedBy, entry);
    return true;
  });
  for (auto& [key, finding] : joined) {
    const auto [source, fix] = doubtAbout(verdict.imports[finding.imports.front()]);
    finding.symbol = finding.rawSymbol = "";
    llvm::sort(finding.symbols);
    const size_t more = finding.symbols.size() - 1;
    finding.headline.replace(
        finding.headline.find("{}"), 2,
        cat(finding.symbols.front(), more == 0 ? "" : cat(" and ", counted(more, "more symbol"))));
    finding.details = {{"needs", abridged(finding.symbols, kNamesShown)}};
    if (!source.empty()) finding.details.push_back({"from", cat("perhaps ", source)});
    if (std::get<ImportStatus>(key) == ImportStatus::InAbsentLibrary)
      finding.culprit = cat("the absence of ", finding.library);
    finding.fix = finding.group = fix;
    findings.push_back(std::move(finding));
  }
}

const Rule kSymbolUnresolved = {
    .name = "symbol-unresolved",
    .severity = "error; warning for a delay-loaded DLL",
    .meaning =
        "A file uses a function or variable that nothing defines: no input of its link, or no library that "
        "is loaded with it.",
    .example =
        "A module linked with `-undefined dynamic_lookup` uses a function that no source file defines.",
    .fix =
        "Link the library or source file that defines the symbol; the finding's cause says which, if that is "
        "known. If the program that loads the file defines the symbol, name that program with `--host`.",
    .check = checkSymbols};

const Rule kUnderlinked = {
    .name = "underlinked",
    .severity = "warning",
    .meaning =
        "A shared library uses symbols that none of its own libraries defines. It loads only in a program "
        "that defines them, and LinkProof was not told which program that is.",
    .example = "A plugin calls a function of its host program, and only the plugin's directory is checked.",
    .fix =
        "Link the libraries that define the symbols. If the file is a plugin, name the program that loads it "
        "with `--host`."};

}  // namespace linkproof
