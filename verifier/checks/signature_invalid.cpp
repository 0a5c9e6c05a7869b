// Apple silicon runs no unsigned code. An iOS binary is signed when its app is assembled.
#include "checks/checks.h"
#include "image/signature.h"

namespace linkproof {

void checkSignatures(const Unit& unit, Findings& findings) {
  if (unit.build != nullptr && unit.build->signsLater) return;
  std::vector<const Node*> nodes;
  std::vector<const Image*> images;
  for (const auto& [trial, node] : unit.ownImages()) {
    const Image& image = *node->image;
    if (image.format != Format::MachO || !inTable("arm64 arm64e", image.arch)) continue;
    if (!image.macho.signature && !image.runsOn(Platform::MacOs)) continue;
    nodes.push_back(node);
    images.push_back(&image);
  }
  const Strings problems = signatureProblems(images);
  for (const auto& [node, problem] : llvm::zip(nodes, problems)) {
    if (problem.empty()) continue;
    Finding finding = unit.about(Fault::BadSignature, *node);
    finding.details = {{"cause", problem}};
    finding.fix = "sign it after the last step that changes it: codesign --force --sign - FILE";
    finding.group = "signature";
    findings.push_back(std::move(finding));
  }
}

}  // namespace linkproof
