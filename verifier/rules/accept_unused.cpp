#include "rules/accept_unused.h"

#include <llvm/ADT/DenseSet.h>

#include "rules/rules.h"
#include "tree/tree.h"

namespace linkproof {

constexpr Fault kStaleEntry = {kAcceptUnused, Severity::Warning,
                               "no longer has a finding that the settings accept"};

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
    Finding& finding = findings.emplace_back(kStaleEntry, *file, "");
    finding.definedAt = {settingsPath, entry.line};
    finding.aspect = finding.definedAt->display();
    const std::vector<Glob>& subject = entry.symbol.empty() ? entry.library : entry.symbol;
    finding.details = {{"entry", cat(entry.rule->name, subject.empty() ? "" : " ",
                                     subject.empty() ? "" : subject.front().text())}};
    finding.fix = cat("remove the entry at ", finding.aspect);
  }
  return findings;
}

const Rule kAcceptUnused = {
    .name = "accept-unused",
    .severity = "warning",
    .meaning = "A file was checked, and an entry of the settings that names it matched nothing.",
    .example = "A missing symbol was accepted, and has since been defined.",
    .fix = "Remove the entry."};

}  // namespace linkproof
