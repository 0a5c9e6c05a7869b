// What is shipped must not be compiled for the build machine's own processor. No header of the file shows
// that, so only a build can tell.
#include <set>

#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kTunedForBuilder = {kArchMismatch, Severity::Warning,
                                    "was compiled with {}, so it may crash on other CPUs"};

StringRef nativeFlagIn(const Strings& flags) {
  for (const StringRef text : flags) {
    // A generator expression that hangs on an option may be off.
    if (text.contains("$<BOOL:") || text.contains("$<0:")) continue;
    for (const StringRef flag : {"-march=native", "-mcpu=native"}) {
      if (text.contains(flag)) return flag;
    }
  }
  return {};
}

}  // namespace

void checkTuning(const Verdict& verdict, Findings& findings) {
  if (verdict.deployment.build == nullptr || !verdict.deployment.layers.selfContained) return;
  std::set<const BuildTarget*> seen;
  for (const DeployedFile& entry : verdict.deployment.files) {
    const BuildTarget* owner = verdict.deployment.ownerOf(entry.place);
    if (owner == nullptr || !owner->isCompiled()) continue;
    for (const BuildTarget* target : verdict.deployment.build->closureOf(*owner)) {
      StringRef flag = nativeFlagIn(target->flags);
      if (flag.empty() && target != owner) flag = nativeFlagIn(target->usageFlags);
      if (flag.empty() || !seen.insert(target).second) continue;
      Finding finding = about(kTunedForBuilder, entry.place, "", {flag.str()});
      finding.setting = "self-contained";
      finding.target = finding.library = target->name;
      finding.details = {{"found", cat(flag, " in ", describe(*target))}};
      finding.fix = cat("remove ", flag, " from the compile options of ", describe(*target));
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace linkproof
