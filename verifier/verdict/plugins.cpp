#include "verdict/plugins.h"

#include <map>

#include <llvm/ADT/MapVector.h>

#include "base/parallel.h"
#include "verdict/hosts.h"

namespace linkproof {
namespace {

constexpr size_t kSample = 256;  // of a plugin's imports

/// What a file lacks that a host could supply.
struct Wants {
  Strings libraries;
  std::vector<const Import*> imports;
  std::vector<const Import*> hidden;  ///< behind a missing library, and they may be the host's all the same

  auto size() const { return std::pair(libraries.size(), imports.size()); }
  bool empty() const { return libraries.empty() && imports.empty(); }
};

Wants wantsOf(const LoadResult& process) {
  Wants wants;
  for (const Node& node : process.nodes) {
    for (const Edge& edge : node.edges) {
      const LibraryStatus status = process.statusOf(edge);
      if (!node.host && (status == LibraryStatus::Missing || status == LibraryStatus::InPartialLayer))
        wants.libraries.push_back(edge.name);
    }
  }
  for (const UnboundImport& unbound : process.imports) {
    using enum ImportStatus;
    const bool isLateInGlibc = unbound.status == TooNew && unbound.import->version.empty() &&
                               unbound.release.runtime == Runtime::Glibc;
    if (unbound.behindMissingLibrary) {
      if (unbound.node == process.rootIndex()) wants.hidden.push_back(unbound.import);
    } else if (isLateInGlibc || llvm::is_contained({InUnseenHost, InPartialLayer, LeftToProgram, HostLacks,
                                                    NotExported, Incurable},
                                                   unbound.status)) {
      wants.imports.push_back(unbound.import);
    }
  }
  return wants;
}

bool exportsAny(const Image& image, llvm::ArrayRef<const Import*> imports) {
  return llvm::any_of(imports.take_front(kSample),
                      [&](const Import* import) { return image.exports(import->name); });
}

/// A program's own libraries, if it or one of them opens more at run time.
std::vector<const Image*> librariesOfOpener(const LoadResult& host) {
  std::vector<const Image*> libraries;
  for (const Node& node : host.nodes) {
    if (!node.system && node.file != nullptr) libraries.push_back(node.image);
  }
  const bool opens =
      llvm::any_of(libraries, [&](const Image* image) { return opensLibraries(host.store(), *image); });
  return opens ? libraries : std::vector<const Image*>();
}

// A program's exports are for its plugins. Those of its libraries are for anyone, so they show less.
bool givesSymbols(const LoadResult& host, const LoadResult& guest, const Wants& wants) {
  if (exportsAny(*host.root().image, wants.imports) || exportsAny(*host.root().image, wants.hidden))
    return true;
  return guest.host.kind == Host::Kind::Unknown && !wants.imports.empty() &&
         llvm::any_of(librariesOfOpener(host),
                      [&](const Image* library) { return exportsAny(*library, wants.imports); });
}

bool leadsTo(const LoadResult& host, const std::string& library) {
  return llvm::any_of(
      host.loader->candidates(host, host.rootIndex(), library), [&](const Candidate& candidate) {
        return candidate.route != Route::WorkingDirectory && host.store().open(candidate.place).ok();
      });
}

// Windows searches the directory of any program, so there that is no sign of a host by itself.
bool givesLibraries(const LoadResult& host, const Wants& wants) {
  return llvm::any_of(wants.libraries, [&](const std::string& name) {
    return host.nodeOfName.contains(name) || host.nodeOfName.contains(StringRef(name).lower()) ||
           (leadsTo(host, name) && (host.target.format != Format::Pe || !librariesOfOpener(host).empty()));
  });
}

/// A Windows plugin imports from its program by that program's name.
bool namesProgram(const LoadResult& guest, const LoadResult& host) {
  return llvm::any_of(guest.root().edges, [&](const Edge& edge) {
    return fileName(host.root().place.path).equals_insensitive(edge.name);
  });
}

bool mayHost(const LoadResult& host, const LoadResult& guest) {
  return host.target.format == guest.target.format && host.target.arch == guest.target.arch &&
         (guest.host.assumed ||
          llvm::all_of(guest.runtimes, [&](const HostKind* kind) { return holdsHost(host, *kind); }));
}

/// An input's executables, by what they could give to a plugin.
class Executables {
 public:
  Executables(const Store& store, std::vector<const LoadResult*> all) : all_(std::move(all)) {
    for (size_t index = 0; index < all_.size() && all_.size() > kMostTried; ++index) {
      const Node& root = all_[index]->root();
      const Image& image = *root.image;
      for (const StringRef name : all_[index]->nodeOfName.keys()) byName_[name.lower()].push_back(index);
      const auto addExport = [&](const Symbol& symbol) {
        if (symbol.defined && symbol.exported) byName_[symbol.name].push_back(index);
      };
      if (image.symbols) image.symbols->forEach(addExport);
      for (const Image* library : librariesOfOpener(*all_[index])) byLibrary_[library].push_back(index);
      searchAlike_[cat(store.real(root.place).value_or(root.place).parent().path, "\n", image.systemName(),
                       image.arch, image.elf.runpaths ? "\n" : "", llvm::join(image.runPaths(), "\n"),
                       llvm::join(image.macho.environment, "\n"))]
          .push_back(index);
    }
  }

