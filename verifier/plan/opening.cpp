#include "plan/opening.h"

#include "target/hosts.h"

namespace linkproof {
namespace {

bool isModuleTarget(const Unit& unit, const Node& root) {
  const BuildTarget* owner = unit.ownerOf(root.place);
  return owner != nullptr && owner->type == TargetType::Module;
}

}  // namespace

bool isOpenedAtRunTime(const Unit& unit, const Trial& trial) {
  const Node& root = trial.root();
  return root.image->kind != ImageKind::Executable && (trial.hostKnown || isModuleTarget(unit, root));
}

bool isProgramAsModule(const Unit& unit, const Trial& trial) {
  const Node& root = trial.root();
  const StringRef name = fileName(root.place.path);
  if (root.image->kind != ImageKind::Executable || !inTable("*.so *.node", name)) return false;
  return name.contains(".cpython-") || inTable("*.abi3.so *.node", name) || !unit.hosts.empty() ||
         !unit.claims.hosts.empty() || isModuleTarget(unit, root) ||
         llvm::any_of(hostKinds(),
                      [&](const HostKind& kind) { return isModuleOf(kind, *root.image, root.place.path); });
}

}  // namespace linkproof
