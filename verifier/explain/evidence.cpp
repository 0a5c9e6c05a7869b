#include "explain/evidence.h"

namespace linkproof {

using Depth = SymbolIndex::Depth;

std::pair<const Provider*, size_t> Evidence::providerOf(const Image* image) const {
  for (const auto& [position, group] : llvm::enumerate(groups_)) {
    const Provider* provider = group->find(image);
    if (provider == nullptr) continue;
    // Another copy of a linked library is no library to add.
    const auto hasCopy = [&](const Providers* other) { return other->hasId(fileName(image->id)); };
    if (provider->relation == Relation::Unlinked && llvm::any_of(groups_, hasCopy)) break;
    return {provider, position};
  }
  return {nullptr, 0};
}

void Evidence::addUnlinked() const {
  if (!findUnlinked_) return;
  llvm::append_range(groups_, std::exchange(findUnlinked_, nullptr)());
  for (const Providers* group : groups_) group->read(index_, Relation::Unlinked, Depth::Exports);
  for (const StringRef raw : missing_) {
    llvm::SmallDenseSet<StringRef> files;
    for (const SymbolIndex::Entry& entry : index_.exact(raw)) {
      const Provider* provider = providerOf(entry.image).first;
      if (provider == nullptr || provider->relation != Relation::Unlinked) continue;
      if ((entry.exported || entry.external) && files.insert(provider->file).second) ++cures_[provider->file];
    }
  }
}

// Of several libraries that would do, the best is in the nearest group. There, it is of the kind that the
// link uses, and has the most of what is missing, so that the report names one library and not one for each
// symbol.
Found Evidence::exact(StringRef raw, Relation relation, Accepts accepts) const {
  if (relation == Relation::Unlinked) addUnlinked();
  for (const Providers* group : groups_)
    group->read(index_, relation, relation > Relation::OtherArch ? Depth::Exports : Depth::All);
  Found best;
  std::tuple<size_t, bool, size_t, const Provider*> bestRank;
  for (const SymbolIndex::Entry& entry : index_.exact(raw)) {
    const auto [provider, group] = providerOf(entry.image);
    if (provider == nullptr || provider->relation != relation) continue;
    const std::tuple rank(group, provider->outOfKind, SIZE_MAX - cures_.lookup(provider->file), provider);
    const Definition definition{provider, nullptr, entry.exported, entry.external};
    if ((best && rank >= bestRank) || !accepts(definition)) continue;
    best = definition;
    bestRank = rank;
  }
  return best;
}

void Evidence::readNear() const {
  for (const Providers* group : groups_) {
    for (const Relation relation : {Relation::Self, Relation::Linked, Relation::EarlierArchive})
      group->read(index_, relation, Depth::Near);
  }
}

Found Evidence::presentAs(const SymbolIndex::Entry& entry) const {
  const Provider* provider = providerOf(entry.image).first;
  if (provider == nullptr || !provider->isPresent()) return std::nullopt;
  return Definition{provider, entry.name, entry.exported, entry.external};
}

const SymbolIndex::Entries& Evidence::familyOf(const Name& name, Form form) const {
  readNear();
  return index_.near(name, form);
}

Found Evidence::firstIn(const SymbolIndex::Entries& entries, StringRef value, Accepts accepts) const {
  constexpr size_t kMostTried = 256;
  size_t tried = 0;
  for (auto entry = entries.lower_bound(std::string_view(value));
       entry != entries.end() && entry->first == value && tried++ < kMostTried; ++entry) {
    if (Found definition = presentAs(entry->second); definition && accepts(*definition)) return definition;
  }
  return std::nullopt;
}

Found Evidence::near(const Name& name, Form form, StringRef value, Accepts accepts) const {
  return firstIn(familyOf(name, form), value, accepts);
}

Found Evidence::similar(const Name& name, Form form, llvm::function_ref<bool(const Name&)> accepts) const {
  const SymbolIndex::Entries& entries = familyOf(name, form);
  if (entries.empty()) return std::nullopt;  // as most are, and a form is costly
  return firstIn(entries, form(name), [&](const Definition& other) {
    return other.isReachable() && other.name->text != name.text && accepts(*other.name);
  });
}

std::vector<Definition> Evidence::neighbours(const Name& name, Form form, size_t reach) const {
  const SymbolIndex::Entries& entries = familyOf(name, form);
  auto first = entries.lower_bound(form(name));
  auto last = first;
  for (size_t step = 0; step < reach && (first != entries.begin() || last != entries.end()); ++step) {
    if (first != entries.begin()) --first;
    if (last != entries.end()) ++last;
  }
  std::vector<Definition> found;
  for (const auto& [value, entry] : llvm::make_range(first, last)) {
    if (const Found definition = presentAs(entry)) found.push_back(*definition);
  }
  return found;
}

bool Evidence::isBuilt(const BuildTarget& target) const {
  return llvm::any_of(target.files, [&](const std::string& file) {
    const std::vector<Image>& images = store().open(onDisk(file)).binary.images;
    return llvm::any_of(images, [](const Image& image) { return image.symbols != nullptr; });
  });
}

// Every file of a process that fails shares its largest group, so that one is not walked.
std::pair<size_t, bool> Evidence::filesSearched() const {
  const auto size = [](const Providers* group) { return group->presentFiles().size(); };
  const Providers* largest = *llvm::max_element(
      groups_, [&](const Providers* left, const Providers* right) { return size(left) < size(right); });
  llvm::StringSet<> more;
  for (const Providers* group : groups_) {
    if (group == largest) continue;
    for (const StringRef file : group->presentFiles().keys()) {
      if (!largest->presentFiles().contains(file)) more.insert(file);
    }
  }
  return {size(largest) + more.size(), llvm::any_of(groups_, std::mem_fn(&Providers::hasOthers))};
}

bool Evidence::isClass(StringRef qualifiedName) const {
  readNear();
  return index_.isClass(qualifiedName);
}

bool Evidence::isAlsoUsed(StringRef raw) const {
  return llvm::any_of(index_.usersOf(raw), [&](const Image* user) {
    const Provider* provider = providerOf(user).first;
    return provider != nullptr && provider->relation == Relation::Self;
  });
}

}  // namespace linkproof
