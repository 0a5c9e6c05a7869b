// arch-missing for a file that lacks a slice that was asked for; arch-mismatch for a stray member of
// a static archive, and for a host that cannot load its module.
#include "checks/checks.h"
#include "checks/members.h"
#include "checks/phrases.h"

namespace linkproof {
namespace {

void checkMembers(const Unit& unit, const UnitFile& entry, StringRef arch, Findings& findings) {
  const BuildTarget* owner = unit.ownerOf(entry.place);
  for (const Image* member :
       membersWithout(entry.file->binary, arch, owner != nullptr && owner->isCompiled())) {
    Finding finding = unit.about(Fault::StrayMember, entry.place, arch);
    finding.library = member->member;
    finding.details = {{"found", cat(member->member, " is ", member->arch)}};
    finding.fix = cat("build that member for ", arch,
                      "; an assembler or a custom command may not be given the architecture");
    finding.group = cat(finding.file, arch);
    findings.push_back(std::move(finding));
  }
}

/// With nothing asked for, a plain archive should agree with its build, or else with most of its members.
Strings usualArch(const Unit& unit, const Binary& archive) {
  Strings arches = archive.arches();
  if (arches.size() < 2) return {};
  if (unit.usualArches.size() == 1 && llvm::is_contained(arches, unit.usualArches.front()))
    return unit.usualArches;
  if (!archive.slices.empty()) return {};
  const auto members = [&](const std::string& arch) {
    return llvm::count_if(archive.images, [&](const Image& image) { return image.arch == arch; });
  };
  return {*llvm::max_element(
      arches, [&](const auto& left, const auto& right) { return members(left) < members(right); })};
}

void checkFile(const Unit& unit, const UnitFile& entry, Findings& findings) {
  const Binary& binary = entry.file->binary;
  for (const std::string& arch :
       unit.claims.arches.empty() && binary.archive ? usualArch(unit, binary) : unit.claims.arches) {
    if (fitOf(binary, {.arch = arch}).lacksArch) {
      Finding finding = unit.about(Fault::NoSlice, entry.place, arch, {arch});
      finding.details = {{"found", archList(binary.arches())}};
      const BuildTarget* owner = unit.ownerOf(entry.place);
      finding.fix = owner != nullptr ? rebuildAdvice(owner, arch) : cat("build it for ", arch);
      finding.group = cat(arch, finding.details[0].text, finding.fix);
      findings.push_back(std::move(finding));
    } else if (binary.archive) {
      checkMembers(unit, entry, arch, findings);
    }
  }
  const auto isUntold = [](const Image& image) {
    return image.kind == ImageKind::Object && image.arch.empty();
  };
  if (!unit.claims.arches.empty() && llvm::any_of(binary.images, isUntold)) {
    Finding finding = unit.about(Fault::UnreadBitcode, entry.place, "");
    finding.fix = "check the file that links it";
    finding.group = "bitcode";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

void checkArchitectures(const Unit& unit, Findings& findings) {
  for (const UnitFile& entry : unit.files) checkFile(unit, entry, findings);
  for (const Trial& trial : unit.trials) {
    const Node& root = trial.root();
    for (const Place& host : trial.hostsWithoutSlice) {
      const Binary& binary = unit.store().open(host).binary;
      // A universal module may be meant for a host of each architecture.
      if (llvm::any_of(root.file->binary.images, [&](const Image& image) {
            const Fit fit = fitOf(binary, {.format = image.format, .arch = image.arch});
            return fit.image != nullptr && fit.otherSystem == nullptr;
          })) {
        continue;
      }
      Finding finding = unit.about(
          binary.slice(root.image->arch) != nullptr ? Fault::HostOfOtherPlatform : Fault::HostOfOtherArch,
          root);
      finding.library = host.display();
      finding.details = {{"found", cat(host.display(), " is ", archList(binary.arches()))}};
      finding.fix = "name a host that is built for the target, or name its kind, such as python";
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace linkproof
