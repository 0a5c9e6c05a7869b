// A stray member of a static archive, and a host that cannot load its module. A library or a link input for
// another CPU is reported where it is met.
#include "rules/link/members.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kStrayMember = {kArchMismatch, Severity::Error,
                                "contains the object file {}, which is built for {}, not {}"};
constexpr Fault kHostOfOtherPlatform = {kPlatformMismatch, Severity::Error,
                                        "cannot be loaded by its host {}, which is built for {}"};
constexpr Fault kHostOfOtherArch = {kArchMismatch, Severity::Error,
                                    "cannot be loaded by its host {}, which is built for {}"};

void checkMembers(const Verdict& verdict, const DeployedFile& entry, StringRef arch, Findings& findings) {
  const BuildTarget* owner = verdict.deployment.ownerOf(entry.place);
  for (const Image* member :
       membersWithout(entry.file->binary, arch, owner != nullptr && owner->isCompiled())) {
    Finding finding =
        about(kStrayMember, entry.place, arch, {std::string(member->member), member->arch.str(), arch.str()});
    finding.library = member->member;
    finding.fix =
        cat("compile ", member->member, " for ", arch,
            "; if an assembler or a custom command makes it, pass the architecture to that command");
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
      const Image* slice = binary.slice(root.image->arch);
      const std::string hostIsFor = slice != nullptr ? slice->systemName().str() : archList(binary.arches());
      const StringRef ownIsFor = slice != nullptr ? root.image->systemName() : root.image->arch;
      Finding finding = verdict.about(slice != nullptr ? kHostOfOtherPlatform : kHostOfOtherArch, root,
                                      {host.display(), hostIsFor});
      finding.library = host.display();
      finding.fix =
          cat("build this file for ", hostIsFor, "; or, if ", ownIsFor, " is right, name a host for ",
              ownIsFor, " (or only its kind, such as python) with --host");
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
    .meaning =
        "A library, an object file or a member of a static library is built for a different CPU architecture "
        "than the file that uses it.",
    .example =
        "An arm64 extension links a dylib that an autotools project built for the x86_64 build machine.",
    .fix =
        "Build the dependency for the same architecture. For an external project, pass it the arguments from "
        "`linkproof_forward_toolchain`.",
    .check = checkMembersAndHosts};

}  // namespace linkproof
