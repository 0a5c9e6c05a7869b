// Apple silicon runs no unsigned code. An iOS binary is signed when its app is assembled.
#include "image/signature.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kBadSignature = {kSignatureInvalid, Severity::Error,
                                 "will be killed when it is loaded on Apple silicon: {}"};

void checkSignatures(const Verdict& verdict, Findings& findings) {
  if (verdict.deployment.build != nullptr && verdict.deployment.build->signsLater) return;
  std::vector<const Node*> nodes;
  std::vector<const Image*> images;
  for (const auto& [process, node] : verdict.ownImages) {
    const Image& image = *node->image;
    if (image.format != Format::MachO || !inTable("arm64 arm64e", image.arch)) continue;
    if (!image.macho.signature && !image.runsOn(Platform::MacOs)) continue;
    nodes.push_back(node);
    images.push_back(&image);
  }
  const Strings problems = signatureProblems(images);
  for (const auto& [node, problem] : llvm::zip(nodes, problems)) {
    if (problem.empty()) continue;
    Finding finding = verdict.about(kBadSignature, *node, {problem});
    finding.fix = cat("sign it after the last step that changes it: codesign --force --sign - ",
                      fileName(verdict.deployment.placeOf(*node).path));
    finding.group = "signature";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

const Rule kSignatureInvalid = {
    .name = "signature-invalid",
    .severity = "error",
    .meaning =
        "An arm64 Mach-O file has no code signature, or was changed after it was signed. Apple silicon does "
        "not run such code.",
    .example = "An installer rewrites a path inside a dylib, and does not sign it again.",
    .fix = "Run `codesign --force --sign -` on it after the last change.",
    .check = checkSignatures};

}  // namespace linkproof
