#include "plan/floors.h"

#include "image/demangle.h"
#include "plan/needs.h"
#include "target/manylinux.h"

namespace linkproof {
namespace {

Claim claimOf(const Trial& trial, Runtime runtime) {
  const auto claim = trial.target.releases.find(runtime);
  return claim == trial.target.releases.end() ? Claim{} : claim->second;
}

std::optional<Reason> faultWith(const Trial& trial, const Node& node, const SystemNeed& need) {
  if (need.optional) return std::nullopt;
  if (const Claim tag = claimOf(trial, Runtime::Glibc);
      tag.byTag && !need.version.empty() && !trial.target.releases.contains(Runtime::Libstdcxx)) {
    const bool allowed = manylinuxAllows(need.version, trial.target.arch, tag.releases.first.parts[1]);
    return allowed ? std::nullopt : std::optional(Reason::VersionMissing);
  }
  const Version floor = floorOf(trial, *node.image, need.runtime);
  if (!floor) return std::nullopt;
  if (need.isPastTable() && floor > need.known.last) return Reason::PastTables;
  if (need.since <= std::max(floor, need.known.first)) return std::nullopt;
  return claimOf(trial, need.runtime).unsure ? Reason::PastTables : Reason::TooNew;
}

void holdToSystem(const Unit& unit, Trial& trial, size_t index) {
  const Node& node = trial.nodes[index];
  const Runtime system = runtimeOf(node.image->format, trial.target.platform);
  if (!floorOf(trial, *node.image, system) && !floorOf(trial, *node.image, Runtime::Libstdcxx)) return;
  for (const SystemNeed& need : systemNeeds(trial, node, unit.together && !trial.hostKnown)) {
    const std::optional<Reason> reason = faultWith(trial, node, need);
    if (!reason) continue;
    const bool isLeast = need.isPastTable();
    Ruling ruling{*reason, need.library.str(), need.runtime, isLeast ? need.known.last : need.since, isLeast};
    if (need.import != nullptr) {
      trial.rulings.push_back({index, need.import, std::move(ruling)});
    } else if (reason == Reason::TooNew) {
      trial.shortfalls.push_back({index, need.version, std::move(ruling)});
    }
  }
}

/// Only one Python has python312.dll.
void holdToHostDlls(Trial& trial, size_t index, const Claim& claim) {
  for (const Edge& edge : trial.nodes[index].edges) {
    const std::optional<Claim> dll = claimOfDll(edge.name);
    if (!dll) continue;
    const Version only = dll->releases.first;
    if (claim.releases.first != only || claim.releases.last != only ||
        claim.freeThreaded != dll->freeThreaded)
      trial.shortfalls.push_back({index, "", {Reason::HostLacks, edge.name, Runtime::Python, only}});
  }
}

void holdToHost(Trial& trial, size_t index, const HostKind& host, const Claim& claim) {
  const Node& node = trial.nodes[index];
  const Format format = node.image->format;
  if (host.runtime == Runtime::Python) holdToHostDlls(trial, index, claim);
  const HostApi api(host, format, claim);
  // With no floor, the stable ABI promises what its newest release does.
  Span span = claim.releases.first ? claim.releases : Span{api.releases().back()};
  span.first = {{span.first.parts[0], host.runtime == Runtime::Python ? span.first.parts[1] : 0}};
  const auto isClaimed = [&](Version release) { return span.contains(release); };

  for (const HostNeed& need : hostNeeds(trial, node, host, claim)) {
    const auto release = llvm::find_if(need.lacking, isClaimed);
    if (release != need.lacking.end())
      trial.rulings.push_back({index, need.import, {Reason::HostLacks, "", host.runtime, *release}});
  }
  const auto known = llvm::find_if(api.releases(), isClaimed);
  for (RuledImport& ruled : trial.rulings) {
    // A private or C++ name may be in a build that the tables were not made from.
    const StringRef name = undecorated(format, ruled.import->name);
    if (ruled.node == index && ruled.ruling.reason == Reason::HostUnseen && known != api.releases().end() &&
        !name.starts_with("_") && host.mayExport(format, ruled.import->name))
      ruled.ruling = {Reason::HostLacks, "", host.runtime, *known};
  }
  if (span.first <= api.releases().back() || !llvm::is_contained(trial.target.hosts, &host)) return;
  // A later release may have removed any of them.
  for (const Import& import : trial.loader->paths.store->imports(*node.image).list) {
    if (!import.weak && !claim.stableAbi && format != Format::Pe && host.isMarkedBy(format, import.name))
      trial.rulings.push_back(
          {index, &import, {Reason::PastTables, describeRelease(host.runtime, span.first)}});
  }
}

}  // namespace

void holdToFloors(const Unit& unit, Trial& trial) {
  std::vector<std::pair<const HostKind*, Claim>> claims;
  for (const HostKind* host : hostsWithReleases(trial)) {
    if (const std::optional<Claim> claim = claimOn(*host, trial, unit.claims)) {
      claims.emplace_back(host, *claim);
      trial.target.releases[host->runtime] = *claim;
    }
  }
  for (size_t index = 0; index < trial.nodes.size(); ++index) {
    if (!trial.judges(trial.nodes[index]) || trial.nodes[index].system) continue;
    holdToSystem(unit, trial, index);
    for (const auto& [host, claim] : claims) holdToHost(trial, index, *host, claim);
  }
}

Version floorOf(const Trial& trial, const Image& image, Runtime runtime) {
  const Claim claim = claimOf(trial, runtime);
  if (runtime != Runtime::MacOs && runtime != Runtime::Ios) return claim.releases.first;
  // A file that is newer than its wheel's tag has that finding already.
  const Version floor = claim.releases.first && !claim.byTag ? claim.releases.first
                                                             : std::max(claim.releases.first, image.minOs);
  return runtime == Runtime::MacOs ? std::max(floor, oldestMacOs(image.arch)) : floor;
}

}  // namespace linkproof
