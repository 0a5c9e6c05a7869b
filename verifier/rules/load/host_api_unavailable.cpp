// A module was built against another release of its host than those that it should run in.
#include "image/demangle.h"
#include "rules/load/min_os_too_new.h"
#include "rules/phrases.h"
#include "rules/rules.h"
#include "target/host_api.h"

namespace linkproof {
namespace {

constexpr Fault kHostLacksName = {kHostApiUnavailable, Severity::Error,
                                  "will not load in {}: it uses {}, which {}"};
constexpr Fault kHostLacksDll = {kHostApiUnavailable, Severity::Error, "links {}, so it loads only in {}"};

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
             claim.stableAbi ? ", through the stable ABI (abi3)" : "");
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
  const std::string stop = cat("stop using ", sourceName(unbound.user().image->format, unbound.import->name));
  const std::string rebuild =
      claim.stableAbi && !claim.releases.first ? cat(stop, ", and define Py_LIMITED_API when you compile")
      : claim.stableAbi                        ? cat(stop, ", and compile with -DPy_LIMITED_API=0x03",
                                                     llvm::utohexstr(lacks.parts[1], false, 2), "0000")
                        : cat(stop, ", and compile with the headers of ", describeRelease(runtime, lacks));
  if (later != having.end()) {
    const std::string release = describeRelease(runtime, *later);
    return {cat(claim.stableAbi ? "is in the stable ABI only from " : "was added in ", release),
            cat(rebuild, "; or ", kRaiseMinimum, " to ", release)};
  }
  if (!having.empty()) return {cat("was removed after ", describeRelease(runtime, having.back())), rebuild};
  if (claim.stableAbi)
    return {"is not part of the stable ABI",
            cat(rebuild, "; or build one module for each Python version, without abi3")};
  return {cat("no version up to ", describeRelease(runtime, api.releases().back()), " exports",
              claim.freeThreaded ? " in its free-threaded build" : ""),
          rebuild};
}

void addClaim(const Deployment& deployment, Runtime runtime, const Claim& claim, Finding& finding) {
  finding.details.push_back({"for", describeClaim(runtime, claim)});
  const bool byName = claim.releases.last && !deployment.system.promised.contains(runtime);
  if (!byName && nameMinimumVersion(deployment, runtime, claim.releases.first, finding)) return;
  finding.details.push_back({"asked", deployment.build != nullptr
                                          ? "by the module's name, or the headers that CMake found"
                                          : "by the module's file name or entry point"});
}

void checkHostApi(const Verdict& verdict, Findings& findings) {
  for (const UnboundImport& unbound : verdict.imports) {
    if (unbound.status != ImportStatus::HostLacks || unbound.behindMissingLibrary) continue;
    const Runtime runtime = unbound.release.runtime;
    const Claim& claim = unbound.process->target.releases.at(runtime);
    auto [history, fix] = historyAndFix(unbound, claim);
    const std::string host = claim.stableAbi ? "every Python that it is meant for"
                                             : describeRelease(runtime, unbound.release.number);
    Finding finding =
        verdict.about(kHostLacksName, unbound,
                      {host, sourceName(unbound.user().image->format, unbound.import->name), history});
    finding.details = {{"needs", finding.symbol}};
    finding.fix = std::move(fix);
    finding.group = cat(host, history);
    addClaim(verdict.deployment, runtime, claim, finding);
    findings.push_back(std::move(finding));
  }
  for (const LoadResult& process : verdict.processes) {
    for (const auto& [index, version, library, release] : process.shortfalls) {
      if (!version.empty()) continue;
      const Claim& claim = process.target.releases.at(release.runtime);
      Finding finding = verdict.about(kHostLacksDll, process.nodes[index],
                                      {library, describeRelease(release.runtime, release.number)});
      finding.library = finding.group = library;
      finding.details = {{"needs", library}};
      finding.fix = claim.stableAbi ? cat("define Py_LIMITED_API, and link python3.lib instead of ",
                                          fileStem(library), ".lib")
                                    : cat("build it with ", describeClaim(release.runtime, claim));
      addClaim(verdict.deployment, release.runtime, claim, finding);
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kHostApiUnavailable = {
    .name = "host-api-unavailable",
    .severity = "error",
    .meaning =
        "A Python or Node module uses a function that is missing from a version of Python or Node that it "
        "should run in. For an `abi3` module, the function must be in the stable ABI of that version.",
    .example = "A `cp38-abi3` wheel calls `PyType_GetName`, which was added in Python 3.11.",
    .fix =
        "Compile with the headers of the oldest version that you support, and for `abi3` set "
        "`Py_LIMITED_API` to that version. Or raise the minimum version.",
    .check = checkHostApi};

}  // namespace linkproof
