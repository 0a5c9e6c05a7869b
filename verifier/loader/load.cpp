#include "loader/load.h"

#include "base/limits.h"
#include "loader/candidates.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

using Outcome = Attempt::Outcome;

std::string nameKey(const Process& process, StringRef name) {
  return process.loader->traits.caseBlind ? name.lower() : name.str();
}

// A name relative to the requester means another file for each requester.
bool isShareable(StringRef name) {
  return !inTable("@loader_path* $*", name);
}

size_t addNode(Process& process, Node node) {
  const auto [known, isNew] = process.nodeOfImage.try_emplace(node.image, process.nodes.size());
  if (!isNew) return known->second;
  const Loader::Traits& traits = process.loader->traits;
  if (traits.matchesIds && !node.image->id.empty() && isShareable(node.image->id)) {
    process.nodeOfName.try_emplace(node.image->id, process.nodes.size());
  }
  if (traits.caseBlind)
    process.nodeOfName.try_emplace(fileName(node.place.path).lower(), process.nodes.size());
  process.nodes.push_back(std::move(node));
  return process.nodes.size() - 1;
}

/// The image that the loader would take from a file, or why it takes none.
std::pair<const Image*, Outcome> imageIn(const File& file, const Target& target) {
  if (file.state == File::State::Absent) return {nullptr, Outcome::Absent};
  if (file.state == File::State::Corrupt || file.state == File::State::Inaccessible)
    return {nullptr, Outcome::Unreadable};
  if (!file.ok() || file.binary.archive || file.binary.images.empty()) return {nullptr, Outcome::NoLibrary};
  if (target.format == Format::MachO && file.binary.images.front().macho.debugOnly)
    return {nullptr, Outcome::NoCode};
  // An ELF loader does not ask which C library a file was built for.
  const Platform platform = target.format == Format::MachO ? target.platform : Platform::Unknown;
  Fit fit = fitOf(file.binary, {target.format, platform, target.arch});
  if (fit.otherSystem != nullptr && platform == Platform::MacCatalyst)  // such a process runs on macOS
    fit = fitOf(file.binary, {target.format, Platform::MacOs, target.arch});
  if (fit.otherSystem != nullptr) return {nullptr, Outcome::WrongPlatform};
  const Image* image = fit.image;
  if (image == nullptr) return {nullptr, Outcome::WrongArch};
  const bool loads =
      image->kind == ImageKind::Library || (image->format == Format::Pe && image->isLoadable());
  return {loads ? image : nullptr, Outcome::NoLibrary};
}

/// A stub describes the libraries that it re-exports in the same file.
const Image* inlinedStub(const Node& requester, StringRef name) {
  if (!requester.image->macho.stub) return nullptr;
  for (const Image& image : requester.file->binary.images) {
    if (image.macho.inlined && image.id == name && image.arch == requester.image->arch) return &image;
  }
  return nullptr;
}

void addLibrary(Process& process, size_t requester, const Image& image, const File* file, Candidate found,
                Edge& edge) {
  const Node& user = process.nodes[requester];
  const bool system = found.route == Route::System;
  edge.node = addNode(process, {.image = &image,
                                .file = file,
                                .place = std::move(found.place),
                                .loadedBy = requester,
                                .load = user.load,
                                .how = found.how,
                                .library = system ? edge.system : nullptr,
                                .system = system,
                                .host = user.host});
}

// Only the loader's own search stops at a bad file, and not one among the directories that stand in for it.
bool passesOver(const Loader::Traits& traits, Route route, Outcome outcome) {
  return outcome == Outcome::Absent || outcome == Outcome::Outside || traits.skipsOtherFiles ||
         route == Route::StandIn || (outcome == Outcome::WrongArch && traits.skipsWrongArch);
}

/// Only an SDK, or what a link was given, may hold a stub in place of a library.
bool isMisplacedStub(const SearchPaths& paths, const Candidate& candidate, const Image& image) {
  const bool isStub = image.format == Format::MachO && !image.macho.layout;
  return isStub && candidate.route != Route::System && candidate.route != Route::StandIn &&
         candidate.place.tree != paths.foreignRoot();
}

/// Whether a library has all that an image imports from it, or may pass it on.
bool servesImports(const Process& process, const Node& user, const Image& library) {
  const auto ordinal = static_cast<int32_t>(user.edges.size());
  return llvm::any_of(library.dependencies, std::mem_fn(&Dependency::reexported)) ||
         llvm::all_of(process.loader->paths.store->imports(*user.image).list, [&](const Import& import) {
           return import.library != ordinal || import.weak ||
                  library.symbols->find(import, process.loader->traits.versioning);
         });
}

/// Whether every release that matters does as well without a library. One that is too old to reject it takes
/// it, so then it must be of use.
bool isPassedOver(const Process& process, const Node& user, const Image& library) {
  const std::optional<Version> from = process.loader->passesOverFrom(library);
  const Version oldest = std::min(
      user.image->minOs, process.loader->target.floor ? process.loader->target.floor : user.image->minOs);
  return from && (oldest >= *from || servesImports(process, user, library));
}

