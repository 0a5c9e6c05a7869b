#include "deployment/deployment.h"

namespace linkproof {

const BuildTarget* Deployment::ownerOf(const Place& place) const {
  return build != nullptr && place.tree == &disk() ? build->ownerOf(place.path) : nullptr;
}

Strings Deployment::linkInputsOf(const Place& place) const {
  return build != nullptr && place.tree == &disk() ? recordedLinkInputs(*build, place.path) : Strings();
}

void Deployment::index() {
  for (const DeployedFile& entry : files) {
    entriesOfFile_[entry.file].push_back(&entry);
    filesByName_[fileName(entry.place.path).lower()].push_back(&entry);
    for (const Image& image : entry.file->binary.images) {
      if (!image.id.empty()) filesByName_[fileName(image.id).lower()].push_back(&entry);
    }
  }
}

const DeployedFile* Deployment::entryOf(const Node& node) const {
  const auto entries = entriesOfFile_.find(node.file);
  if (entries == entriesOfFile_.end()) return nullptr;
  for (const DeployedFile* entry : entries->second) {
    if (entry->place == node.place) return entry;
  }
  // A sysroot or a package may be reached through more than one tree, whose paths cannot be compared.
  for (const DeployedFile* entry : entries->second) {
    if (entry->place.tree != node.place.tree || store().real(entry->place) == store().real(node.place))
      return entry;
  }
  return nullptr;
}

const Place& Deployment::placeOf(const Node& node) const {
  const DeployedFile* entry = entryOf(node);
  return entry == nullptr ? node.place : entry->place;
}

const DeployedFile* Deployment::findLibrary(const Image& user, StringRef name) const {
  for (const DeployedFile* entry : filesByName_.lookup(fileName(name).lower())) {
    const Fit fit = fitOf(entry->file->binary, {user.format, user.platform(), user.arch});
    if (fit.image != nullptr && fit.image->isLoadable() && fit.otherSystem == nullptr &&
        (fileName(entry->place.path).equals_insensitive(fileName(name)) ||
         fileName(fit.image->id) == fileName(name)))
      return entry;
  }
  return nullptr;
}

}  // namespace linkproof