  /// Those to try, in the input's order. Among many, they are the ones that seem to cure the most.
  std::vector<const LoadResult*> likelyFor(const LoadResult& guest, const Wants& wants) const {
    if (all_.size() <= kMostTried) return all_;
    std::map<size_t, size_t> cures;
    const auto credit = [&](llvm::ArrayRef<size_t> hosts) {
      size_t left = 4 * kMostTried;
      for (const size_t host : hosts) {
        if (!mayHost(*all_[host], guest)) continue;
        ++cures[host];
        if (--left == 0) break;
      }
    };
    const auto creditName = [&](StringRef name) {
      if (const auto hosts = byName_.find(name); hosts != byName_.end()) credit(hosts->second);
    };
    for (const auto imports : {llvm::ArrayRef(wants.imports), llvm::ArrayRef(wants.hidden)}) {
      for (const Import* import : imports.take_front(kSample)) creditName(import->name);
    }
    for (const auto& [library, hosts] : byLibrary_) {
      if (guest.host.kind == Host::Kind::Unknown &&
          exportsAny(*library, llvm::ArrayRef(wants.imports).take_front(kMostTried)))
        credit(hosts);
    }
    for (const std::string& library : wants.libraries) {
      creditName(StringRef(library).lower());
      for (const auto& [key, hosts] : searchAlike_) {
        if (leadsTo(*all_[hosts.front()], library)) credit(hosts);
      }
    }
    std::vector<std::pair<size_t, size_t>> ranked(cures.begin(), cures.end());
    llvm::sort(ranked, [](const auto& left, const auto& right) {
      return std::tie(right.second, left.first) < std::tie(left.second, right.first);
    });
    ranked.resize(std::min(ranked.size(), kMostTried));
    llvm::sort(ranked);
    std::vector<const LoadResult*> likely;
    likely.reserve(ranked.size());
    for (const auto& [host, count] : ranked) likely.push_back(all_[host]);
    return likely;
  }

 private:
  static constexpr size_t kMostTried = 16;

  std::vector<const LoadResult*> all_;
  llvm::StringMap<std::vector<size_t>> byName_;  ///< of a symbol or a loaded library
  llvm::MapVector<const Image*, std::vector<size_t>> byLibrary_;
  std::map<std::string, std::vector<size_t>> searchAlike_;
};

/// Tries a plugin in an executable, and keeps the result if that is its host.
std::optional<LoadResult> loadInto(const Simulation& simulation, const LoadResult& guest, const Wants& before,
                                   const LoadResult& host) {
  if (!mayHost(host, guest)) return std::nullopt;
  const bool symbols = givesSymbols(host, guest, before);
  if (!symbols && !namesProgram(guest, host) && !givesLibraries(host, before)) return std::nullopt;
  // Unless the plugin says that this is its host, the program may be one of several, which only the rest
  // supply.
  const bool saysSo = (!guest.runtimes.empty() && !guest.host.assumed) ||
                      llvm::any_of(guest.unbound, std::mem_fn(&Unbound::ofExecutable));
  LoadResult process = simulation.load(*guest.entry, *guest.root().image,
                                       {{host.root().place, host.root().file, /*required=*/saysSo}});
  const Wants after = wantsOf(process);
  if (after.libraries.size() + (symbols ? 0 : 1) > before.libraries.size()) return std::nullopt;
  if (after.imports.empty()) process.host.kind = Host::Kind::Program;
  return process;
}

}  // namespace

void adoptPlugins(const Simulation& simulation, std::vector<LoadResult>& processes) {
  std::vector<const LoadResult*> executables;
  std::vector<LoadResult*> guests;
  for (LoadResult& process : processes) {
    if (process.root().image->kind == ImageKind::Executable) executables.push_back(&process);
    if (process.executable() == nullptr) guests.push_back(&process);
  }
  if (executables.empty()) return;
  const Lazy<std::unique_ptr<Executables>> indexed;
  forEachIndex(guests.size(), 3, [&](size_t index) {
    const Wants before = wantsOf(*guests[index]);
    if (before.empty()) return;
    std::optional<LoadResult> best;
    const auto& hosts = indexed.get(
        [&] { return std::make_unique<Executables>(simulation.deployment.store(), executables); });
    for (const LoadResult* host : hosts->likelyFor(*guests[index], before)) {
      std::optional<LoadResult> tried = loadInto(simulation, *guests[index], before, *host);
      if (tried && (!best || wantsOf(*tried).size() < wantsOf(*best).size())) best = std::move(tried);
      if (best && wantsOf(*best).empty()) break;
    }
    if (best) *guests[index] = std::move(*best);
  });
}

}  // namespace linkproof
