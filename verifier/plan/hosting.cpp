#include "plan/hosting.h"

#include "loader/bind.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

// A host that is at hand, as an executable or as libpython, gives what it exports and no more.
bool addHost(Trial& trial, const HostKind& kind) {
  if (llvm::is_contained(trial.target.hosts, &kind) || holdsHost(trial, kind, /*amongHosts=*/true))
    return false;
  trial.target.hosts.push_back(&kind);
  return true;
}

bool hasFlatImports(const Trial& trial) {
  return llvm::any_of(trial.nodes, [&](const Node& node) {
    return trial.judges(node) &&
           llvm::any_of(trial.loader->paths.store->imports(*node.image).list,
                        [&](const Import& import) { return isFlat(*node.image, import); });
  });
}

}  // namespace

void recogniseHostsByShape(Trial& trial) {
  if (trial.executable() != nullptr) return;
  for (const HostKind& kind : hostKinds()) {
    if (!isModuleOf(kind, *trial.root().image, trial.root().place.path)) continue;
    addHost(trial, kind);
    trial.hostKnown = true;
  }
}

bool recogniseHostsByImports(Trial& trial) {
  if (trial.executable() != nullptr) return false;
  bool added = false;
  for (const Unbound& unbound : trial.unbound) {
    if (!unbound.library.empty()) continue;
    for (const HostKind& kind : hostKinds()) {
      if (!inTable(kind.marks, undecorated(trial.root().image->format, unbound.import->name))) continue;
      added = addHost(trial, kind) || added;
      trial.hostKnown = trial.hostKnown || unbound.node == trial.rootIndex();
    }
  }
  return added;
}

void loadHostRuntime(Trial& trial) {
  // On a Mac every process has the same runtime, whatever its host.
  if ((trial.target.hosts.empty() && trial.target.format != Format::MachO) || !hasFlatImports(trial)) return;
  loadImage(trial, {trial.root().place, nullptr, &hostRuntime(trial.target)}, {.global = true, .host = true});
}

bool holdsHost(const Trial& trial, const HostKind& kind, bool amongHosts) {
  const std::string witness = decorated(trial.root().image->format, kind.witness);
  return llvm::any_of(trial.nodes, [&](const Node& node) {
    return (node.host || !amongHosts) && node.image->exports(witness);
  });
}

}  // namespace linkproof
