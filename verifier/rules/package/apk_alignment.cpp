// An app that does not extract its libraries has them mapped straight from the zip file.
#include "package/android.h"
#include "rules/rules.h"

namespace linkproof {

constexpr Fault kMisplacedInApk = {kSegmentMisaligned, Severity::Error,
                                   "will not load: Android loads it straight from the APK, where it is {}"};

void checkPlacesInApk(const Verdict& verdict, Findings& findings) {
  const auto* apk = dynamic_cast<const AndroidPackage*>(verdict.deployment.package);
  if (apk == nullptr || !apk->isInstalled || apk->manifest.extractsLibraries) return;
  for (const Member& member : apk->contents.members) {
    const std::optional<Label> label = apk->labelOf(member.name);
    if (!label || !member.name.ends_with(".so")) continue;
    const uint64_t page = inTable("arm64 x86_64", label->arches.front()) ? 16384 : 4096;
    if (member.storedAt && *member.storedAt % page == 0) continue;
    Finding& finding = findings.emplace_back(
        kMisplacedInApk, cat(verdict.deployment.package->path, "!", member.name), "",
        Strings{member.storedAt ? cat("not aligned to ", page / 1024, " KB") : "compressed"});
    finding.fix = finding.group =
        "store it uncompressed and run zipalign -P 16 on the APK, or set android:extractNativeLibs=\"true\" "
        "in AndroidManifest.xml";
  }
}

}  // namespace linkproof
