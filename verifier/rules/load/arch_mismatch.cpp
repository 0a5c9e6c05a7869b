// A stray member of a static archive, and a host that cannot load its module. A library or a link input for
// another CPU is reported where it is met.
#include "rules/link/members.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kStrayMember = {kArchMismatch, Severity::Error, "has a member for another architecture"};
constexpr Fault kHostOfOtherPlatform = {kPlatformMismatch, Severity::Error, "cannot be loaded by its host"};
constexpr Fault kHostOfOtherArch = {kArchMismatch, Severity::Error, "cannot be loaded by its host"};

void checkMembers(const Verdict& verdict, const DeployedFile& entry, StringRef arch, Findings& findings) {
  const BuildTarget* owner = verdict.deployment.ownerOf(entry.place);
  for (const Image* member :
       membersWithout(entry.file->binary, arch, owner != nullptr && owner->isCompiled())) {
    Finding finding = about(kStrayMember, entry.place, arch);
    finding.library = member->member;
    finding.details = {{"found", cat(member->member, " is ", member->arch)}};
    finding.fix = cat("build that member for ", arch,
                      "; an assembler or a custom command may not be given the architecture");
    finding.group = cat(finding.file, arch);
    findings.push_back(std::move(finding));
  }
}

/// With nothing asked for, a plain archive should agree with its build, or else with most of its members.
Strings usualArch(const Verdict& verdict, const Binary& archive) {
  Strings arches = archive.arches();
  if (arches.size() < 2) return {};
  if (verdict.deployment.system.usualArches.size() == 1 &&
      llvm::is_contained(arches, verdict.deployment.system.usualArches.front()))
    return verdict.deployment.system.usualArches;
  if (!archive.slices.empty()) return {};
  const auto members = [&](const std::string& arch) {
    return llvm::count_if(archive.images, [&](const Image& image) { return image.arch == arch; });
  };
  return {*llvm::max_element(
      arches, [&](const auto& left, const auto& right) { return members(left) < members(right); })};
}

void checkHosts(const Verdict& verdict, Findings& findings) {
  for (const LoadResult& process : verdict.processes) {
    const Node& root = process.root();
    for (const Place& host : process.hostsWithoutSlice) {
      const Binary& binary = verdict.store().open(host).binary;
      // A universal module may be meant for a host of each architecture.
      if (llvm::any_of(root.file->binary.images, [&](const Image& image) {
            const Fit fit = fitOf(binary, {.format = image.format, .arch = image.arch});
            return fit.image != nullptr && fit.otherSystem == nullptr;
          })) {
        continue;
      }
      Finding finding = verdict.about(
          binary.slice(root.image->arch) != nullptr ? kHostOfOtherPlatform : kHostOfOtherArch, root);
      finding.library = host.display();
      finding.details = {{"found", cat(host.display(), " is ", archList(binary.arches()))}};
      finding.fix = "name a host that is built for the target, or name its kind, such as python";
      findings.push_back(std::move(finding));
    }
  }
}

void checkMembersAndHosts(const Verdict& verdict, Findings& findings) {
  for (const DeployedFile& entry : verdict.deployment.files) {
    const Binary& binary = entry.file->binary;
    if (!binary.archive) continue;
    for (const std::string& arch : verdict.deployment.system.arches.empty()
                                       ? usualArch(verdict, binary)
                                       : verdict.deployment.system.arches) {
      if (!fitOf(binary, {.arch = arch}).lacksArch) checkMembers(verdict, entry, arch, findings);
    }
  }
  checkHosts(verdict, findings);
}

}  // namespace

const Rule kArchMismatch = {
    .name = "arch-mismatch",
    .severity = "error; warning for a delay-loaded DLL; warning for -march=native in a self-contained target",
    .meaning = "A library, link input or archive member lacks the slice that its user needs.",
    .example =
        "An arm64 extension links a dylib that an autotools project built for the x86_64 build machine.",
    .fix =
        "Build the dependency for that architecture. `linkproof_forward_toolchain` gives an external project "
        "what it needs.",
    .check = checkMembersAndHosts};

}  // namespace linkproof
