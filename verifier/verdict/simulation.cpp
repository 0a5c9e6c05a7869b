#include "verdict/simulation.h"

#include <llvm/ADT/MapVector.h>

#include "base/parallel.h"
#include "verdict/classify.h"
#include "verdict/hosts.h"
#include "verdict/needs.h"
#include "verdict/plugins.h"

namespace linkproof {
namespace {

/// The slices of the hosts that can share a process with `image`, an executable first.
std::vector<Subject> hostSlices(const Image& image, LoadResult& process) {
  std::vector<Subject> slices;
  for (const HostFile& host : process.host.files) {
    const Image* slice = host.file->binary.slice(image.arch, image.platform());
    if (slice == nullptr || slice->format != image.format || !slice->isLoadable()) {
      if (host.required) process.hostsWithoutSlice.push_back(host.place);
    } else if (slice != &image) {
      slices.insert(slice->kind == ImageKind::Executable ? slices.begin() : slices.end(),
                    {host.place, host.file, slice});
    }
  }
  return slices;
}

/// Whether the libraries that a node names itself have all of its imports, as they nearly always do.
bool isFullyLinked(const LoadResult& process, const Node& node) {
  return llvm::all_of(process.importsOf(node), [&](const Import& import) {
    return import.weak || import.library >= 0 || llvm::any_of(node.edges, [&](const Edge& edge) {
             const Image* library = edge.node ? process.nodes[*edge.node].image : nullptr;
             return library != nullptr && library->symbols &&
                    library->symbols->find(import, process.loader->traits.versioning);
           });
  });
}

/// The images that load a node: what links it, what is above it, and the host.
void addCallers(const LoadResult& process, size_t index, std::vector<const Image*>& callers) {
  for (std::optional<size_t> above = process.nodes[index].loadedBy; above;
       above = process.nodes[*above].loadedBy)
    addOnce(callers, process.nodes[*above].image);
  for (const Node& node : process.nodes) {
    const bool linksIt = llvm::any_of(node.edges, [&](const Edge& edge) { return edge.node == index; });
    if (linksIt || (node.host && node.file != nullptr)) addOnce(callers, node.image);
  }
}

}  // namespace

LoadResult Simulation::load(const DeployedFile& entry, const Image& image,
                            const std::optional<HostFile>& program, std::vector<const Image*> callers) const {
  LoadResult process;
  process.entry = &entry;
  process.callers = std::move(callers);
  if (image.kind != ImageKind::Executable) {
    process.host.files = deployment.preloaded.files;
    llvm::append_range(process.host.files, entry.host.files);
    if (program) process.host.files.push_back(*program);
  }
  const auto bind = [&] {
    binder_.bind(process, process.load,
                 [&](const Node& node) { return process.judges(node) || &node == &process.root(); });
  };

  // The hosts that are known come first, and the file joins them as a dlopen would.
  mapImages(process, image);
  // A module's entry point shows its host, which has loaded libraries of its own.
  findHost(deployment, process);
  bind();
  // What stays unbound may show it too.
  if (findHostByImports(deployment, process)) bind();
  claimHostReleases(deployment.system, process);
  // The record is complete. Now each gap in it gets its status.
  classify(deployment, neighbours_, process);
  return process;
}

void Simulation::mapImages(LoadResult& process, const Image& image) const {
  const DeployedFile& entry = *process.entry;
  const std::vector<Subject> hosts = hostSlices(image, process);
  // An ELF library runs under whichever loader its host has.
  const bool hostDecides =
      image.format == Format::Elf && !hosts.empty() && !hosts.front().image->platforms.empty();
  process.target = targetOf(hostDecides ? *hosts.front().image : image, deployment.system);
  process.judgesSystem = deployment.layers.seesWholeSystem(process.target);
  process.loader = loaders_.get({image.format, process.target.platform, image.arch, entry.runPaths}, [&] {
    return loaderFor(deployment.layers.searchPaths(process.target, entry.runPaths), process.target);
  });
  for (const Subject& host : hosts) loadImage(process, host, {.global = true, .host = true});
  process.load =
      loadImage(process, {entry.place, entry.file, &image}, {.global = image.kind == ImageKind::Executable});
  process.nodes[process.rootIndex()].host = false;  // its host may link it
}

void Simulation::loadEach(const Slices& slices, std::vector<LoadResult>& processes) const {
  const size_t first = processes.size();
  processes.resize(first + slices.size());
  forEachIndex(slices.size(), 3, [&](size_t index) {
    processes[first + index] = load(*slices[index].first, *slices[index].second);
  });
}

// A library must not lean on another that this build's programs happen to link beside it.
void Simulation::loadLinkableAlone(std::vector<LoadResult>& processes) const {
  llvm::MapVector<Deployment::ImageKey, std::vector<const Image*>> callersOf;
  llvm::DenseSet<const Image*> settled;
  for (const LoadResult& process : processes) settled.insert(process.root().image);
  for (const LoadResult& process : processes) {
    for (const auto& [index, node] : llvm::enumerate(process.nodes)) {
      if (node.host || settled.contains(node.image)) continue;
      const Deployment::ImageKey key = deployment.keyOf(node);
      if (key.first == nullptr || !key.first->linkable ||
          (!callersOf.contains(key) && isFullyLinked(process, node))) {
        settled.insert(node.image);
      } else {
        addCallers(process, index, callersOf[key]);
      }
    }
  }
  for (auto& [key, callers] : callersOf) {
    LoadResult alone = load(*key.first, *key.second, std::nullopt, std::move(callers));
    // Its users may well lend it their run paths.
    const auto isMissing = [](const UnboundImport& import) { return import.fate() == Fate::Missing; };
    if (alone.missingLibraries().empty() && llvm::any_of(alone.imports, isMissing))
      processes.push_back(std::move(alone));
  }
}

std::vector<LoadResult> Simulation::loadAll() const {
  // A library is judged in what loads it. A module is judged alone in its host, whatever its neighbours load.
  Slices roots;
  Slices libraries;
  for (const DeployedFile& entry : deployment.files) {
    const Binary& binary = entry.file->binary;
    const Strings& shipped = deployment.system.onlyFor;
    const bool hasShipped =
        llvm::any_of(shipped, [&](const std::string& arch) { return binary.slice(arch) != nullptr; });
    for (const Image& image : binary.images) {
      if (binary.archive || !image.isLoadable() || image.macho.stub ||
          (hasShipped && !llvm::is_contained(shipped, image.arch)))
        continue;
      const bool isLibrary =
          neighbours_.isNeeded(entry, image) && runtimeOfEntryPoint(image, entry.place.path) == nullptr;
      (isLibrary ? libraries : roots).emplace_back(&entry, &image);
    }
  }
  std::vector<LoadResult> processes;
  loadEach(roots, processes);
  if (!deployment.together) return processes;

  // By file, not by slice: a library may have more slices than the files that load it.
  llvm::DenseSet<const DeployedFile*> loaded;
  for (const LoadResult& process : processes) {
    for (const Node& node : process.nodes) {
      // One target's settings do not excuse another's run paths.
      const DeployedFile* entry = process.judges(node) ? deployment.entryOf(node) : nullptr;
      if (entry != nullptr && entry->runPaths >= process.entry->runPaths) loaded.insert(entry);
    }
  }
  llvm::erase_if(libraries,
                 [&](const Deployment::ImageKey& library) { return loaded.contains(library.first); });
  loadEach(libraries, processes);
  adoptPlugins(*this, processes);
  loadLinkableAlone(processes);
  return processes;
}

}  // namespace linkproof
