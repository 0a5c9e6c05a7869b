// A module that is built for one release of Python or Node loads in no other, whatever it imports.
#include "rules/rules.h"
#include "target/host_api.h"
#include "target/hosts.h"
#include "verdict/verdict.h"

namespace linkproof {
namespace {

constexpr Fault kForOtherRelease = {kHostApiUnavailable, Severity::Error,
                                    "is built for {}, and will not load in {}"};

/// The releases that the user has named: one by a host's file, or by a SPEC one and all after it.
std::optional<Claim> namedRelease(const Deployment& deployment, const LoadResult& process,
                                  const HostKind& kind) {
  for (const Node& node : process.nodes) {
    if (deployment.preloaded.files.empty() || !node.host || node.file == nullptr) continue;
    if (std::optional<Claim> claim = claimOfHost(kind, *node.image)) return claim;
  }
  // An installer gives a package that is for one release to no other.
  const auto promised = deployment.system.promised.find(kind.runtime);
  const auto stated = deployment.system.stated.find(kind.runtime);
  if (stated == deployment.system.stated.end() ||
      (promised != deployment.system.promised.end() && promised->second.releases.last &&
       !promised->second.byRange))
    return std::nullopt;
  return Claim{{stated->second.releases.first}};
}

bool serves(const HostKind& kind, const Image& image, StringRef path, const Claim& host) {
  const std::optional<Claim> own = claimOfModule(kind, image, path);
  Span wanted = host.releases;
  wanted.first = {{wanted.first.parts[0], kind.runtime == Runtime::Python ? wanted.first.parts[1] : 0}};
  if (!own) return true;
  // Only a host's own file says whether it has the GIL.
  if (own->stableAbi) return wanted.first >= own->releases.first && (own->freeThreaded || !host.freeThreaded);
  return wanted.contains(own->releases.first) && (!wanted.last || own->freeThreaded == host.freeThreaded);
}

std::string describeBuild(Runtime runtime, const Claim& claim) {
  if (!claim.stableAbi)
    return cat(claim.freeThreaded ? "free-threaded " : "", describeRelease(runtime, claim.releases.first));
  return claim.releases.first ? cat(describeRelease(runtime, claim.releases.first), " and later")
                              : "the stable ABI with the GIL";
}

}  // namespace

void checkHostRelease(const Verdict& verdict, Findings& findings) {
  for (const LoadResult& process : verdict.processes) {
    const Node& root = process.root();
    if (root.image->kind == ImageKind::Executable || isForOtherImplementation(root.place.path)) continue;
    for (const HostKind* kind : {hostKindNamed("python"), hostKindNamed("node")}) {
      const std::optional<Claim> own = claimOfModule(*kind, *root.image, root.place.path);
      const std::optional<Claim> host = own ? namedRelease(verdict.deployment, process, *kind) : std::nullopt;
      if (!host || serves(*kind, *root.image, root.place.path, *host)) continue;
      // The input may hold one build of the module for each release.
      if (llvm::any_of(verdict.processes, [&](const LoadResult& other) {
            return fileStem(other.root().place.path) == fileStem(root.place.path) &&
                   serves(*kind, *other.root().image, other.root().place.path, *host);
          }))
        continue;
      const std::string wanted = describeBuild(kind->runtime, *host);
      Finding finding = verdict.about(kForOtherRelease, root, {describeBuild(kind->runtime, *own), wanted});
      finding.aspect = "release";
      if (verdict.deployment.system.stated.contains(kind->runtime)) finding.setting = "runs-on";
      finding.fix = finding.group =
          cat("compile it with the headers of ", wanted,
              own->stableAbi ? ", and give its file name a suffix that this Python looks for" : "");
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace linkproof
