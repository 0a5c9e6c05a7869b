// A module was built against another release of its host than those that it claims.
#include "rules/rules.h"
#include "target/host_api.h"

namespace linkproof {
namespace {

constexpr Fault kHostLacksName = {kHostApiUnavailable, Severity::Error, "will not load in {}"};
constexpr Fault kHostLacksDll = {kHostApiUnavailable, Severity::Error, "loads only in {}"};

const HostKind& hostOf(Runtime runtime) {
  return *llvm::find_if(hostKinds(), [&](const HostKind& kind) { return kind.runtime == runtime; });
}

std::string describeClaim(Runtime runtime, const Claim& claim) {
  const auto [first, last] = claim.releases;
  if (!first) return "the stable ABI";
  return cat(claim.freeThreaded && !claim.stableAbi ? "free-threaded " : "", describeRelease(runtime, first),
             last == first ? ""
             : last        ? cat(" to ", releaseNumber(runtime, last))
                           : " and later",
             claim.stableAbi ? ", by the stable ABI" : "");
}

/// What the tables know of a name, and what follows for its user.
std::pair<std::string, std::string> historyAndFix(const UnboundImport& unbound, const Claim& claim) {
  const auto [runtime, lacks] = std::pair(unbound.release.runtime, unbound.release.number);
  const HostApi api(hostOf(runtime), unbound.user().image->format, claim);
  const std::vector<Version> lacking = api.lacking(unbound.import->name);
  std::vector<Version> having;
  std::set_difference(api.releases().begin(), api.releases().end(), lacking.begin(), lacking.end(),
                      std::back_inserter(having));
  const auto later = llvm::upper_bound(having, lacks);
  const std::string rebuild = claim.stableAbi
                                  ? cat("compile with -DPy_LIMITED_API=0x03",
                                        llvm::utohexstr(lacks.parts[1], false, 2), "0000 and do without it")
                                  : cat("build it against the headers of ", describeRelease(runtime, lacks),
                                        ", and do without it there");
  if (later != having.end()) {
    const std::string release = describeRelease(runtime, *later);
    return {cat(claim.stableAbi ? "the stable ABI has it from " : "it came with ", release),
            cat(rebuild, "; or claim only ", release, " and later")};
  }
  if (!having.empty())
    return {cat("the last to have it is ", describeRelease(runtime, having.back())), rebuild};
  if (claim.stableAbi)
    return {"it is no part of the stable ABI",
            cat(rebuild, "; or build one module for each Python, without abi3")};
  return {cat("no release up to ", describeRelease(runtime, api.releases().back()), " has it",
              claim.freeThreaded ? " without the GIL" : ""),
          rebuild};
}

void checkHostApi(const Verdict& verdict, Findings& findings) {
  for (const UnboundImport& unbound : verdict.imports) {
    if (unbound.status != ImportStatus::HostLacks || unbound.behindMissingLibrary) continue;
    const Runtime runtime = unbound.release.runtime;
    const Claim& claim = unbound.process->target.releases.at(runtime);
    Finding finding = verdict.about(
        kHostLacksName, unbound,
        {claim.stableAbi ? "every Python that it claims" : describeRelease(runtime, unbound.release.number)});
    auto [history, fix] = historyAndFix(unbound, claim);
    finding.details = {
        {"needs", finding.symbol}, {"claims", describeClaim(runtime, claim)}, {"cause", history}};
    finding.fix = std::move(fix);
    finding.group = cat(finding.headline, history);

    findings.push_back(std::move(finding));
  }
  for (const LoadResult& process : verdict.processes) {
    for (const auto& [index, version, library, release] : process.shortfalls) {
      if (!version.empty()) continue;
      const Claim& claim = process.target.releases.at(release.runtime);
      Finding finding = verdict.about(kHostLacksDll, process.nodes[index],
                                      {describeRelease(release.runtime, release.number)});
      finding.library = finding.group = library;
      finding.details = {{"needs", library}, {"claims", describeClaim(release.runtime, claim)}};
      finding.fix = claim.stableAbi
                        ? "define Py_LIMITED_API, and link python3.lib in place of one release's library"
                        : "build it with the Python that it claims";
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kHostApiUnavailable = {
    .name = "host-api-unavailable",
    .severity = "error",
    .meaning =
        "A module imports what its host lacks in a release that it claims, or what Python's stable ABI does "
        "not promise there.",
    .example = "A `cp38-abi3` wheel calls `PyType_GetName`, which came with Python 3.11.",
    .fix =
        "Build against the oldest release that it claims, with `Py_LIMITED_API` set to that for `abi3`; or "
        "claim less.",
    .check = checkHostApi};

}  // namespace linkproof
