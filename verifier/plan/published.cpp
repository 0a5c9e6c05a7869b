#include "plan/published.h"

namespace linkproof {
namespace {

bool isCallback(const Trial& trial, const Image* library, StringRef symbol) {
  const auto isLibrary = [&](const Node& node) { return node.image == library; };
  if (llvm::none_of(trial.nodes, isLibrary)) return false;
  return llvm::any_of(trial.nodes, [&](const Node& node) {
    const bool loadsIt =
        &node == &trial.root() || node.host || llvm::any_of(node.edges, [&](const Edge& edge) {
          return edge.node && isLibrary(trial.nodes[*edge.node]);
        });
    return loadsIt && node.image->exports(symbol);
  });
}

}  // namespace

void tryPublishedAlone(const Simulation& simulation, const Unit& unit, const std::vector<Subject>& subjects,
                       std::vector<Trial>& trials) {
  if (unit.published.empty()) return;
  llvm::DenseSet<const Image*> roots;
  for (const Trial& trial : trials) roots.insert(trial.root().image);
  std::vector<Trial> lacking;
  for (const Subject& subject : subjects) {
    if (!unit.published.contains(subject.file) || roots.contains(subject.image)) continue;
    Trial alone = simulation.load(subject, unit.hosts);
    alone.standsAlone = true;
    llvm::erase_if(alone.rulings, [&](const RuledImport& ruled) {
      return ruled.node != alone.rootIndex() || ruled.ruling.reason != Reason::NotExported ||
             llvm::any_of(trials, [&](const Trial& trial) {
               return isCallback(trial, subject.image, ruled.import->name);
             });
    });
    if (!alone.rulings.empty() && !alone.missesLibraries()) lacking.push_back(std::move(alone));
  }
  llvm::move(lacking, std::back_inserter(trials));
}

}  // namespace linkproof
