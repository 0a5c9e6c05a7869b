// A file must have each slice that was asked for.
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kNoSlice = {kArchMissing, Severity::Error, "is built for {}, and has no code for {}"};
constexpr Fault kUnreadBitcode = {kArchMissing, Severity::Unverified,
                                  "contains LTO bitcode, so its architecture could not be checked"};

void checkSlicesOf(const Verdict& verdict, const DeployedFile& entry, Findings& findings) {
  const Binary& binary = entry.file->binary;
  for (const std::string& arch : verdict.deployment.system.arches) {
    if (!fitOf(binary, {.arch = arch}).lacksArch) continue;
    Finding finding = about(kNoSlice, entry.place, arch, {archList(binary.arches()), arch});
    finding.setting = "arch";
    finding.culprit = finding.file;
    const BuildTarget* owner = verdict.deployment.ownerOf(entry.place);
    finding.fix = owner != nullptr
                      ? rebuildAdvice(owner, arch)
                      : cat("build it for ", llvm::join(verdict.deployment.system.arches, " and "));
    finding.group = cat(finding.headline, finding.fix);
    findings.push_back(std::move(finding));
  }
  const auto isUntold = [](const Image& image) {
    return image.kind == ImageKind::Object && image.arch.empty();
  };
  if (!verdict.deployment.system.arches.empty() && llvm::any_of(binary.images, isUntold)) {
    Finding finding = about(kUnreadBitcode, entry.place, "");
    finding.fix = "check the program or shared library that links it, which has machine code";
    finding.group = "bitcode";
    findings.push_back(std::move(finding));
  }
}

void checkSlices(const Verdict& verdict, Findings& findings) {
  for (const DeployedFile& entry : verdict.deployment.files) checkSlicesOf(verdict, entry, findings);
}

}  // namespace

const Rule kArchMissing = {
    .name = "arch-missing",
    .severity = "error",
    .meaning = "A file has no code for a CPU architecture that you asked for.",
    .example = "The project asks for arm64 and x86_64, but a `--target` flag makes one library x86_64 only.",
    .fix =
        "Build the file for every architecture that you ask for. Remove any flag that overrides the "
        "project's architectures.",
    .check = checkSlices};

}  // namespace linkproof
