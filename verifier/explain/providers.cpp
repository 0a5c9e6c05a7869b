#include "explain/providers.h"

#include "explain/advice.h"
#include "image/object.h"
#include "link/resolution.h"
#include "rules/phrases.h"

namespace linkproof {
namespace {

// Windows has import libraries that stand for many DLLs, or for an older form of one.
constexpr StringRef kUmbrellas =
    "mincore* onecore* windowsapp* windowscoreheadless* nanosrv* api-ms-* wsock32 ntoskrnl msvcr* ucrt* "
    "crtdll";

/// An archive's index tells this far sooner than its members.
bool mayHaveWanted(const Place& place, const SymbolIndex& index) {
  if (!inTable("*.a *.lib", place.path) || place.type() != EntryType::File) return true;
  const auto buffer = llvm::expectedToOptional(place.tree->read(place.path));
  const std::optional<StringRef> names = buffer ? archiveIndexOf((*buffer)->getBuffer()) : std::nullopt;
  return !names ||
         llvm::any_of(llvm::split(*names, '\0'), [&](StringRef name) { return index.isWanted(name); });
}

}  // namespace

std::string Provider::describe() const {
  return cat(file, image->member.empty() ? "" : cat("(", image->member, ")"),
             target == nullptr ? "" : cat(" (", linkproof::describe(*target), ")"));
}

void Providers::add(Provider provider) {
  const Image& image = *provider.image;
  if (!positions_.try_emplace(&image, list_.size()).second) return;
  if (provider.relation <= Relation::OtherArch && !image.id.empty()) presentIds_.insert(fileName(image.id));
  if (provider.isPresent()) presentFiles_.insert(provider.file);
  hasOthers_ = hasOthers_ || !provider.isPresent();
  list_.push_back(std::move(provider));
}

void Providers::addFile(const Place& place, Relation relation, const std::string& shadowedBy) {
  const bool isOutside = relation > Relation::OtherArch;
  const Binary& binary = store_.open(place).binary;
  std::optional<const BuildTarget*> owner;
  for (const Image& image : binary.images) {
    const bool fits =
        takesPartIn(format_, arch_, image) || (image.format == format_ && &image == binary.slice(arch_));
    if ((!fits && (isOutside || image.macho.stub)) || image.format != format_) continue;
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

void Providers::addDirectory(const Place& directory, bool ofSystem, Kinds kinds, const SymbolIndex& index) {
  // The smallest library that will do comes first, but not the static twin of a shared one, nor a variant
  // such as libx_debug beside libx.
  std::vector<std::tuple<bool, bool, size_t, Place, std::string>> libraries;
  const auto has = [&](StringRef stem, StringRef ending) {
    return (directory / cat(stem, ending)).type() == EntryType::File;
  };
  for (const Entry& entry : entriesOf(directory)) {
    const StringRef name = fileName(entry.path);
    const bool isLibrary = kinds == Kinds::OnlyArchives ? inTable("lib*.a", name)
                           : ofSystem                   ? inTable("lib*.so lib*.tbd lib*.a", name)
                                      : inTable("lib*.so lib*.a *.dylib *.tbd *.dll *.lib *.Lib", name) ||
                                            (name.starts_with("lib") && name.contains(".so."));
    // Sanitizer runtimes export the names that they intercept.
    if (!isLibrary || inTable("lib*san libclang_rt*", fileStem(name))) continue;
    const bool isTwin = kinds != Kinds::OnlyArchives && name.ends_with(".a") &&
                        (has(name.drop_back(2), ".so") || has(name.drop_back(2), ".dylib"));
    Place place{directory.tree, entry.path};
    if ((isTwin && ofSystem) || !mayHaveWanted(place, index)) continue;
    std::string script;
    if (store_.open(place).state == File::State::NoBinary) {
      const std::vector<LinkItem> items = parseLinkerScript(readText(place).value_or(""));
      if (items.empty() || items.front().kind != LinkItem::Kind::File) continue;
      script = place.display();
      place = directory / fileName(items.front().name);
    }
    const File& file = store_.open(place);
    if (!file.ok()) continue;
    const StringRef stem = fileStem(name);
    const bool isVariant = stem.contains('_') && has(stem.rsplit('_').first, name.substr(stem.size()));
    // A script comes before the file that it names.
    const size_t size = file.buffers.front()->getBufferSize() - (script.empty() ? 0 : 1);
    libraries.emplace_back(isVariant, isTwin, size, place, script);
  }
  llvm::sort(libraries);
  for (const auto& [isVariant, isTwin, size, place, script] : libraries) {
    const size_t before = list_.size();
    addFile(place, Relation::Unlinked);
    const bool isStandIn = format_ == Format::Pe
                               ? inTable(kUmbrellas, libraryNameOf(place.path).lower())
                               : libraryNameOf(place.path) == "supc++" ||
                                     (ofSystem && kinds == Kinds::Any && place.path.ends_with(".a"));
    for (Provider& provider : llvm::drop_begin(list_, before)) {
      provider.outOfKind = isStandIn || (kinds == Kinds::ArchivesFirst && provider.image->isLoadable());
      provider.script = script;
    }
  }
}

// An SDK has hundreds of stubs, which are searched far sooner than they are parsed.
void Providers::addFrameworks(const Place& directory, const SymbolIndex& index) {
  constexpr size_t kMostSought = 64;
  const std::vector<StringRef>& wanted = index.wanted();
  std::vector<std::pair<size_t, Place>> frameworks;
  for (const Entry& entry : entriesOf(directory)) {
    StringRef name = fileName(entry.path);
    if (!name.consume_back(".framework")) continue;
    const Place stub{directory.tree, cat(entry.path, "/", name, ".tbd")};
    const std::optional<std::string> text = readText(stub);
    const auto isListed = [&](StringRef raw) {
      return StringRef(*text).contains(raw.substr(raw.rfind('$') + 1).ltrim('_'));
    };
    if (!text) {
      frameworks.emplace_back(0, stub.parent() / name);
    } else if (llvm::any_of(llvm::ArrayRef(wanted).take_front(kMostSought), isListed)) {
      frameworks.emplace_back(text->size(), stub);
    }
  }
  llvm::sort(frameworks);
  for (const auto& [size, place] : frameworks) addFile(place, Relation::Unlinked);
}

void Providers::read(SymbolIndex& index, Relation relation, SymbolIndex::Depth depth) const {
  const uint32_t bit = 1U << (static_cast<unsigned>(depth) * 8 + static_cast<unsigned>(relation));
  if ((read_ & bit) != 0) return;
  read_ |= bit;
  std::vector<const Image*> images;
  for (const Provider& provider : list_) {
    if (provider.relation == relation) images.push_back(provider.image);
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