/// The library that the loader takes from a place, or why it takes none.
std::pair<const Image*, Attempt> attempt(const Process& process, size_t requester, const Edge& edge,
                                         Candidate candidate) {
  const Loader& loader = *process.loader;
  if (candidate.route == Route::WorkingDirectory) return {nullptr, {std::move(candidate)}};
  const File& file = loader.paths.store->open(candidate.place);
  if (file.ok() && !loader.traits.caseBlind && candidate.route != Route::System &&
      (candidate.miscased || loader.paths.store->isMiscased(candidate.place))) {
    candidate.miscased = true;
    return {nullptr, {std::move(candidate)}};
  }
  const Node& user = process.nodes[requester];
  auto [image, outcome] = imageIn(file, loader.target);
  if (outcome != Outcome::Absent && loader.paths.isOutside && loader.paths.isOutside(user, edge, candidate))
    return {nullptr, {std::move(candidate), image != nullptr ? Outcome::Outside : Outcome::Absent, &file}};
  if (image != nullptr && isMisplacedStub(loader.paths, candidate, *image))
    return {nullptr, {std::move(candidate), Outcome::NoCode, &file}};
  if (image != nullptr && isPassedOver(process, user, *image)) outcome = Outcome::Refused;
  return {image, {std::move(candidate), outcome, &file}};
}

/// Tries each candidate in turn, until one is taken or the loader gives up.
void search(Process& process, size_t requester, bool skipsSystem, Edge& edge) {
  const Loader& loader = *process.loader;
  std::vector<Candidate> candidates = loader.candidates(process, requester, edge.name);
  if (loader.paths.searchesOwnDirectory && edge.system == nullptr && process.nodes[requester].file != nullptr)
    candidates.push_back({process.nodes[requester].place.parent() / fileName(edge.name), Route::Relative,
                          "its own directory"});
  process.placesSearched += candidates.size();
  for (const Candidate& candidate : candidates) {
    const bool mayBeMeant = candidate.behindSystem && !edge.hidden && !candidate.loaded &&
                            candidate.route != Route::System && candidate.route != Route::WorkingDirectory;
    if (mayBeMeant && loader.paths.store->open(candidate.place).ok()) edge.hidden = candidate.place;
  }
  std::optional<std::pair<const Image*, Attempt>> refused;
  for (Candidate& candidate : candidates) {
    if (candidate.behindSystem) return;
    if (candidate.loaded) return void(edge.node = candidate.loaded);
    if (skipsSystem && candidate.route == Route::System) continue;
    auto [image, tried] = attempt(process, requester, edge, std::move(candidate));
    if (image != nullptr && tried.outcome != Outcome::Refused)
      return addLibrary(process, requester, *image, tried.file, std::move(tried.candidate), edge);
    if (image != nullptr) {
      if (!refused) refused.emplace(image, std::move(tried));
      continue;
    }
    const Route route = tried.candidate.route;
    edge.stopped = !passesOver(loader.traits, route, tried.outcome);
    if (tried.outcome != Outcome::Absent || route != Route::StandIn || tried.candidate.miscased)
      edge.attempts.push_back(std::move(tried));
    if (edge.stopped) return;
  }
  // With no other to take, the fault to report is that of the file which was meant.
  if (refused)
    addLibrary(process, requester, *refused->first, refused->second.file,
               std::move(refused->second.candidate), edge);
}

Edge resolve(Process& process, size_t requester, const Dependency& dependency) {
  Edge edge{.name = dependency.name.str(),
            .optional = dependency.optional,
            .delayed = dependency.delayed,
            .reexported = dependency.reexported};
  // What Windows's own DLLs delay is most of Windows, and no file under check depends on it.
  if ((dependency.filter && !process.loader->traits.loadsFilters) ||
      (dependency.delayed && process.nodes[requester].system)) {
    edge.optional = true;
    return edge;
  }
  const std::string key = nameKey(process, edge.name);
  if (const auto loaded = process.nodeOfName.find(key); loaded != process.nodeOfName.end()) {
    edge.node = loaded->second;
    return edge;
  }
  edge.system = process.loader->systemLibrary(process, requester, edge.name);
  edge.pastLimit = process.nodes.size() >= limits::kGraphImages ||
                   (process.placesSearched >= limits::kSearchedPlaces && edge.system == nullptr) ||
                   edge.name.size() > limits::kPathBytes;
  if (edge.pastLimit) return edge;
  const Node& user = process.nodes[requester];
  const Loader& loader = *process.loader;
  const bool hasTable = loader.paths.tables != Tables::Never && edge.system != nullptr &&
                        edge.system->tableFor(loader.target) != nullptr;
  if (const Image* stub = inlinedStub(user, edge.name)) {
    addLibrary(process, requester, *stub, user.file, {user.place, Route::System, "the SDK"}, edge);
  } else {
    search(process, requester, hasTable && loader.paths.tables == Tables::Always, edge);
  }
  if (!edge.node && hasTable && edge.reachesSystem()) {
    addLibrary(process, requester, standIn(loader.target, edge.system->table, edge.system->brings), nullptr,
               {{&disk(), edge.name}, Route::System, "a built-in table"}, edge);
  }
  const std::optional<Place> stub =
      edge.node || edge.metAFile() || !loader.paths.stubFor ? std::nullopt : loader.paths.stubFor(edge.name);
  if (const File* file = stub ? &loader.paths.store->open(*stub) : nullptr) {
    if (const Image* image = imageIn(*file, loader.target).first)
      addLibrary(process, requester, *image, file, {*stub, Route::StandIn, "the stub that was linked"}, edge);
  }
  // dyld matches an @rpath name against install names, and not against what was asked for before.
  if (edge.node && isShareable(key) && !key.starts_with("@rpath/"))
    process.nodeOfName.try_emplace(key, *edge.node);
  return edge;
}

