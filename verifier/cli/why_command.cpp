// `linkproof why`: which files need one symbol, and which define it.
#include <llvm/Support/Format.h>

#include "cli/commands.h"
#include "explain/why.h"
#include "report/names.h"
#include "run/findings.h"

namespace linkproof {
namespace {

void writeSightings(const std::vector<Sighting>& sightings, StringRef label, bool verbose,
                    llvm::raw_ostream& out) {
  constexpr size_t kShown = 10;
  size_t count = 0;
  for (const Sighting& sighting : sightings) {
    if (sighting.label != label || (++count > kShown && !verbose)) continue;
    out << "  " << llvm::left_justify(label, 6) << " "
        << printable(cat(sighting.file, ": ", verbose ? sighting.symbol : shortened(sighting.symbol)))
        << "\n";
    if (label == "hides") out.indent(9) << "this file defines the symbol, but does not export it\n";
    if (!sighting.note.empty()) out.indent(9) << printable(sighting.note) << "\n";
  }
  if (count > kShown && !verbose)
    out.indent(9) << "and " << count - kShown << " more; --verbose lists them all\n";
  if (count == 0 && (label == "needs" || label == "has"))
    out << "  " << llvm::left_justify(label, 6) << " none of these files "
        << (label == "has" ? "exports" : "needs") << " the symbol\n";
}

}  // namespace

int runWhy(Session& session) {
  const Options& options = session.options;
  if (options.format != "text")
    return complain(cat("--format: `linkproof why` cannot write ", options.format, "; it writes only text"));
  const Query query(options.symbol);
  if (query.name().base.empty())
    return complain(cat("'", options.symbol,
                        "' is not a symbol name; paste the name as the linker or loader printed it"));
  Progress progress;
  const bool allOpened = openAndLoad(session, progress);
  if (!allOpened && session.verdicts.empty()) return kBadInput;

  progress.show("searching");
  std::vector<Sighting> sightings;
  Report report;
  for (Verdict& verdict : session.verdicts) {
    llvm::move(findSightings(query, verdict), std::back_inserter(sightings));
    for (Finding& finding : findingsOf(verdict, session.policy)) {
      const Format format = finding.rawSymbol == cat("_", finding.symbol) ? Format::MachO : Format::Elf;
      if (!finding.rawSymbol.empty() && query.matches(parseSymbol(format, finding.rawSymbol)))
        report.findings.push_back(std::move(finding));
    }
  }
  progress.stop();
  session.policy.sort(report.findings);

  std::string text;
  llvm::raw_string_ostream out(text);
  out << "symbol " << printable(query.name().text) << "\n";
  for (const StringRef label : {"needs", "has", "hides", "near"})
    writeSightings(sightings, label, options.verbose, out);
  writeText(report, {.verbose = options.verbose}, out);
  if (deliver(text, options.output) != kPassed || !allOpened) return kBadInput;
  return session.policy.fails(report.findings) ? kFindings : kPassed;
}

}  // namespace linkproof
