// A file must have each slice that was asked for.
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kNoSlice = {kArchMissing, Severity::Error, "has no {} slice"};
constexpr Fault kUnreadBitcode = {kArchMissing, Severity::Unverified,
                                  "holds LTO bitcode, whose architecture was not checked"};

void checkSlicesOf(const Verdict& verdict, const DeployedFile& entry, Findings& findings) {
  const Binary& binary = entry.file->binary;
  for (const std::string& arch : verdict.deployment.system.arches) {
    if (!fitOf(binary, {.arch = arch}).lacksArch) continue;
    Finding finding = about(kNoSlice, entry.place, arch, {arch});
    finding.details = {{"found", archList(binary.arches())}};
    const BuildTarget* owner = verdict.deployment.ownerOf(entry.place);
    finding.fix = owner != nullptr ? rebuildAdvice(owner, arch) : cat("build it for ", arch);
    finding.group = cat(arch, finding.details[0].text, finding.fix);
    findings.push_back(std::move(finding));
  }
  const auto isUntold = [](const Image& image) {
    return image.kind == ImageKind::Object && image.arch.empty();
  };
  if (!verdict.deployment.system.arches.empty() && llvm::any_of(binary.images, isUntold)) {
    Finding finding = about(kUnreadBitcode, entry.place, "");
    finding.fix = "check the file that links it";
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
    .meaning = "The file lacks a slice that was asked for.",
    .example =
        "The project asks for arm64 and x86_64, and a `--target` flag leaves one library with x86_64 alone.",
    .fix = "Build it for every architecture, and remove the flag that overrides the project's.",
    .check = checkSlices};

}  // namespace linkproof
