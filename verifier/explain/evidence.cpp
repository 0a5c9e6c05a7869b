#include "explain/evidence.h"

#include "checks/phrases.h"

namespace linkproof {

std::string Provider::describe() const {
  return cat(file, image->member.empty() ? "" : cat("(", image->member, ")"),
             target == nullptr ? "" : cat(" (", linkproof::describe(*target), ")"));
}

Evidence::Evidence(std::vector<Provider> providers, const std::vector<Name>& wanted)
    : providers_(std::move(providers)) {
  llvm::StringSet<> keys;
  llvm::StringSet<> rawNames;
  for (const Name& name : wanted) {
    keys.insert(name.key());
    rawNames.insert(name.raw);
    if (!name.parameters && !name.scopes.empty()) keys.insert(keyOf(name.scopes.back()));
  }
  for (const Provider& provider : providers_) {
    const Image& image = *provider.image;
    if (!image.symbols) continue;
    // A library that is not linked counts only if it has the very symbol, and its hash table tells that.
    if (provider.relation == Relation::Unlinked && image.kind != ImageKind::Object) {
      for (const Name& name : wanted) {
        if (image.exports(name.raw)) add(provider, {.name = name.raw});
      }
      continue;
    }
    image.symbols->forEach([&](const Symbol& symbol) {
      bool matters = rawNames.contains(symbol.name);
      if (!matters && provider.relation != Relation::Unlinked) {
        forEachKey(image.format, symbol.name,
                   [&](StringRef key) { matters = matters || keys.contains(key); });
      }
      if (matters) add(provider, symbol);
    });
  }
}

void Evidence::add(const Provider& provider, const Symbol& symbol) {
  Name name = parseSymbol(provider.image->format, symbol.name);
  const std::string scope = llvm::join(name.scopes, "::");
  const bool makesOrEnds =
      name.parameters && !name.scopes.empty() && keyOf(name.base) == keyOf(name.scopes.back());
  if (makesOrEnds || (name.parameters && name.parameters->ends_with("const"))) classes_.insert(scope);
  if (!name.special.empty()) classes_.insert(name.qualified());
  if (!symbol.defined) {
    if (provider.relation == Relation::Self) used_.insert(symbol.name);
    return;
  }
  std::vector<Definition>& definitions = byKey_[name.key()];
  // The linker's table repeats each export.
  const bool exported = symbol.exported || provider.image->exports(symbol.name);
  definitions.push_back(
      {std::move(name), &provider, exported, symbol.external && provider.image->kind == ImageKind::Object});
}

llvm::ArrayRef<Definition> Evidence::near(const Name& name) const {
  const auto definitions = byKey_.find(name.key());
  if (definitions == byKey_.end()) return {};
  return definitions->second;
}

const Definition* Evidence::exact(const Name& name,
                                  llvm::function_ref<bool(const Definition&)> accepts) const {
  for (const Definition& definition : near(name)) {
    if (definition.name.raw == name.raw && accepts(definition)) return &definition;
  }
  return nullptr;
}

const Definition* Evidence::similar(const Name& name, llvm::function_ref<bool(const Name&)> accepts) const {
  for (const Definition& definition : near(name)) {
    if (definition.isReachable() && definition.name.text != name.text && accepts(definition.name))
      return &definition;
  }
  return nullptr;
}

}  // namespace linkproof
