#include "plan/unit.h"

#include <llvm/ADT/DenseSet.h>

#include "plan/settle.h"
#include "plan/simulation.h"

namespace linkproof {

void Unit::load() {
  for (const UnitFile& entry : files) {
    entriesOfFile_[entry.file].push_back(&entry);
    filesByName_[fileName(entry.place.path).lower()].push_back(&entry);
    for (const Image& image : entry.file->binary.images) {
      if (!image.id.empty()) filesByName_[fileName(image.id).lower()].push_back(&entry);
    }
  }
  const Simulation simulation(*this);
  trials = together ? simulation.loadTogether(subjects()) : simulation.loadEach(subjects());
  listOwnImages();
  openImports = settleImports(*this);
}

std::vector<Subject> Unit::subjects() const {
  const Strings shipped = package != nullptr ? package->promises().onlyFor : Strings();
  std::vector<Subject> found;
  for (const UnitFile& entry : files) {
    const Binary& binary = entry.file->binary;
    const bool hasShipped =
        llvm::any_of(shipped, [&](const std::string& arch) { return binary.slice(arch) != nullptr; });
    for (const Image& image : binary.images) {
      if (binary.archive || !image.isLoadable() || image.macho.stub) continue;
      if (!hasShipped || llvm::is_contained(shipped, image.arch))
        found.push_back({entry.place, entry.file, &image});
    }
  }
  return found;
}

void Unit::listOwnImages() {
  llvm::DenseSet<std::pair<const UnitFile*, const Image*>> seen;
  for (const Trial& trial : trials) {
    for (const Node& node : trial.nodes) {
      if (node.host) continue;
      const auto key = keyOf(node);
      const bool own = key.first != nullptr || (!node.system && !node.image->macho.stub);
      if (own && seen.insert(key).second) ownImages_.emplace_back(&trial, &node);
    }
  }
}

const UnitFile* Unit::entryOf(const Node& node) const {
  const auto entries = entriesOfFile_.find(node.file);
  if (entries == entriesOfFile_.end()) return nullptr;
  for (const UnitFile* entry : entries->second) {
    if (entry->place == node.place) return entry;
  }
  // A sysroot or a package may be reached through more than one tree, whose paths cannot be compared.
  for (const UnitFile* entry : entries->second) {
    if (entry->place.tree != node.place.tree || store().real(entry->place) == store().real(node.place))
      return entry;
  }
  return nullptr;
}

const Place& Unit::placeOf(const Node& node) const {
  const UnitFile* entry = entryOf(node);
  return entry == nullptr ? node.place : entry->place;
}

const BuildTarget* Unit::ownerOf(const Place& place) const {
  return build != nullptr && place.tree == &disk() ? build->ownerOf(place.path) : nullptr;
}

Finding Unit::about(const Fault& fault, const Place& place, StringRef arch, const Strings& words) const {
  Finding finding(fault, place.display(), arch, words);
  if (place.tree == &disk()) finding.diskPath = place.path;
  return finding;
}

}  // namespace linkproof
