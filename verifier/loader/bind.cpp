#include "loader/bind.h"

#include "base/parallel.h"

namespace linkproof {
namespace {

bool provides(const Process& process, size_t provider, size_t user, const Import& import) {
  const Image& image = *process.nodes[provider].image;
  return image.symbols && !(import.copied && provider == user) &&
         image.symbols->find(import, process.loader->traits.versioning);
}

// A library with no versions at all satisfies every need. musl ignores versions.
void findMissingVersions(const Process& process, size_t index, std::vector<MissingVersion>& missing) {
  if (process.loader->traits.versioning != Versioning::Glibc) return;
  const Node& node = process.nodes[index];
  for (const VersionNeed& need : node.image->elf.versionNeeds) {
    const auto edge =
        llvm::find_if(node.edges, [&](const Edge& other) { return other.name == need.library; });
    if (need.weak || edge == node.edges.end() || edge->state != Edge::State::Found) continue;
    const std::vector<StringRef>& versions = process.nodes[edge->node].image->elf.versions;
    if (!versions.empty() && !llvm::is_contained(versions, need.version))
      missing.push_back({index, &need, edge->node});
  }
}

void bindDirectImports(Process& process, size_t node, std::vector<Unbound>& unbound) {
  const Image& image = *process.nodes[node].image;
  if (image.format == Format::Elf) return;
  for (const Import& import : process.loader->environment.store->imports(image).list) {
    if (import.weak || isFlat(image, import)) continue;
    Binding binding = process.loader->bindDirect(process, node, import);
    if (binding.state == Binding::State::NotExported) {
      unbound.push_back({node, &import, Unbound::Reason::NotExported, std::move(binding.library)});
    } else if (binding.state == Binding::State::Unseen) {
      const auto reason =
          binding.library.empty() ? Unbound::Reason::HostUnseen : Unbound::Reason::LibraryUnseen;
      unbound.push_back({node, &import, reason, std::move(binding.library)});
    }
  }
}

}  // namespace

bool isJudged(const Process& process, const Node& node) {
  return !node.host && !node.image->macho.stub &&
         !(node.system &&
           (process.loader->environment.selfContained || !process.loader->traits.seesWholeSystem));
}

bool isFlat(const Image& image, const Import& import) {
  return image.format == Format::Elf || import.library == Import::kAnywhere ||
         import.library == Import::kCoalesced;
}

const Node* providerOf(const Process& process, size_t node, const Import& import) {
  for (size_t index = 0; index < process.nodes.size(); ++index) {
    if (provides(process, index, node, import)) return &process.nodes[index];
  }
  return nullptr;
}

// To know that a symbol exists any order will do, so the library that last gave one is asked first.
Binder::Flat Binder::bindFlat(const Process& process, size_t node,
                              const std::vector<const Import*>& imports) {
  std::vector<size_t> order;
  std::vector<bool> listed(process.nodes.size());
  for (const Edge& edge : process.nodes[node].edges) {
    if (edge.state != Edge::State::Found || listed[edge.node]) continue;
    listed[edge.node] = true;
    order.push_back(edge.node);
  }
  for (size_t index = 0; index < process.nodes.size(); ++index) {
    if (!listed[index]) order.push_back(index);
  }

  Flat result;
  std::vector<bool> used(process.nodes.size());
  const auto use = [&](size_t provider) {
    if (!used[provider]) result.providers.push_back(process.nodes[provider].image);
    used[provider] = true;
  };
  for (const Import* import : imports) {
    // A version names the library that had the symbol when the file was linked.
    const Edge* named =
        import->library >= 0 ? &process.nodes[node].edges[static_cast<size_t>(import->library)] : nullptr;
    if (named != nullptr && named->state == Edge::State::Found &&
        provides(process, named->node, node, *import)) {
      use(named->node);
      continue;
    }
    const auto provider =
        llvm::find_if(order, [&](size_t index) { return provides(process, index, node, *import); });
    if (provider == order.end()) {
      result.unbound.push_back(import);
      continue;
    }
    use(*provider);
    std::rotate(order.begin(), provider, provider + 1);
  }
  return result;
}

std::vector<const Import*> Binder::unboundFlat(const Process& process, size_t node) const {
  const Image& image = *process.nodes[node].image;
  const auto bindAll = [&] {
    std::vector<const Import*> imports;
    for (const Import& import : process.loader->environment.store->imports(image).list) {
      if (!import.weak && isFlat(image, import)) imports.push_back(&import);
    }
    return bindFlat(process, node, imports);
  };
  bool fresh = false;
  const Flat& first = flat_.get({&image, process.loader->traits.versioning}, [&] {
    fresh = true;
    return bindAll();
  });
  if (fresh) return first.unbound;
  if (!llvm::all_of(first.providers,
                    [&](const Image* provider) { return process.nodeOfImage.contains(provider); })) {
    return bindAll().unbound;
  }
  return first.unbound.empty() ? first.unbound : bindFlat(process, node, first.unbound).unbound;
}

void Binder::bind(Process& process) const {
  // Windows loads more DLLs as it follows forwarders, so its nodes are bound in turn.
  const bool grows = process.rootImage().format == Format::Pe;
  for (size_t first = 0; first < process.nodes.size();) {
    const size_t count = process.nodes.size() - first;
    std::vector<std::vector<Unbound>> unbound(count);
    std::vector<std::vector<MissingVersion>> versions(count);
    forEachIndex(count, grows ? SIZE_MAX : 16, [&](size_t offset) {
      const size_t node = first + offset;
      if (!isJudged(process, process.nodes[node])) return;
      findMissingVersions(process, node, versions[offset]);
      bindDirectImports(process, node, unbound[offset]);
      for (const Import* import : unboundFlat(process, node)) {
        const auto lacksVersion = [&](const MissingVersion& missing) {
          return missing.need->version == import->version;
        };
        if (llvm::none_of(versions[offset], lacksVersion)) unbound[offset].push_back({node, import});
      }
    });
    for (size_t offset = 0; offset < count; ++offset) {
      llvm::move(unbound[offset], std::back_inserter(process.unbound));
      llvm::append_range(process.missingVersions, versions[offset]);
    }
    first += count;
  }
}

}  // namespace linkproof
