// An app that does not extract its libraries has them mapped straight from the zip file.
#include "package/android.h"
#include "rules/rules.h"

namespace linkproof {

constexpr Fault kMisplacedInApk = {kSegmentMisaligned, Severity::Error,
                                   "cannot be mapped from its package, which does not extract it"};

void checkPlacesInApk(const Verdict& verdict, Findings& findings) {
  const auto* apk = dynamic_cast<const AndroidPackage*>(verdict.deployment.package);
  if (apk == nullptr || !apk->isInstalled || apk->manifest.extractsLibraries) return;
  for (const Member& member : apk->contents.members) {
    const std::optional<Label> label = apk->labelOf(member.name);
    if (!label || !member.name.ends_with(".so")) continue;
    const uint64_t page = inTable("arm64 x86_64", label->arches.front()) ? 16384 : 4096;
    if (member.storedAt && *member.storedAt % page == 0) continue;
    Finding& finding =
        findings.emplace_back(kMisplacedInApk, cat(verdict.deployment.package->path, "!", member.name), "");
    finding.details = {
        {"found", member.storedAt ? cat("it starts at ", *member.storedAt, ", which is no multiple of ", page)
                                  : "it is compressed"}};
    finding.fix = finding.group =
        "store it uncompressed and run zipalign -P 16, or set android:extractNativeLibs=\"true\"";
  }
}

}  // namespace linkproof
