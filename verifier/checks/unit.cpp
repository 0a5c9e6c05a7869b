#include "checks/unit.h"

#include <llvm/ADT/DenseSet.h>

namespace linkproof {

void Unit::load() {
  const Strings shipped = package != nullptr ? package->promises().onlyFor : Strings();
  std::vector<Subject> subjects;
  for (const auto& [index, entry] : llvm::enumerate(files)) {
    indexOfFile_.try_emplace(entry.file, index);
    const Binary& binary = entry.file->binary;
    const bool fitsTag =
        llvm::any_of(shipped, [&](const std::string& arch) { return binary.slice(arch) != nullptr; });
    for (const Image& image : binary.images) {
      if (binary.archive || !image.isLoadable() || image.macho.stub) continue;
      if (!fitsTag || llvm::is_contained(shipped, image.arch))
        subjects.push_back({entry.place, entry.file, &image});
    }
  }
  const Simulation simulation(environment, hosts);
  processes = together ? simulation.loadTogether(subjects) : simulation.loadEach(subjects);

  llvm::DenseSet<const Image*> seen;
  for (const Process& process : processes) {
    for (const Node& node : process.nodes) {
      const bool own = indexOfFile_.contains(node.file) || (!node.system && !node.image->macho.stub);
      if (own && !node.host && seen.insert(node.image).second) ownImages_.emplace_back(&process, &node);
    }
  }
}

const Place& Unit::placeOf(const Node& node) const {
  const auto index = indexOfFile_.find(node.file);
  return index == indexOfFile_.end() ? node.place : files[index->second].place;
}

const BuildTarget* Unit::ownerOf(const Place& place) const {
  return build != nullptr && place.tree == &disk() ? build->ownerOf(place.path) : nullptr;
}

Finding Unit::about(Fault fault, const Place& place, StringRef arch, const Strings& words) const {
  Finding finding(fault, place.display(), arch, words);
  if (place.tree == &disk()) finding.diskPath = place.path;
  return finding;
}

}  // namespace linkproof
