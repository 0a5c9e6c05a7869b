#include "loader/load.h"

#include <numeric>

#include "base/limits.h"
#include "loader/bind.h"
#include "target/target.h"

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

bool isOutside(const Environment& environment, const Candidate& candidate, bool isSystemLibrary,
               StringRef name) {
  switch (candidate.route) {
    case Route::Relative:
      return !environment.inside.empty() && llvm::none_of(environment.inside, [&](const Place& directory) {
        return environment.store->real(candidate.place).value_or(candidate.place).isWithin(directory);
      });
    case Route::LibraryPath:
      return false;
    case Route::System:
      return !isSystemLibrary;
    default:  // CMake's own run paths into the build tree go away at install
      return !environment.build || isAbsolute(name) || !candidate.place.isWithin(environment.build->root);
  }
}

/// The image that the loader would take from a file, or why it takes none.
std::pair<const Image*, Outcome> judge(const Process& process, const File& file) {
  const Image& user = *process.nodes.front().image;
  if (file.state == File::State::Absent) return {nullptr, Outcome::Absent};
  if (file.state == File::State::Corrupt || file.state == File::State::Inaccessible)
    return {nullptr, Outcome::Unreadable};
  if (!file.ok() || file.binary.archive || file.binary.images.empty()) return {nullptr, Outcome::NoLibrary};
  // An ELF loader does not ask which C library a file was built for.
  const Platform platform =
      user.format == Format::MachO ? process.loader->traits.platform : Platform::Unknown;
  const Fit fit = fitOf(file.binary, {user.format, platform, user.arch});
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

bool search(Process& process, size_t requester, const SystemLibrary* system, Edge& edge) {
  const Loader& loader = *process.loader;
  const Environment& environment = loader.environment;
  const Node& user = process.nodes[requester];
  if (const Image* stub = inlinedStub(user, edge.name)) {
    edge.node = addNode(process, {stub, user.file, user.place, requester, "the SDK", true, user.host});
    return true;
  }
  for (Candidate& candidate : loader.candidates(process, requester, edge.name)) {
    if (candidate.route == Route::WorkingDirectory) {
      edge.attempts.push_back({std::move(candidate)});
      continue;
    }
    const File& file = environment.store->open(candidate.place);
    auto [image, outcome] = judge(process, file);
    if (outcome != Outcome::Absent && environment.selfContained && !user.system && !user.host &&
        isOutside(environment, candidate, system != nullptr, edge.name)) {
      edge.attempts.push_back(
          {std::move(candidate), image != nullptr ? Outcome::Outside : Outcome::Absent, &file});
      continue;
    }
    if (image != nullptr) {
      const bool ofSystem = candidate.route == Route::System;
      edge.node = addNode(
          process, {image, &file, std::move(candidate.place), requester, candidate.how, ofSystem, user.host});
      return true;
    }
    // Only the target's own search stops at a bad file. The build's directories are a stand-in for it.
    const bool passedOver = outcome == Outcome::Absent || loader.traits.skipsOtherFiles ||
                            (outcome == Outcome::WrongArch && loader.traits.skipsWrongArch) ||
                            candidate.route == Route::LinkedFrom;
    if (outcome != Outcome::Absent || candidate.route != Route::LinkedFrom) {
      edge.attempts.push_back({std::move(candidate), outcome, &file});
    }
    if (!passedOver) break;
  }
  return false;
}

Edge::State stateWhenNotFound(const Process& process, size_t requester, const Edge& edge) {
  const Loader& loader = *process.loader;
  const Environment& environment = loader.environment;
  if (edge.system != nullptr && (!loader.traits.seesWholeSystem || environment.selfContained)) {
    const bool blocked =
        !loader.traits.skipsOtherFiles && llvm::any_of(edge.attempts, [&](const Attempt& attempt) {
          return attempt.candidate.route != Route::System && attempt.outcome != Outcome::Absent &&
                 attempt.outcome != Outcome::Outside &&
                 !(attempt.outcome == Outcome::WrongArch && loader.traits.skipsWrongArch);
        });
    const auto isCorrupt = [](const Attempt& attempt) { return attempt.outcome == Outcome::Unreadable; };
    if (!blocked && llvm::none_of(edge.attempts, isCorrupt)) return Edge::State::Unseen;
  }
  if (loader.mayBeOutOfSight(process, requester, edge)) return Edge::State::Unseen;
  if (edge.metAFile()) return Edge::State::Missing;
  // It linked, so it exists. Whether it is found after install is for the check of what is shipped.
  const bool notMeantToRun =
      environment.build && !environment.build->linkedFrom.empty() && !environment.selfContained;
  return notMeantToRun || environment.dependenciesComeLater ? Edge::State::Unseen : Edge::State::Missing;
}

Edge resolve(Process& process, size_t requester, const Dependency& dependency) {
  Edge edge{
      .name = dependency.name.str(), .delayed = dependency.delayed, .reexported = dependency.reexported};
  edge.state = Edge::State::Found;
  const std::string key = nameKey(process, edge.name);
  if (const auto loaded = process.nodeOfName.find(key); loaded != process.nodeOfName.end()) {
    edge.node = loaded->second;
    return edge;
  }
  const SystemLibrary* system = process.loader->systemLibrary(process, requester, edge.name);
  const bool withinLimits =
      process.nodes.size() < limits::kGraphImages && edge.name.size() <= limits::kPathBytes;
  if (withinLimits && search(process, requester, system, edge)) {
    if (isShareable(key)) process.nodeOfName.try_emplace(key, edge.node);
    return edge;
  }
  edge.system = system;
  edge.state = withinLimits ? stateWhenNotFound(process, requester, edge) : Edge::State::Missing;
  if (dependency.optional && edge.state == Edge::State::Missing) edge.state = Edge::State::Waived;
  return edge;
}

/// Resolves the dependencies of the nodes from `first` on, and of all that those bring in.
void expand(Process& process, size_t first) {
  std::deque<size_t> pending;
  for (size_t index = first; index < process.nodes.size(); ++index) pending.push_back(index);
  while (!pending.empty()) {
    const size_t index = pending.front();
    pending.pop_front();
    const size_t known = process.nodes.size();
    for (const Dependency& dependency : process.nodes[index].image->dependencies) {
      process.nodes[index].edges.push_back(resolve(process, index, dependency));
    }
    // Every loader maps all of an image's own libraries first. dyld then goes down, the others across.
    std::vector<size_t> added(process.nodes.size() - known);
    std::iota(added.begin(), added.end(), known);
    pending.insert(process.loader->traits.depthFirst ? pending.begin() : pending.end(), added.begin(),
                   added.end());
  }
}

}  // namespace

size_t loadImage(Process& process, const Subject& subject, bool host) {
  const size_t first = process.nodes.size();
  Node node{.image = subject.image, .file = subject.file, .place = subject.place, .host = host};
  if (first != 0) node.loadedBy = 0;
  const size_t index = addNode(process, std::move(node));
  expand(process, first);
  return index;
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

bool missesLibraries(const Process& process) {
  return llvm::any_of(process.nodes, [&](const Node& node) {
    return isJudged(process, node) &&
           llvm::any_of(node.edges, [](const Edge& edge) { return edge.state == Edge::State::Missing; });
  });
}

}  // namespace linkproof
