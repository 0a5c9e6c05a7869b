#include "plan/settle.h"

#include <llvm/ADT/DenseSet.h>

#include "image/demangle.h"
#include "loader/bind.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kHostUnknown = {kUnderlinked, Severity::Warning, "leaves {} to a host that is not known"};
constexpr Fault kTooNew = {kMinOsTooNew, Severity::Error, "should run on {} but needs {}"};
constexpr Fault kHostLacksName = {kHostApiUnavailable, Severity::Error, "will not load in {}"};
constexpr Fault kVersionMissing = {kVersionUnresolved, Severity::Error, "will not load"};
constexpr Fault kSymbolsUnseen = {kSymbolUnresolved, Severity::Unverified,
                                  "has {} that could not be checked"};
constexpr Fault kDelayedSymbolMissing = {kSymbolUnresolved, Severity::Warning,
                                         "will fail at a call into a delay-loaded DLL"};
constexpr Fault kSymbolMissing = {kSymbolUnresolved, Severity::Error, "will not load"};

using ImageKey = std::pair<const UnitFile*, const Image*>;

/// The images that some trial holds under a host that is known.
llvm::DenseSet<ImageKey> hostedImages(const Unit& unit) {
  llvm::DenseSet<ImageKey> hosted;
  for (const Trial& trial : unit.trials) {
    for (const Node& node : trial.nodes) {
      if (trial.hostKnown && !node.host) hosted.insert(unit.keyOf(node));
    }
  }
  return hosted;
}

bool mayComeFromUnknownHost(const Unit& unit, const OpenImport& open) {
  const Trial& trial = *open.trial;
  return open.ruling.reason == Reason::NotExported && isFlat(*open.user().image, *open.import) &&
         !trial.hostKnown && !trial.standsAlone && (unit.together || !trial.hostsWithoutSlice.empty());
}

/// The finding that speaks for an import, as far as `--ignore` looks at it.
Finding speakerFor(const Unit& unit, const OpenImport& open) {
  switch (open.ruling.reason) {
    case Reason::HostUnknown:
      return aboutImport(unit, open, kHostUnknown);
    case Reason::TooNew:
      return aboutImport(unit, open, kTooNew);
    case Reason::HostLacks:
      return aboutImport(unit, open, kHostLacksName);
    case Reason::VersionMissing:
      break;
    default:
      return missingSymbol(unit, open);
  }
  Finding finding = unit.about(kVersionMissing, open.user());
  finding.rawSymbol = open.import->version;
  if (const Edge* edge = namedEdge(open.user(), *open.import)) finding.library = edge->name;
  return finding;
}

bool isAccepted(const Unit& unit, const OpenImport& open) {
  if (fateOf(open.ruling.reason) < Fate::Unverified) return false;
  // A file is refused for a version that it names, whatever becomes of the symbol.
  const bool byVersion = open.ruling.reason == Reason::VersionMissing ||
                         (open.ruling.reason == Reason::TooNew && !open.import->version.empty());
  return (!byVersion && unit.policy->allows(open.import->name)) ||
         (unit.policy->ignoresAnything() && unit.policy->ignores(speakerFor(unit, open)));
}

/// The entries of the settings that cover the finding in which an import will be named.
std::vector<const Acceptance*> acceptanceOf(const Unit& unit, const OpenImport& open) {
  const Reason reason = open.ruling.reason;
  if (fateOf(reason) < Fate::Unverified || unit.policy->accepted.empty()) return {};
  const bool inBatch = fateOf(reason) == Fate::Unverified;
  Finding finding = inBatch && reason != Reason::HostUnknown ? aboutImport(unit, open, kSymbolsUnseen)
                                                             : speakerFor(unit, open);
  if (inBatch) finding.aspect.clear();
  return unit.policy->accepted.entriesFor(finding);
}

}  // namespace

std::vector<OpenImport> settleImports(const Unit& unit) {
  std::optional<llvm::DenseSet<ImageKey>> hosted;
  std::vector<OpenImport> settled;
  llvm::DenseMap<std::pair<const UnitFile*, const Import*>, size_t> indexOfImport;
  for (const Trial& trial : unit.trials) {
    for (const RuledImport& ruled : trial.rulings) {
      OpenImport open{ruled, &trial};
      const ImageKey key = unit.keyOf(open.user());
      if (mayComeFromUnknownHost(unit, open)) {
        if (!hosted) hosted = hostedImages(unit);
        if (hosted->contains(key)) continue;  // that trial tells
        if (!unit.published.contains(open.user().file)) open.ruling.reason = Reason::HostUnknown;
      }
      if (isAccepted(unit, open)) open.ruling.reason = Reason::Allowed;
      open.acceptedBy = acceptanceOf(unit, open);
      const auto [index, isNew] = indexOfImport.try_emplace({key.first, open.import}, settled.size());
      if (isNew) {
        settled.push_back(std::move(open));
      } else if (open.ruling.reason > settled[index->second].ruling.reason) {
        settled[index->second] = std::move(open);
      }
    }
  }
  return settled;
}

std::string rawNameOf(const Import& import) {
  return import.name.empty() ? cat("#", import.key) : import.name.str();
}

Finding missingSymbol(const Unit& unit, const OpenImport& open) {
  const Edge* edge = namedEdge(open.user(), *open.import);
  return aboutImport(unit, open, edge != nullptr && edge->delayed ? kDelayedSymbolMissing : kSymbolMissing);
}

Finding aboutImport(const Unit& unit, const OpenImport& open, const Fault& fault, const Strings& words) {
  const Node& user = open.user();
  const Import& import = *open.import;
  Finding finding = unit.about(fault, user, words);
  finding.rawSymbol = rawNameOf(import);
  finding.symbol = sourceName(user.image->format, finding.rawSymbol);
  finding.library = open.ruling.library;
  finding.aspect = import.version;
  return finding;
}

ImportCounts countImports(const std::list<Unit>& units) {
  // One file may be in several units, and under several names.
  using FileKey = std::pair<std::string, const Image*>;
  std::map<FileKey, size_t> sizes;
  std::map<FileKey, llvm::DenseMap<const Import*, Fate>> fates;
  for (const Unit& unit : units) {
    const auto keyOf = [&](const Node& node) {
      const Place& place = unit.placeOf(node);
      return FileKey(unit.store().real(place).value_or(place).path, node.image);
    };
    for (const auto& [trial, node] : unit.ownImages())
      sizes[keyOf(*node)] = unit.store().imports(*node->image).list.size();
    for (const OpenImport& open : unit.openImports) {
      Fate& fate = fates[keyOf(open.user())][open.import];
      fate = std::max(fate, !open.acceptedBy.empty() ? Fate::Accepted : fateOf(open.ruling.reason));
    }
  }
  ImportCounts counts;
  for (const auto& [key, size] : sizes) counts[Fate::Bound] += size - fates[key].size();
  for (const auto& [key, ofFile] : fates) {
    for (const auto& [import, fate] : ofFile) ++counts[fate];
  }
  return counts;
}

}  // namespace linkproof
