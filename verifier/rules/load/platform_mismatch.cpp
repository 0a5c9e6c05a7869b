// An ELF loader maps a library that was built for another C library without a word. dyld passes over
// the wrong platform, so that case is in library_not_found.cpp.
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kMixedCLibraries = {kPlatformMismatch, Severity::Error, "mixes C libraries in a {} process"};

void checkPlatforms(const Verdict& verdict, Findings& findings) {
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
