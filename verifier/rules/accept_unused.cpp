#include "rules/accept_unused.h"

#include <llvm/ADT/DenseSet.h>

#include "rules/rules.h"
#include "tree/tree.h"

namespace linkproof {

constexpr Fault kStaleEntry = {kAcceptUnused, Severity::Warning,
                               "no longer has the {} finding that {} accepts"};

Findings staleEntries(const Acceptances& acceptances, const std::string& settingsPath, const Strings& files,
                      const Findings& accepted, bool oneMoment) {
  constexpr const Rule* kOfOtherMoments[] = {&kArchMismatch, &kArchNotPropagated, &kPlatformMismatch,
                                             &kMinOsTooNew, &kFileUnreadable};
  llvm::DenseSet<const Acceptance*> used;
  for (const Finding& finding : accepted) used.insert(finding.acceptedBy.begin(), finding.acceptedBy.end());
  Findings findings;
  for (const Acceptance& entry : acceptances.entries()) {
    // A pattern may be in use for a file that another step checks.
    if (used.contains(&entry) || (oneMoment && (llvm::is_contained(kOfOtherMoments, entry.rule) ||
                                                !llvm::all_of(entry.file, std::mem_fn(&Glob::isPlain)))))
      continue;
    const auto file =
        llvm::find_if(files, [&](const std::string& name) { return acceptances.namesFile(entry, name); });
    if (file == files.end()) continue;
    const SourceLine line = {settingsPath, entry.line};
    Finding& finding =
        findings.emplace_back(kStaleEntry, *file, "", Strings{entry.rule->name.str(), line.display()});
    finding.definedAt = line;
    finding.aspect = line.display();
    const std::vector<Glob>& subject = entry.symbol.empty() ? entry.library : entry.symbol;
    finding.details = {{"entry", cat(entry.rule->name, subject.empty() ? "" : " ",
                                     subject.empty() ? "" : subject.front().text())}};
    finding.fix = cat("remove the [[accept]] entry at ", finding.aspect,
                      ", or it will hide the fault if that comes back");
  }
  return findings;
}

const Rule kAcceptUnused = {.name = "accept-unused",
                            .severity = "warning",
                            .meaning =
                                "An `[[accept]]` entry in the settings file no longer matches any finding. "
                                "If the fault came back, the entry would hide it.",
                            .example = "You accepted an undefined symbol, and have since defined it.",
                            .fix = "Remove the entry from the settings file."};

}  // namespace linkproof
