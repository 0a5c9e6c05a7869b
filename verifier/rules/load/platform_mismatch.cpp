// An ELF loader maps a library that was built for another C library without a word. dyld passes over
// the wrong platform, so that case is in library_not_found.cpp.
#include "package/label.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kMixedCLibraries = {kPlatformMismatch, Severity::Error,
                                    "mixes C libraries: {} is built for {}, but the process uses {}"};

constexpr Fault kOtherCLibrary = {kPlatformMismatch, Severity::Error,
                                  "is built for the C library {}, but should run on a system with {}"};

// A package's tag, or a file's label, keeps it from systems that it is not for. So may its neighbours: a
// directory can hold a build for each C library.
void checkStatedLibc(const Verdict& verdict, Findings& findings) {
  const Deployment& deployment = verdict.deployment;
  const Claims& system = deployment.system;
  const bool musl = system.stated.contains(Runtime::Musl);
  const Platform stated = musl ? Platform::Musl : Platform::Glibc;
  const Platform other = musl ? Platform::Glibc : Platform::Musl;
  const auto isForStated = [&](const LoadResult& process) { return process.target.platform == stated; };
  if (musl == system.stated.contains(Runtime::Glibc) || system.platform != Platform::Unknown ||
      system.promised.contains(Runtime::Glibc) ||
      (deployment.together && llvm::any_of(verdict.processes, isForStated)))
    return;
  for (const LoadResult& process : verdict.processes) {
    const Node& root = process.root();
    if (root.image->platform() != other || fitOf(*root.image, {.platform = stated}).otherSystem == nullptr ||
        !nodeLabels(root.place.path).empty())
      continue;
    Finding finding =
        verdict.about(kOtherCLibrary, root, {platformName(other).str(), platformName(stated).str()});
    finding.setting = "runs-on";
    finding.culprit = finding.file;
    finding.fix = finding.group = cat("build it with a toolchain for ", platformName(stated));
    findings.push_back(std::move(finding));
  }
}

void checkPlatforms(const Verdict& verdict, Findings& findings) {
  checkStatedLibc(verdict, findings);
  for (const LoadResult& process : verdict.processes) {
    const Platform platform = process.target.platform;
    if (platform != Platform::Glibc && platform != Platform::Musl) continue;
    for (const Node& node : process.nodes) {
      if (node.host || node.system || fitOf(*node.image, {.platform = platform}).otherSystem == nullptr)
        continue;
      const bool isRoot = &node == &process.root();
      Finding finding = verdict.about(
          kMixedCLibraries, isRoot ? node : process.nodes[node.loadedBy.value_or(0)],
          {fileName(node.place.path).str(), node.image->systemName().str(), platformName(platform).str()});
      const BuildTarget* owner = verdict.deployment.ownerOf(node.place);
      finding.library = fileName(node.place.path);
      finding.culprit = verdict.deployment.placeOf(node).display();
      finding.details = {{"found", describe(verdict.deployment.placeOf(node), owner)}};
      finding.fix = rebuildAdvice(owner, platformName(platform), finding.library);
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kPlatformMismatch = {
    .name = "platform-mismatch",
    .severity = "error; warning for a delay-loaded DLL",
    .meaning = "A file is built for the right CPU, but for a different operating system or C library.",
    .example =
        "An arm64 simulator library is linked for an iPhone, or a glibc library is loaded by a musl program.",
    .fix = "Build the dependency with the same SDK or toolchain as the file that uses it.",
    .check = checkPlatforms};

}  // namespace linkproof
