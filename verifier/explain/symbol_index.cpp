#include "explain/symbol_index.h"

#include "base/parallel.h"
#include "image/demangle.h"

namespace linkproof {
namespace {

constexpr size_t kImagesPerThread = 32;

SymbolIndex::Entry entryFor(const Image& image, const Symbol& symbol, const Name* name) {
  // The linker's table repeats each export.
  return {&image, name, symbol.exported || image.exports(symbol.name),
          symbol.external && image.kind == ImageKind::Object};
}

}  // namespace

Strings fortranSpellingsOf(StringRef raw) {
  if (isMangled(raw)) return {};
  if (raw.ends_with("_")) return {raw.drop_back().str()};
  return {cat(raw.lower(), "_")};
}

void SymbolIndex::want(StringRef raw) {
  const auto add = [&](StringRef name) {
    return wanted_.try_emplace(name, Wanted{gnuHash(name)}).first->first();
  };
  asked_.push_back(add(raw));
  llvm::for_each(fortranSpellingsOf(raw), add);
}

void SymbolIndex::want(const Name& name) {
  if (!name.raw.empty()) want(StringRef(name.raw));
  addKeysOf(name, /*inAnyScope=*/true);
  hasAnyHead_ = true;
}

void SymbolIndex::addKey(StringRef key, StringRef scope) {
  keys_[key].insert(scope);
}

// Every near miss of a name shares its innermost scope too, but for the scopes that causes are about: those
// of flags, of versions, and of the standard library, which mangling abbreviates.
void SymbolIndex::addKeysOf(const Name& name, bool inAnyScope) {
  const StringRef scope = name.scopes.empty() ? StringRef() : name.scopes.back();
  inAnyScope = inAnyScope || scope.empty() || name.flag() || inTable("gflags google", scope) ||
               name.scopes.front() == "std" || llvm::any_of(scope.split('<').first, llvm::isDigit);
  addKey(name.key(), inAnyScope ? "" : keyOf(scope));
  heads_.insert(headOf(format_, name.raw).first);
  if (!scope.empty()) {
    llvm::StringSet<>& outer = outerScopes_[name.key()];
    outer.insert("");
    if (name.scopes.size() > 1) outer.insert(keyOf(name.scopes[name.scopes.size() - 2]));
  }
  // Its scope is a class if that has a constructor, a vtable or a const method.
  if (!name.parameters && !scope.empty() && name.special.empty()) {
    addKey(keyOf(scope), "");
    dataScopes_.insert(keyOf(scope));
  }
}

bool SymbolIndex::isNear(Format format, StringRef raw) const {
  const auto [head, scope] = headOf(format, raw);
  const auto [own, inside] = raw.starts_with("?") ? raw.substr(1).split('@') : std::pair(head, scope);
  if (const auto outer = outerScopes_.find(own);
      outer != outerScopes_.end() && outer->second.contains(inside.split('@').first))
    return true;
  if (!hasAnyHead_ && !heads_.contains("") && !head.empty() && !heads_.contains(head) &&
      !dataScopes_.contains(head) && !(dataScopes_.contains(scope) && raw.ltrim('_').starts_with("ZNK")))
    return false;
  llvm::SmallVector<const llvm::StringSet<>*, 4> wantedIn;
  forEachKey(format, raw, [&](StringRef key) {
    const auto found = keys_.find(key);
    if (found != keys_.end()) wantedIn.push_back(&found->second);
  });
  if (wantedIn.empty()) return false;
  const auto isWantedIn = [&](StringRef scope) {
    return llvm::any_of(wantedIn, [&](const llvm::StringSet<>* scopes) { return scopes->contains(scope); });
  };
  bool found = isWantedIn("");
  if (!found) forEachKey(format, raw, [&](StringRef key) { found = found || isWantedIn(key); });
  return found;
}

SymbolIndex::Known& SymbolIndex::knownAs(Format format, StringRef raw) {
  // `_f` is one name on a Mac, and another elsewhere.
  return format == format_ ? known_[raw] : known_[cat(formatName(format), "\n", raw)];
}

const Name& SymbolIndex::nameOf(StringRef raw) {
  Known& known = known_[raw];
  if (!std::exchange(known.isParsed, true)) known.name = parseSymbol(format_, raw);
  return known.name;
}

std::vector<SymbolIndex::Selected> SymbolIndex::selectExact(const Image& image, Depth depth) const {
  // A library's hash table answers faster than its symbols can be listed, unless it has few of them.
  constexpr size_t kBytesPerLookup = 256;
  std::vector<Selected> found;
  const bool exportsOnly = depth == Depth::Exports && image.kind != ImageKind::Object;
  if (exportsOnly && (image.macho.stub || wanted_.size() * kBytesPerLookup < image.bytes.size())) {
    for (const auto& wanted : wanted_) {
      if (image.symbols->find({.name = wanted.first(), .key = wanted.second.hash}, Versioning::DefaultOnly))
        found.push_back({{}, wanted.first().str()});
    }
    return found;
  }
  image.symbols->forEach([&](const Symbol& symbol) {
    if (symbol.defined && isWanted(symbol.name) && (!exportsOnly || image.exports(symbol.name)))
      found.push_back({symbol, withoutImportPrefix(symbol.name).str()});
  });
  return found;
}

void SymbolIndex::readExact(std::vector<const Image*> images, Depth depth) {
  llvm::erase_if(images, [&](const Image* image) { return !image->symbols || read_[image].exact >= depth; });
  std::vector<std::vector<Selected>> selected(images.size());
  forEachIndex(images.size(), kImagesPerThread,
               [&](size_t index) { selected[index] = selectExact(*images[index], depth); });
  for (const auto& [image, symbols] : llvm::zip(images, selected)) {
    read_[image].exact = depth;
    for (auto& [symbol, name] : symbols) {
      symbol.name = name;
      wanted_[name].entries.push_back(entryFor(*image, symbol, nullptr));
    }
  }
}

std::vector<SymbolIndex::Selected> SymbolIndex::selectNear(const Image& image, bool withUses) const {
  std::vector<Selected> found;
  image.symbols->forEach([&](const Symbol& symbol) {
    if ((symbol.defined || withUses) && isNear(image.format, symbol.name))
      found.push_back({symbol, symbol.name.str()});
  });
  return found;
}

void SymbolIndex::readNear(std::vector<const Image*> images, bool withUses) {
  llvm::erase_if(images, [&](const Image* image) {
    return !image->symbols || (withUses ? read_[image].uses : read_[image].definitions);
  });
  if (images.empty()) return;
  if (!std::exchange(hasKeys_, true)) {
    for (const StringRef raw : asked_) addKeysOf(nameOf(raw), /*inAnyScope=*/false);
  }
  std::vector<std::vector<Selected>> selected(images.size());
  forEachIndex(images.size(), kImagesPerThread,
               [&](size_t index) { selected[index] = selectNear(*images[index], withUses); });

  constexpr size_t kNamesPerThread = 256;
  std::vector<std::tuple<Known*, Format, StringRef>> unparsed;
  for (const auto& [image, symbols] : llvm::zip(images, selected)) {
    for (const Selected& each : symbols) {
      Known& known = knownAs(image->format, each.name);
      if (!std::exchange(known.isParsed, true)) unparsed.emplace_back(&known, image->format, each.name);
    }
  }
  forEachIndex(unparsed.size(), kNamesPerThread, [&](size_t index) {
    const auto [known, format, raw] = unparsed[index];
    known->name = parseSymbol(format, raw);
  });

  for (const auto& [image, symbols] : llvm::zip(images, selected)) {
    const bool hadDefinitions = std::exchange(read_[image].definitions, true);
    read_[image].uses = withUses;
    for (auto& [symbol, name] : symbols) {
      symbol.name = name;
      Known& known = knownAs(image->format, name);
      if (!known.isFiled) file(known);
      if (!symbol.defined) {
        known.users.push_back(image);
      } else if (known.family != nullptr && !hadDefinitions) {
        known.family->entries.push_back(entryFor(*image, symbol, &known.name));
      }
    }
  }
}

void SymbolIndex::file(Known& known) {
  const Name& name = known.name;
  const bool makesOrEnds = !name.scopes.empty() && keyOf(name.base) == keyOf(name.scopes.back());
  if (name.parameters && (makesOrEnds || name.parameters->ends_with("const")))
    classes_.insert(llvm::join(name.scopes, "::"));
  if (!name.special.empty()) classes_.insert(name.qualified());
  if (const std::string key = name.key(); keys_.contains(key)) known.family = &families_[key];
  known.isFiled = true;
}

llvm::ArrayRef<SymbolIndex::Entry> SymbolIndex::exact(StringRef raw) const {
  const auto wanted = wanted_.find(raw);
  if (wanted == wanted_.end()) return {};
  return wanted->second.entries;
}

const SymbolIndex::Entries& SymbolIndex::near(const Name& name, Form form) {
  Family& family = families_[name.key()];
  Entries& sorted = family.byForm[form];
  // An inline function is defined in every object that uses it.
  llvm::SmallDenseMap<const Name*, std::string> forms;
  for (const Entry& entry : llvm::drop_begin(family.entries, sorted.size())) {
    const auto [known, isNew] = forms.try_emplace(entry.name);
    if (isNew) known->second = form(*entry.name);
    sorted.emplace(known->second, entry);
  }
  return sorted;
}

llvm::ArrayRef<const Image*> SymbolIndex::usersOf(StringRef raw) const {
  const auto known = known_.find(raw);
  if (known == known_.end()) return {};
  return known->second.users;
}

}  // namespace linkproof