/// Whether the run paths of `above` lead nowhere that those of `node` do not.
bool addsNoRunPath(const Store& store, const Node& above, const Node& node) {
  if (above.image->rpaths.empty() && !above.image->elf.runpaths) return true;
  return above.image->rpaths == node.image->rpaths && above.image->elf.runpaths == node.image->elf.runpaths &&
         above.image->kind == node.image->kind && above.place.parent() == node.place.parent() &&
         originOf(store, above, /*followLink=*/true) == originOf(store, node, /*followLink=*/true);
}

void resolveAll(Process& process, size_t index) {
  Node& node = process.nodes[index];
  node.inheritsFrom = node.loadedBy;
  if (node.loadedBy && addsNoRunPath(*process.loader->paths.store, process.nodes[*node.loadedBy], node))
    node.inheritsFrom = process.nodes[*node.loadedBy].inheritsFrom;
  for (const Dependency& dependency : process.nodes[index].image->dependencies)
    process.nodes[index].edges.push_back(resolve(process, index, dependency));
}

// dyld maps all of an image's own libraries, and then goes down into each that it has not been in, even one
// that an ancestor mapped. The run paths that an image inherits are those of that descent.
void descend(Process& process, size_t first) {
  std::vector<bool> entered(first, true);
  std::vector<std::pair<size_t, std::optional<size_t>>> pending;
  if (first < process.nodes.size()) pending.emplace_back(first, process.nodes[first].loadedBy);
  while (!pending.empty()) {
    const auto [index, parent] = pending.back();
    pending.pop_back();
    entered.resize(process.nodes.size());
    if (entered[index]) continue;
    entered[index] = true;
    process.nodes[index].loadedBy = parent;
    resolveAll(process, index);
    for (const Edge& edge : llvm::reverse(process.nodes[index].edges)) {
      if (edge.node) pending.emplace_back(*edge.node, index);
    }
  }
}

/// Resolves the dependencies of the nodes from `first` on, and of all that those bring in.
void expand(Process& process, size_t first) {
  if (process.loader->traits.depthFirst) return descend(process, first);
  for (size_t index = first; index < process.nodes.size(); ++index) resolveAll(process, index);
}

std::vector<size_t> scopeWith(const Process& process, const Load* own) {
  std::vector<size_t> scope;
  std::vector<bool> listed(process.nodes.size());
  const auto add = [&](size_t node) {
    if (!listed[node]) scope.push_back(node);
    listed[node] = true;
  };
  const auto addBreadthFirst = [&](const Load& other) {
    size_t next = scope.size();
    for (add(other.root); next < scope.size(); ++next) {
      for (const Edge& edge : process.nodes[scope[next]].edges) {
        if (edge.node) add(*edge.node);
      }
    }
  };
  for (const Load& other : process.loads) {
    if (other.global) addBreadthFirst(other);
  }
  if (own != nullptr) addBreadthFirst(*own);
  return scope;
}

}  // namespace

size_t loadImage(Process& process, const Subject& subject, LoadMode mode) {
  const size_t first = process.nodes.size();
  Node node{.image = subject.image,
            .file = subject.file,
            .place = subject.place,
            .load = process.loads.size(),
            .host = mode.host};
  if (first != 0) node.loadedBy = 0;
  process.loads.push_back({addNode(process, std::move(node)), mode.global});
  expand(process, first);
  return process.loads.size() - 1;
}

size_t addForwarderEdge(Process& process, size_t requester, const std::string& name) {
  std::vector<Edge>& edges = process.nodes[requester].edges;
  const auto known =
      llvm::find_if(edges, [&](const Edge& edge) { return StringRef(edge.name).equals_insensitive(name); });
  if (known != edges.end()) return static_cast<size_t>(known - edges.begin());
  const size_t first = process.nodes.size();
  edges.push_back(resolve(process, requester, {.name = name}));
  expand(process, first);
  return edges.size() - 1;
}

std::vector<size_t> globalScope(const Process& process) {
  return scopeWith(process, nullptr);
}

std::vector<size_t> scopeOf(const Process& process, size_t load) {
  return scopeWith(process, &process.loads[load]);
}

}  // namespace linkproof
