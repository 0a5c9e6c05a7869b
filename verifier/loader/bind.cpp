#include "loader/bind.h"

#include <llvm/ADT/SetVector.h>

#include "base/parallel.h"
#include "loader/load.h"

namespace linkproof {
namespace {

bool provides(const Process& process, size_t provider, size_t user, const Import& import) {
  const Image& image = *process.nodes[provider].image;
  if (import.library == Import::kCoalesced && !image.macho.weakDefinitions && provider != user) return false;
  return image.symbols && !(import.copied && provider == user) &&
         image.symbols->find(import, process.loader->traits.versioning);
}

// A library with no versions at all satisfies every need. musl ignores versions.
void findMissingVersions(const Process& process, size_t index, std::vector<MissingVersion>& missing) {
  if (process.loader->traits.versioning != Versioning::Glibc) return;
  const Node& node = process.nodes[index];
  for (const VersionNeed& need : node.image->elf.versionNeeds) {
    // The library may be one that only another image needs.
    const auto edge =
        llvm::find_if(node.edges, [&](const Edge& other) { return other.name == need.library; });
    const auto loaded = process.nodeOfName.find(need.library);
    std::optional<size_t> library = edge != node.edges.end() ? edge->node : std::nullopt;
    if (edge == node.edges.end() && loaded != process.nodeOfName.end()) library = loaded->second;
    if (need.weak || !library) continue;
    const std::vector<StringRef>& versions = process.nodes[*library].image->elf.versions;
    if (!versions.empty() && !llvm::is_contained(versions, need.version))
      missing.push_back({index, &need, *library});
  }
}

void bindDirectImports(Process& process, size_t node, std::vector<Unbound>& unbound) {
  const Image& image = *process.nodes[node].image;
  if (image.format == Format::Elf) return;
  for (const Import& import : process.loader->paths.store->imports(image).list) {
    if (import.weak || isFlat(image, import)) continue;
    if (std::optional<Unbound> failure = process.loader->bindDirect(process, node, import))
      unbound.push_back(std::move(*failure));
  }
}

/// A node's own libraries, which most likely have its imports, and then the rest of its scope.
std::vector<size_t> likelyOrder(const Process& process, size_t node, const std::vector<size_t>& scope) {
  llvm::SmallSetVector<size_t, 16> own;
  for (const Edge& edge : process.nodes[node].edges) {
    if (edge.node) own.insert(*edge.node);
  }
  std::vector<size_t> order(own.begin(), own.end());
  llvm::copy_if(scope, std::back_inserter(order), [&](size_t index) { return !own.contains(index); });
  return order;
}

}  // namespace

bool isFlat(const Image& image, const Import& import) {
  return image.format == Format::Elf || import.library == Import::kAnywhere ||
         import.library == Import::kCoalesced;
}

Binder::Scope::Scope(const Process& process, size_t load)
    : order(scopeOf(process, load)), holds(process.nodes.size()) {
  constexpr size_t kManyImages = 192;
  for (const size_t node : order) {
    holds[node] = true;
    const Image& image = *process.nodes[node].image;
    if (order.size() < kManyImages || !image.isCheapToList() || process.nodes[node].file == nullptr ||
        !image.symbols) {
      unindexed.push_back(node);
      continue;
    }
    image.symbols->forEach([&](const Symbol& symbol) {
      if (symbol.defined && symbol.exported) exporters[gnuHash(symbol.name)].push_back(node);
    });
  }
}

// To know that a symbol exists any order will do, so the library that last gave one is asked first.
Binder::Flat Binder::bindFlat(const Process& process, const Scope& scope, size_t node,
                              const std::vector<const Import*>& imports) {
  std::vector<size_t> order = likelyOrder(process, node, scope.unindexed);
  Flat result;
  llvm::SmallDenseSet<size_t, 32> used;
  const auto use = [&](size_t provider) {
    if (used.insert(provider).second) result.providers.push_back(process.nodes[provider].image);
  };
  for (const Import* import : imports) {
    // A version names the library that had the symbol when the file was linked.
    const Edge* named = namedEdge(process.nodes[node], *import);
    if (named != nullptr && named->node && provides(process, *named->node, node, *import)) {
      use(*named->node);
      continue;
    }
    const auto has = [&](size_t index) { return provides(process, index, node, *import); };
    if (const auto provider = llvm::find_if(order, has); provider != order.end()) {
      use(*provider);
      std::rotate(order.begin(), provider, provider + 1);
      continue;
    }
    const auto indexed = scope.exporters.find(import->key);
    const llvm::ArrayRef<size_t> others =
        indexed != scope.exporters.end() ? llvm::ArrayRef(indexed->second) : llvm::ArrayRef<size_t>();
    const auto* provider = llvm::find_if(others, has);
    provider != others.end() ? use(*provider) : result.unbound.push_back(import);
  }
  return result;
}

std::vector<const Import*> Binder::unboundFlat(const Process& process, const Scope& scope,
                                               size_t node) const {
  const Image& image = *process.nodes[node].image;
  const auto bindAll = [&] {
    std::vector<const Import*> imports;
    for (const Import& import : process.loader->paths.store->imports(image).list) {
      if (!import.weak && isFlat(image, import)) imports.push_back(&import);
    }
    return bindFlat(process, scope, node, imports);
  };
  bool fresh = false;
  const Flat& first = flat_.get({&image, process.loader->traits.versioning}, [&] {
    fresh = true;
    return bindAll();
  });
  if (fresh) return first.unbound;
  const auto isInScope = [&](const Image* provider) {
    const auto index = process.nodeOfImage.find(provider);
    return index != process.nodeOfImage.end() && scope.holds[index->second];
  };
  if (!llvm::all_of(first.providers, isInScope)) return bindAll().unbound;
  return first.unbound.empty() ? first.unbound : bindFlat(process, scope, node, first.unbound).unbound;
}

void Binder::bind(Process& process, size_t load, llvm::function_ref<bool(const Node&)> wanted) const {
  process.unbound.clear();
  process.missingVersions.clear();
  const Scope scope(process, load);

  // Windows has no flat imports, and loads more DLLs as it follows forwarders, so its nodes are bound in
  // turn.
  const bool grows = process.loader->target.format == Format::Pe;
  for (size_t first = 0; first < process.nodes.size();) {
    const size_t count = process.nodes.size() - first;
    std::vector<std::vector<Unbound>> unbound(count);
    std::vector<std::vector<MissingVersion>> versions(count);
    forEachIndex(count, grows ? SIZE_MAX : 16, [&](size_t offset) {
      const size_t node = first + offset;
      if (!wanted(process.nodes[node])) return;
      findMissingVersions(process, node, versions[offset]);
      bindDirectImports(process, node, unbound[offset]);
      if (grows) return;
      for (const Import* import : unboundFlat(process, scope, node))
        unbound[offset].push_back({node, import});
    });
    for (size_t offset = 0; offset < count; ++offset) {
      llvm::move(unbound[offset], std::back_inserter(process.unbound));
      llvm::append_range(process.missingVersions, versions[offset]);
    }
    first += count;
  }
}

}  // namespace linkproof
