// Unbound imports: symbol-unresolved where the process is known, underlinked where its host is not,
// and unverified where the library or host that should have them is not at hand.
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <set>

#include "checks/checks.h"
#include "image/demangle.h"

namespace linkproof {
namespace {

constexpr size_t kExamples = 3;

std::string rawName(const Import& import) {
  return import.name.empty() ? cat("#", import.key) : import.name.str();
}

Finding unresolved(const Unit& unit, const Node& user, const Unbound& unbound) {
  const Import& import = *unbound.import;
  const Edge* edge = import.library >= 0 ? &user.edges[static_cast<size_t>(import.library)] : nullptr;
  Finding finding =
      unit.about(edge != nullptr && edge->delayed ? Fault::DelayedSymbolMissing : Fault::SymbolMissing, user);
  finding.aspect = import.version;
  finding.rawSymbol = rawName(import);
  finding.symbol = sourceName(user.image->format, finding.rawSymbol);
  finding.library = unbound.library;
  if (finding.library.empty() && edge != nullptr) finding.library = edge->name;
  finding.details = {{"needs", cat(finding.symbol, import.version.empty() ? "" : "@", import.version)}};
  if (!finding.library.empty()) {
    finding.details.push_back({"in", cat(finding.library, ", which does not export it")});
    finding.fix =
        cat("load the ", fileName(finding.library), " that it was linked against, or link it again");
  } else {
    finding.fix =
        "define it, or link the library that does; if the program that loads this file provides it, name "
        "that as its host";
  }
  return finding;
}

/// Imports of one image that share a fate.
struct Batch {
  const Node* user = nullptr;
  std::vector<const Import*> imports;
  llvm::DenseSet<const Import*> seen;
  Strings libraries;

  void add(const Node& node, const Unbound& unbound) {
    user = &node;
    if (!seen.insert(unbound.import).second) return;
    imports.push_back(unbound.import);
    if (!unbound.library.empty()) addOnce(libraries, fileName(unbound.library));
  }

  std::string examples() const {
    Strings names(imports.size());
    for (size_t index = 0; index < std::min(kExamples, names.size()); ++index)
      names[index] = sourceName(user->image->format, rawName(*imports[index]));
    return abridged(names, kExamples);
  }
};

using Batches = llvm::MapVector<const Image*, Batch>;

Finding underlinked(const Unit& unit, const Batch& batch) {
  Finding finding = unit.about(Fault::HostUnknown, *batch.user, {counted(batch.imports.size(), "symbol")});
  finding.details = {{"needs", batch.examples()}};
  finding.fix = "link the libraries that define them, or name the program that loads it with --host";
  finding.group = "underlinked";
  return finding;
}

Finding unverified(const Unit& unit, const Batches& batches, bool ofHost) {
  Strings libraries;
  size_t imports = 0;
  for (const auto& [image, batch] : batches) {
    imports += batch.imports.size();
    for (const std::string& library : batch.libraries) addOnce(libraries, library);
  }
  Finding finding =
      unit.about(Fault::SymbolsUnseen, *batches.front().second.user, {counted(imports, "import")});
  finding.aspect = ofHost ? "host" : "";
  if (!ofHost) finding.details = {{"needs", abridged(libraries, 6)}};
  finding.fix = ofHost ? "name the executable with --host" : "give the target's root or SDK with --sysroot";
  return finding;
}

}  // namespace

void checkSymbols(const Unit& unit, Findings& findings) {
  llvm::DenseSet<const Image*> hosted;
  for (const Process& process : unit.processes) {
    for (const Node& node : process.nodes) {
      if (process.hostKnown && !node.host) hosted.insert(node.image);
    }
  }

  Batches loose;
  Batches unseen[2];  // by whether it is the host that is not at hand
  std::set<std::pair<const Image*, std::string>> reported;
  for (const Process& process : unit.processes) {
    const bool hostOpen = !process.hostKnown && (unit.together || !process.hostsWithoutSlice.empty());
    for (const Unbound& unbound : process.unbound) {
      const Node& user = process.nodes[unbound.node];
      const Import& import = *unbound.import;
      if (unit.policy->allows(import.name)) continue;
      const bool incurable = hasInternalLinkage(import.name);
      if (unbound.reason != Unbound::Reason::NotExported && !incurable) {
        unseen[unbound.reason == Unbound::Reason::HostUnseen ? 1 : 0][user.image].add(user, unbound);
      } else if (hostOpen && !incurable && isFlat(*user.image, import)) {
        if (!hosted.contains(user.image)) loose[user.image].add(user, unbound);
      } else if (reported.emplace(user.image, cat(rawName(import), unbound.library)).second) {
        findings.push_back(unresolved(unit, user, unbound));
        findings.back().import = unit.openImports.size();
        unit.openImports.emplace_back(&process, &unbound);
      }
    }
  }
  for (const auto& [image, batch] : loose) findings.push_back(underlinked(unit, batch));
  for (const bool ofHost : {false, true}) {
    if (!unseen[ofHost ? 1 : 0].empty()) findings.push_back(unverified(unit, unseen[ofHost ? 1 : 0], ofHost));
  }
}

}  // namespace linkproof
