#include "explain/providers.h"

#include "rules/phrases.h"

namespace linkproof {

std::string Provider::describe() const {
  return cat(file, image->member.empty() ? "" : cat("(", image->member, ")"),
             target == nullptr ? "" : cat(" (", linkproof::describe(*target), ")"));
}

void Providers::add(Provider provider) {
  const Image& image = *provider.image;
  if (!positions_.try_emplace(&image, list_.size()).second) return;
  if (provider.relation <= Relation::OtherArch && !image.id.empty()) presentIds_.insert(fileName(image.id));
  list_.push_back(std::move(provider));
}

void Providers::addFile(const Place& place, Relation relation, const std::string& shadowedBy) {
  const bool atHand = relation > Relation::OtherArch;
  const Binary& binary = store_.open(place).binary;
  std::optional<const BuildTarget*> owner;
  for (const Image& image : binary.images) {
    const bool fits =
        image.format == format_ && (archServes(image.arch, arch_) || &image == binary.slice(arch_));
    if ((!fits && (atHand || image.macho.stub)) || image.format != format_) continue;
    // Nothing links a plugin or a program.
    const bool linkable = image.kind == ImageKind::Library || binary.archive;
    // Microsoft's linker takes a DLL's import library, and not the DLL.
    if (relation == Relation::Unlinked && format_ == Format::Pe && !binary.archive &&
        (place.parent() / cat(fileName(place.path).rsplit('.').first, ".lib")).type() == EntryType::File)
      continue;
    if ((relation == Relation::Unlinked && !linkable) || positions_.contains(&image)) continue;
    if (!owner) owner = build_ != nullptr && place.tree == &disk() ? build_->ownerOf(place.path) : nullptr;
    add({&image, fits ? relation : Relation::OtherArch, place.display(), *owner, shadowedBy});
  }
}

void Providers::addOffPath(const Place& place, const std::string& foundInstead, const std::string& runPath) {
  const size_t before = list_.size();
  addFile(place, Relation::OffPath, foundInstead);
  for (Provider& provider : llvm::drop_begin(list_, before)) provider.runPath = runPath;
}

void Providers::addBuildTargets() {
  if (build_ == nullptr) return;
  for (const BuildTarget& target : build_->targets) {
    for (const std::string& file : target.files) {
      if (target.isLibrary()) addFile(onDisk(file), Relation::Unlinked);
    }
  }
}

void Providers::addRuntimes(const Place& directory) {
  // libm.so is a linker script, and libstdc++.so is not here.
  for (const StringRef runtime : {"libm.so.6", "libstdc++.so.6"})
    addFile(directory / runtime, Relation::Unlinked);
}

void Providers::addDirectory(const Place& directory, bool ofSystem, bool prefersArchives) {
  // The smallest library that will do comes first, but not the static twin of a shared one, nor a variant
  // such as libx_debug beside libx.
  std::vector<std::tuple<bool, bool, size_t, Place>> libraries;
  for (const Entry& entry : entriesOf(directory)) {
    const StringRef name = fileName(entry.path);
    const bool isLibrary = ofSystem ? inTable("lib*.so lib*.tbd", name)
                                    : inTable("lib*.so lib*.a *.dylib *.tbd *.dll *.lib", name) ||
                                          (name.starts_with("lib") && name.contains(".so."));
    // Sanitizer runtimes export the names that they intercept.
    if (!isLibrary || inTable("lib*san libclang_rt*", fileStem(name))) continue;
    const Place place{directory.tree, entry.path};
    const File& file = store_.open(place);
    if (!file.ok()) continue;
    const auto has = [&](StringRef stem, StringRef ending) {
      return (directory / cat(stem, ending)).type() == EntryType::File;
    };
    const StringRef stem = fileStem(name);
    const bool isTwin =
        name.ends_with(".a") && (has(name.drop_back(2), ".so") || has(name.drop_back(2), ".dylib"));
    const bool isVariant = stem.contains('_') && has(stem.rsplit('_').first, name.substr(stem.size()));
    libraries.emplace_back(isVariant, isTwin, file.buffers.front()->getBufferSize(), place);
  }
  llvm::sort(libraries);
  for (const auto& [isVariant, isTwin, size, place] : libraries) addFile(place, Relation::Unlinked);
  for (Provider& provider : list_) provider.outOfKind = prefersArchives && provider.image->isLoadable();
}

void Providers::read(SymbolIndex& index, Relation relation, SymbolIndex::Depth depth) const {
  const uint32_t bit = 1U << (static_cast<unsigned>(depth) * 8 + static_cast<unsigned>(relation));
  if ((read_ & bit) != 0) return;
  read_ |= bit;
  // What a linked object defines is not missing.
  const bool skipsObjects = relation == Relation::Linked && depth == SymbolIndex::Depth::All;
  std::vector<const Image*> images;
  for (const Provider& provider : list_) {
    if (provider.relation == relation && (!skipsObjects || provider.image->isLoadable()))
      images.push_back(provider.image);
  }
  if (depth == SymbolIndex::Depth::Near)
    return index.readNear(std::move(images), /*withUses=*/relation == Relation::Self);
  index.readExact(std::move(images), depth);
}

const Provider* Providers::find(const Image* image) const {
  const auto position = positions_.find(image);
  return position == positions_.end() ? nullptr : &list_[position->second];
}

}  // namespace linkproof
