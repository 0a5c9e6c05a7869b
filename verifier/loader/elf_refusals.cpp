// What glibc and musl reject apart from a missing library or symbol.
#include "loader/load.h"
#include "loader/refusal.h"

namespace linkproof {
namespace {

bool isCLibrary(const Node& node) {
  return inTable("libc.so* ld-linux* ld64.so.* ld-musl-* libc.musl-*", fileName(node.place.path)) ||
         inTable("libc.so* libc.musl-*", node.image->id);
}

/// The files that a load adds to what the process had.
std::vector<size_t> mappedBy(const Process& process, size_t load) {
  std::vector<bool> present(process.nodes.size());
  if (!process.loads[load].global) {
    for (const size_t index : globalScope(process)) present[index] = true;
  }
  std::vector<size_t> mapped;
  for (const auto& [index, node] : llvm::enumerate(process.nodes)) {
    if (node.load == load && !present[index] && node.file != nullptr && !isCLibrary(node))
      mapped.push_back(index);
  }
  return mapped;
}

std::optional<size_t> firstDefiner(const Process& process, const std::vector<size_t>& scope,
                                   const Import& import) {
  for (const size_t index : scope) {
    const Image& image = *process.nodes[index].image;
    if (image.symbols && image.symbols->find(import, process.loader->traits.versioning)) return index;
  }
  return std::nullopt;
}

/// Each mapped file whose thread-local block must lie at a fixed offset, with the first that reaches it so.
std::map<size_t, size_t> staticTlsBlocks(const Process& process, size_t load,
                                         const std::vector<size_t>& mapped) {
  std::map<size_t, size_t> blocks;
  const std::vector<size_t> scope = scopeOf(process, load);
  for (const size_t user : mapped) {
    for (const StringRef name :
         process.loader->paths.store->demands(*process.nodes[user].image).initialExec) {
      const std::optional<size_t> owner =
          name.empty() ? user : firstDefiner(process, scope, {.name = name, .key = gnuHash(name)});
      if (owner && llvm::binary_search(mapped, *owner)) blocks.try_emplace(*owner, user);
    }
  }
  return blocks;
}

std::string nameOf(const Process& process, size_t node) {
  return fileName(process.nodes[node].place.path).str();
}

// A process sets this much aside for all that it will ever open, and what rounding to its alignment leaves.
void checkGlibcTls(const Process& process, size_t load, const std::vector<size_t>& mapped,
                   std::vector<Refusal>& found) {
  constexpr uint64_t kSurplus = 1664;
  uint64_t alignment = 64;
  uint64_t atMost = 0;
  for (const auto& [index, node] : llvm::enumerate(process.nodes)) {
    const Image::Elf& elf = node.image->elf;
    if (llvm::binary_search(mapped, index)) {
      atMost += elf.tlsSize + (elf.tlsAlignment > 64 ? kSurplus : 0);
    } else {
      alignment = std::max(alignment, elf.tlsAlignment);
    }
  }
  if (atMost <= kSurplus / 2) return;

  uint64_t total = 0;
  std::vector<std::pair<uint64_t, size_t>> blocks;
  for (const auto& [owner, user] : staticTlsBlocks(process, load, mapped)) {
    const Image::Elf& elf = process.nodes[owner].image->elf;
    if (elf.tlsAlignment > alignment) {
      found.push_back({.cause = "static-tls",
                       .found = cat("its initial-exec thread-local variables are aligned to ",
                                    elf.tlsAlignment, " bytes, but the process allows only ", alignment),
                       .node = owner});
    }
    total += elf.tlsSize;
    blocks.emplace_back(elf.tlsSize, owner);
  }
  if (total <= kSurplus / 2) return;
  llvm::sort(blocks, std::greater());
  Strings shares;
  for (const auto& [size, owner] : blocks) shares.push_back(cat(size, " in ", nameOf(process, owner)));
  found.push_back(
      {.cause = "static-tls",
       .found = cat("it needs ", total, " bytes of static TLS",
                    blocks.size() > 1 ? cat(" (", abridged(shares), ")") : "",
                    ", and all plugins of a process share ", kSurplus),
       .library = blocks.size() > 1 ? nameOf(process, blocks[1].second) : "",
       .node = blocks.front().second,
       .hazard = total < kSurplus + alignment ? "in a process that has opened other such libraries" : ""});
}

const Image* realCLibrary(const Process& process, StringRef witness) {
  for (const Node& node : process.nodes) {
    if (node.file != nullptr && isCLibrary(node) && node.image->exports(witness)) return node.image;
  }
  return nullptr;
}

/// The release of the glibc in a process, if that is a real one.
Version loadedGlibc(const Process& process) {
  Version newest;
  const Image* libc = realCLibrary(process, "gnu_get_libc_version");
  if (libc == nullptr) return newest;
  for (StringRef name : libc->elf.versions) {
    if (name.consume_front("GLIBC_")) newest = std::max(newest, Version::parse(name).value_or(Version{}));
  }
  return newest;
}

bool needsVersion(const Image& image, StringRef version) {
  return llvm::any_of(image.elf.versionNeeds,
                      [&](const VersionNeed& need) { return need.version == version; });
}

// Before 2.36 glibc passes over DT_RELR, and the file crashes. So a linker adds a version that those lack.
void checkGlibcRelr(const Image& image, size_t node, Version loaded, Version oldest,
                    std::vector<Refusal>& found) {
  if (!image.elf.packedRelocations || needsVersion(image, "GLIBC_ABI_DT_RELR")) return;
  const bool isSeen =
      !image.elf.versionNeeds.empty() && llvm::any_of(image.dependencies, [](const Dependency& library) {
        return library.name.starts_with("libc.so.");
      });
  const auto isOld = [](Version release) { return release && release < Version{{2, 36}}; };
  if (!isSeen && !isOld(loaded) && !isOld(oldest)) return;
  found.push_back({.cause = "packed-relocations",
                   .found = "it has packed relocations (DT_RELR), but not the marker GLIBC_ABI_DT_RELR",
                   .onlyBy = isSeen ? "" : "glibc before 2.36, where it crashes",
                   .node = node});
}

bool hasGaps(const Process& process) {
  return llvm::any_of(process.nodes, [](const Node& node) {
    return llvm::any_of(node.edges, [](const Edge& edge) { return !edge.node && !edge.optional; });
  });
}

/// Some distributions build glibc without its assertions, and its text shows whether a real one has this.
bool assertsOnVersionTable(const Process& process) {
  return llvm::none_of(process.nodes, [](const Node& node) {
    return node.file != nullptr && inTable("ld-linux* ld64.so.*", node.image->id) &&
           !node.image->bytes.contains("version->filename");
  });
}

// The libraries of a filter go before it in the list, and the dlopen of one did not relocate those.
void checkGlibcFilter(const Process& process, size_t root, const std::vector<size_t>& mapped, Version oldest,
                      std::vector<Refusal>& found) {
  const auto isOld = [](Version release) { return release && release < Version{{2, 32}}; };
  const Node& node = process.nodes[root];
  for (const auto& [dependency, edge] : llvm::zip(node.image->dependencies, node.edges)) {
    if (!dependency.filter || !edge.node || !llvm::binary_search(mapped, *edge.node)) continue;
    // RHEL 8 took the fix into its 2.28, and nothing in the loader's file shows whether a build has it.
    const Version present = loadedGlibc(process);
    if (isOld(oldest) || (present && present < Version{{2, 28}})) {
      found.push_back({"filter-as-module",
                       cat("it is linked as a filter for ", edge.name),
                       {},
                       "glibc before 2.32, where it crashes",
                       edge.name,
                       root});
    } else if (isOld(present)) {
      found.push_back({"filter-as-module",
                       cat("it is linked as a filter for ", edge.name),
                       {},
                       "",
                       edge.name,
                       root,
                       "with glibc before 2.32, unless the distribution has patched that"});
    }
  }
}

// Both of these end the process with a failed assertion.
void checkGlibcVersions(const Process& process, size_t load, size_t index, std::vector<Refusal>& found) {
  const Image& image = *process.nodes[index].image;
  StringRef previous;
  for (const VersionNeed& need : image.elf.versionNeeds) {
    if (std::exchange(previous, need.library) == need.library) continue;
    const auto loaded = process.nodeOfName.find(need.library);
    if (loaded == process.nodeOfName.end()) {
      const auto isIt = [&](const Dependency& library) { return library.name == need.library; };
      if (!hasGaps(process) && llvm::none_of(image.dependencies, isIt) &&
          !inTable("libc.so.* ld-linux* ld64.so.*", need.library))
        found.push_back({"version-of-unloaded-library",
                         cat("it needs the symbol version ", need.version, " of ", need.library,
                             ", but does not load that library"),
                         {},
                         "",
                         need.library.str(),
                         index});
      continue;
    }
    const Node& library = process.nodes[loaded->second];
    if (library.file == nullptr || !library.image->elf.versions.empty() ||
        !library.image->elf.versionNeeds.empty())
      continue;
    const std::vector<size_t> scope = scopeOf(process, load);
    for (const Import& import : process.loader->paths.store->imports(image).list) {
      const Edge* named = namedEdge(process.nodes[index], import);
      if (named == nullptr || named->name != need.library ||
          firstDefiner(process, scope, import) != loaded->second)
        continue;
      found.push_back({"version-table-missing",
                       cat("it needs ", import.name, "@", import.version, ", but ", library.place.display(),
                           " has no symbol versions"),
                       {},
                       "",
                       need.library.str(),
                       index,
                       assertsOnVersionTable(process) ? "" : "with the glibc of most distributions"});
      break;
    }
  }
}

// musl does not see an IFUNC when it looks a name up, and has no relocation that runs one.
void checkMuslResolvers(const Process& process, const std::vector<size_t>& mapped,
                        std::vector<Refusal>& found) {
  const Store& store = *process.loader->paths.store;
  llvm::StringMap<size_t> indirect;
  for (const size_t index : mapped) {
    const Demands& demands = store.demands(*process.nodes[index].image);
    for (const StringRef name : demands.indirectExports) indirect.try_emplace(name, index);
    if (demands.callsResolvers)
      found.push_back({.cause = "indirect-function",
                       .found = "it defines and calls an indirect function (IFUNC)",
                       .node = index});
  }
  for (const size_t index : indirect.empty() ? std::vector<size_t>() : mapped) {
    for (const Import& import : store.imports(*process.nodes[index].image).list) {
      const auto owner = indirect.find(import.name);
      if (import.weak || owner == indirect.end()) continue;
      const auto hasPlainOne = [&](const Node& other) {
        return other.image->exports(import.name) &&
               !llvm::is_contained(store.demands(*other.image).indirectExports, import.name);
      };
      if (llvm::any_of(process.nodes, hasPlainOne)) continue;
      found.push_back({"indirect-function",
                       cat("it calls ", import.name, ", an indirect function (IFUNC) in ",
                           nameOf(process, owner->second)),
                       {},
                       "",
                       nameOf(process, owner->second),
                       index});
      break;
    }
  }
}

}  // namespace

Refusal glibcRefusalOfProgram(const Image& image) {
  return {.cause = "executable-as-module",
          .found = image.elf.fixedAddress
                       ? "it is named as a plugin, but linked as an executable"
                       : "it is named as a plugin, but linked as a position-independent executable",
          .from = image.elf.fixedAddress ? Version{} : Version{{2, 30}}};
}

std::vector<Refusal> glibcRefusals(const Process& process, size_t load, bool opened, Version oldest) {
  std::vector<Refusal> found;
  const std::vector<size_t> mapped = mappedBy(process, load);
  for (const size_t index : mapped) {
    const Image& image = *process.nodes[index].image;
    if (process.nodes[index].system) continue;
    if (opened && image.elf.refusesDlopen)
      found.push_back({.cause = "marked-no-dlopen",
                       .found = "it is loaded with dlopen, but has the flag DF_1_NOOPEN",
                       .node = index});
    if (image.elf.isaLevel >= 3) {
      const std::string level = cat("x86-64-v", image.elf.isaLevel);
      found.push_back({.cause = "isa-level",
                       .found = cat("it is marked as needing ", level),
                       .node = index,
                       .hazard = "on older CPUs"});
    }
    if (image.elf.packedRelocations) checkGlibcRelr(image, index, loadedGlibc(process), oldest, found);
    checkGlibcVersions(process, load, index, found);
  }
  if (!opened) return found;
  checkGlibcFilter(process, process.loads[load].root, mapped, oldest, found);
  checkGlibcTls(process, load, mapped, found);
  return found;
}

std::vector<Refusal> muslRefusals(const Process& process, size_t load, bool opened, Version oldest) {
  std::vector<Refusal> found;
  const std::vector<size_t> mapped = mappedBy(process, load);
  // musl has no versions to tell its release by. 1.2.4 came to read DT_RELR, and dropped this name.
  const bool isOld = realCLibrary(process, "fopen64") != nullptr;
  for (const size_t index : mapped) {
    const Image& image = *process.nodes[index].image;
    if (image.elf.packedRelocations && (isOld || (oldest && oldest < Version{{1, 2, 4}})))
      found.push_back({.cause = "packed-relocations",
                       .found = "it has packed relocations (DT_RELR)",
                       .onlyBy = "musl before 1.2.4, where it crashes",
                       .node = index});
  }
  checkMuslResolvers(process, mapped, found);
  for (const auto& [owner, user] :
       opened ? staticTlsBlocks(process, load, mapped) : std::map<size_t, size_t>()) {
    found.push_back({.cause = "static-tls",
                     .found = cat("it uses the thread-local variables of ", nameOf(process, owner),
                                  " as static TLS, which musl does not give to a plugin"),
                     .node = user});
  }
  return found;
}

}  // namespace linkproof
