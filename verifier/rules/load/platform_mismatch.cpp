// An ELF loader maps a library that was built for another C library without a word. dyld passes over
// the wrong platform, so that case is in library_not_found.cpp.
#include "package/label.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kMixedCLibraries = {kPlatformMismatch, Severity::Error, "mixes C libraries in a {} process"};

constexpr Fault kOtherCLibrary = {kPlatformMismatch, Severity::Error, "should run on {} but is built for {}"};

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
        verdict.about(kOtherCLibrary, root, {platformName(stated).str(), platformName(other).str()});
    finding.fix = finding.group =
        cat("build it with a toolchain for ", platformName(stated), ", or also name a ", platformName(other),
            " system that it should run on");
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
      Finding finding =
          verdict.about(kMixedCLibraries, isRoot ? node : process.nodes[node.loadedBy.value_or(0)],
                        {platformName(platform).str()});
      const BuildTarget* owner = verdict.deployment.ownerOf(node.place);
      finding.library = fileName(node.place.path);
      finding.details = {
          {"found", cat(describe(node.place, owner), ", built for ", node.image->systemName())}};
      finding.fix = rebuildAdvice(owner, platformName(platform));
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kPlatformMismatch = {
    .name = "platform-mismatch",
    .severity = "error; warning for a delay-loaded DLL",
    .meaning = "The CPU is right and the system is wrong.",
    .example =
        "An arm64 simulator library is linked for an iPhone, or a glibc library is loaded by a musl program.",
    .fix = "Build the dependency with the same SDK or toolchain as its user.",
    .check = checkPlatforms};

}  // namespace linkproof
