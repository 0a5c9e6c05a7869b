#include "verdict/minimum_versions.h"

#include <llvm/ADT/STLExtras.h>

#include "image/demangle.h"
#include "target/manylinux.h"
#include "verdict/needs.h"

namespace linkproof {
namespace {

Claim claimOf(const LoadResult& process, Runtime runtime) {
  const auto claim = process.target.releases.find(runtime);
  return claim == process.target.releases.end() ? Claim{} : claim->second;
}

ImportStatus statusOf(const LoadResult& process, const SystemNeed& need, Version minimum) {
  using enum ImportStatus;
  if (need.optional) return Bound;
  if (const Claim tag = claimOf(process, Runtime::Glibc);
      tag.byTag && !need.version.empty() && !process.target.releases.contains(Runtime::Libstdcxx))
    return manylinuxAllows(need.version, process.target.arch, tag.releases.first.parts[1]) ? Bound
                                                                                           : VersionMissing;
  if (!minimum) return Bound;
  if (need.isPastTable() && minimum > need.known.last) return InLaterRelease;
  if (need.since <= std::max(minimum, need.known.first)) return Bound;
  const bool mayHaveIt = need.lackedBy && minimum > need.lackedBy;
  return mayHaveIt || claimOf(process, need.runtime).unsure ? InLaterRelease : TooNew;
}

void holdToSystem(const Deployment& deployment, LoadResult& process, size_t index) {
  const Node& node = process.nodes[index];
  const Runtime system = runtimeOf(node.image->format, process.target.platform);
  const Version ofSystem = minimumVersion(deployment, process, node, system);
  const Version ofLibstdcxx = minimumVersion(deployment, process, node, Runtime::Libstdcxx);
  if (!ofSystem && !ofLibstdcxx) return;
  for (const SystemNeed& need : systemNeeds(process, node, process.host.kind == Host::Kind::Unknown)) {
    const ImportStatus status =
        statusOf(process, need, need.runtime == Runtime::Libstdcxx ? ofLibstdcxx : ofSystem);
    const Version lackedBy = need.isPastTable() ? need.known.last : need.lackedBy;
    const Release release = {need.runtime, lackedBy ? lackedBy : need.since, static_cast<bool>(lackedBy)};
    if (status != ImportStatus::Bound && need.import != nullptr) {
      process.imports.push_back({.status = status,
                                 .library = need.library.str(),
                                 .release = release,
                                 .node = index,
                                 .import = need.import});
    } else if (status == ImportStatus::TooNew) {
      process.shortfalls.push_back({index, need.version, need.library.str(), release});
    }
  }
}

/// Only one Python has python312.dll.
void holdToHostDlls(LoadResult& process, size_t index, const Claim& claim) {
  for (const Edge& edge : process.nodes[index].edges) {
    const std::optional<Claim> dll = claimOfDll(edge.name);
    if (!dll) continue;
    const Version only = dll->releases.first;
    if (claim.releases.first != only || claim.releases.last != only ||
        claim.freeThreaded != dll->freeThreaded)
      process.shortfalls.push_back({index, "", edge.name, {Runtime::Python, only}});
  }
}

Span claimedSpan(const HostApi& api, const HostKind& host, const Claim& claim) {
  // With no minimum version, or one past the tables, the stable ABI promises what its newest release does.
  const Version newest = api.releases().back();
  Span span = !claim.releases.first || (claim.stableAbi && claim.releases.first > newest) ? Span{newest}
                                                                                          : claim.releases;
  span.first = {{span.first.parts[0], host.runtime == Runtime::Python ? span.first.parts[1] : 0}};
  return span;
}

void holdToHost(LoadResult& process, size_t index, const HostKind& host, const Claim& claim) {
  const Node& node = process.nodes[index];
  const Format format = node.image->format;
  if (host.runtime == Runtime::Python) holdToHostDlls(process, index, claim);

  const HostApi api(host, format, claim);
  const Span span = claimedSpan(api, host, claim);
  for (const HostNeed& need : hostNeeds(process, node, host, claim)) {
    const auto release = llvm::find_if(need.lacking, [&](Version other) { return span.contains(other); });
    if (release != need.lacking.end())
      process.imports.push_back({.status = ImportStatus::HostLacks,
                                 .release = {host.runtime, *release},
                                 .node = index,
                                 .import = need.import});
  }
  if (span.first <= api.releases().back() || format == Format::Pe ||
      !llvm::is_contained(process.runtimes, &host))
    return;
  // A later release may have removed any of them.
  for (const Import& import : process.importsOf(node)) {
    if (!import.weak && host.isMarkedBy(format, import.name))
      process.imports.push_back({.status = ImportStatus::InLaterRelease,
                                 .library = describeRelease(host.runtime, span.first),
                                 .node = index,
                                 .import = &import});
  }
}

}  // namespace

void holdToMinimumVersions(const Deployment& deployment, LoadResult& process) {
  const std::vector<const HostKind*> hosts = hostsWithReleases(process);
  for (size_t index = 0; index < process.nodes.size(); ++index) {
    if (!process.judges(process.nodes[index]) || process.nodes[index].system) continue;
    holdToSystem(deployment, process, index);
    for (const HostKind* host : hosts) {
      if (process.target.releases.contains(host->runtime))
        holdToHost(process, index, *host, claimOf(process, host->runtime));
    }
  }
}

Version minimumVersion(const Deployment& deployment, const LoadResult& process, const Node& node,
                       Runtime runtime) {
  const Claim claim = claimOf(process, runtime);
  const Image& image = *node.image;
  if (image.format != Format::MachO || runtime == Runtime::Libstdcxx) return claim.releases.first;
  // Another's library need only serve the file that loads it.
  const Version own =
      deployment.entryOf(node) != nullptr ? image.minOs : std::max(image.minOs, process.root().image->minOs);
  // A file that is newer than its wheel's tag has that finding already.
  const bool byClaim = claim.releases.first && (!own || (!claim.byTag && claim.releases.first < own));
  return std::max(byClaim ? claim.releases.first : own,
                  oldestRelease(runtime == Runtime::MacOs ? Platform::MacOs : image.platform(), image.arch));
}

bool hostHasOtherSpelling(const LoadResult& process, const Import& import) {
  const Image& root = *process.root().image;
  return llvm::any_of(hostsWithReleases(process), [&](const HostKind* host) {
    const Claim claim = claimOf(process, host->runtime);
    const HostApi api(*host, root.format, claim);
    return llvm::any_of(api.otherSpellings(import.name, root.arch), [&](const std::string& name) {
      return llvm::none_of(api.lacking(name), [&](Version release) {
        return claim.releases.first && claimedSpan(api, *host, claim).contains(release);
      });
    });
  });
}

std::optional<Release> knownReleaseWithout(const LoadResult& process, const Import& import) {
  const Format format = process.root().image->format;
  // A private or C++ name may be in a build that the tables were not made from.
  if (undecorated(format, import.name).starts_with("_")) return std::nullopt;
  for (const HostKind* host : hostsWithReleases(process)) {
    if (!process.target.releases.contains(host->runtime) || !host->mayExport(format, import.name)) continue;
    const Claim claim = claimOf(process, host->runtime);
    const HostApi api(*host, format, claim);
    for (const Version release : api.releases()) {
      if (claimedSpan(api, *host, claim).contains(release)) return Release{host->runtime, release};
    }
  }
  return std::nullopt;
}

}  // namespace linkproof
