#include "rules/load/symbol_unresolved.h"

#include <map>

namespace linkproof {
namespace {

constexpr Fault kSymbolMissing = {kSymbolUnresolved, Severity::Error, "will not load"};
constexpr Fault kDelayedSymbolMissing = {kSymbolUnresolved, Severity::Warning,
                                         "will fail at a call into a delay-loaded DLL"};
constexpr Fault kSymbolsUnseen = {kSymbolUnresolved, Severity::Unverified,
                                  "has {} that could not be checked"};
constexpr Fault kLeftToProgram = {kUnderlinked, Severity::Warning, "leaves {} to the program that loads it"};

constexpr StringRef kMoveSystemRunPath = "remove the run path /usr/lib, or put it after the others";

Finding missingSymbol(const Verdict& verdict, const UnboundImport& unbound) {
  const Edge* edge = namedEdge(unbound.user(), *unbound.import);
  Finding finding =
      verdict.about(edge != nullptr && edge->delayed ? kDelayedSymbolMissing : kSymbolMissing, unbound);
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
    finding.fix =
        cat("load the ", fileName(finding.library), " that it was linked against, or link it again");
  } else {
    finding.fix = "if the program that loads this file provides it, name that with --host";
  }
  if (sanitizedProgram().isMarkedBy(unbound.user().image->format, unbound.import->name))
    finding.fix =
        "build it without -fsanitize; if the sanitizer's runtime will be preloaded, name that library with "
        "--host";
  return finding;
}

/// The unseen thing that may supply an import, and what would settle it.
std::pair<std::string, StringRef> doubtAbout(const UnboundImport& unbound) {
  constexpr StringRef kGiveSysroot = "give the target system's root or SDK with --sysroot";
  switch (unbound.status) {
    case ImportStatus::LeftToProgram:
      return {"", "link the libraries that define them, or name the program that loads it with --host"};
    case ImportStatus::InUnseenHost:
      return {"its host, whose file was not given", "name the executable with --host"};
    case ImportStatus::InFramework:
      return {"a framework, perhaps, that it does not link and the process has loaded",
              "link the frameworks that define them, with -framework"};
    case ImportStatus::InPartialLayer:
      return {cat("perhaps ", unbound.library), "name that package with --host"};
    case ImportStatus::InLaterRelease:
      return {cat(unbound.library, ", in a release that the built-in tables do not know"), kGiveSysroot};
    default:
      if (const std::optional<Place>& hidden = unbound.suppliers.front()->hidden)
        return {cat("perhaps ", unbound.library, ", which is loaded in place of ", hidden->display()),
                kMoveSystemRunPath};
      const bool isMissing = unbound.process->statusOf(*unbound.suppliers.front()) == LibraryStatus::Missing;
      return {cat("perhaps ", unbound.library, ", which was not found"),
              isMissing ? "give that library's directory with --library-path, or name its symbols with "
                          "--allow-undefined"
                        : kGiveSysroot};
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
    finding.headline.replace(finding.headline.find("{}"), 2,
                             counted(finding.symbols.size(), source.empty() ? "symbol" : "import"));
    finding.symbol = finding.rawSymbol = "";
    llvm::sort(finding.symbols);
    finding.details = {{"needs", abridged(finding.symbols, kNamesShown)}};
    if (!source.empty()) finding.details.push_back({"from", source});
    finding.fix = finding.group = fix;
    findings.push_back(std::move(finding));
  }
}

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
    .meaning = "A plugin leaves symbols to the program that loads it, and that program was not given.",
    .example = "A plugin in a directory calls back into a program that is not there.",
    .fix = "Link the libraries that it uses, or name its host with `--host`."};

}  // namespace linkproof
