// Apple's dyld. Its old fallback to /usr/local/lib is left out on purpose: what it finds is an accident of
// the user's Mac.
#include <llvm/ADT/DenseSet.h>

#include "loader/candidates.h"
#include "loader/refusal.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

/// What a search path is asked for: `Foo.framework/Versions/A/Foo` for a framework, else the file name.
StringRef leafOf(StringRef name) {
  const size_t framework = name.rfind(".framework/");
  return framework == StringRef::npos ? fileName(name) : name.substr(name.rfind('/', framework) + 1);
}

/// A two-level import is sought in its one library and in what that re-exports.
struct Lookup {
  using Visited = llvm::SmallDenseSet<std::pair<size_t, StringRef>, 8>;
  static constexpr size_t kReexportSteps = 1024;

  const Process& process;
  std::vector<EdgeId> deadEnds;
  Visited visited;

  bool through(EdgeId id, StringRef name) {
    const Edge& edge = process.edge(id);
    if (!edge.node) deadEnds.push_back(id);
    return edge.node && inImage(*edge.node, name);
  }

  bool inImage(size_t index, StringRef name) {
    const Node& node = process.nodes[index];
    const std::optional<Export> found = node.image->symbols->find({.name = name}, Versioning::DefaultOnly);
    if (found && found->library == Import::kSelf) return true;
    if (visited.size() > kReexportSteps || !visited.insert({index, name}).second) return false;
    if (found) {
      const auto library = static_cast<size_t>(found->library);
      return library < node.edges.size() &&
             through({index, library}, found->forwardedName.empty() ? name : found->forwardedName);
    }
    for (size_t library = 0; library < node.edges.size(); ++library) {
      if (node.edges[library].reexported && through({index, library}, name)) return true;
    }
    return false;
  }
};

class Dyld final : public Loader {
 public:
  using Loader::Loader;

  std::vector<Candidate> candidates(const Process& process, size_t requester, StringRef name) const override {
    Candidates found(paths);
    const bool system = findSystemLibrary(target, name) != nullptr;
    const bool fallsBack = !paths.honoursAbsoluteNames || name.starts_with("@");
    addFromEnvironment(found, process, "DYLD_", name);
    if (fallsBack) found.addEach(paths.libraryPath, leafOf(name), Route::LibraryPath, "the library path");
    if (system) {
      addFromSdk(found, name);
      return found.take();
    }
    if (fallsBack) found.addEach(paths.beforeRunPaths, leafOf(name), Route::StandIn);
    if (name.starts_with("@rpath/")) {
      for (const Node* holder : loadChain(process, requester)) {
        addRunPaths(
            found, *holder, holder->image->rpaths, name.substr(7),
            [&](Candidates& into, StringRef path) { addPath(into, process, *holder, path, "LC_RPATH"); });
      }
    } else {
      addPath(found, process, process.nodes[requester], name, "its install name");
    }
    addFromEnvironment(found, process, "DYLD_FALLBACK_", name);
    if (fallsBack) found.addEach(paths.afterRunPaths, leafOf(name), Route::StandIn);
    return found.take();
  }

  const SystemLibrary* systemLibrary(const Process& process, size_t requester,
                                     StringRef name) const override {
    if (const SystemLibrary* library = findSystemLibrary(target, name)) return library;
    // A run path into the system counts only for the names that are known to be there.
    for (const Node* holder :
         name.starts_with("@rpath/") ? loadChain(process, requester) : std::vector<const Node*>()) {
      for (const StringRef rpath : holder->image->rpaths) {
        if (!isAbsolute(rpath) || (!rpath.contains("/usr") && !rpath.contains("/System"))) continue;
        const std::string path = foldedPath(joinPath(rpath, name.substr(7)));
        if (isOnEveryMac(path)) return findSystemLibrary(target, path);
      }
    }
    // A file from an older SDK falls back to /usr/lib. The linker saw another library, so only a table can
    // tell whether the system's will do.
    const Image& user = *process.nodes[requester].image;
    if (user.platform() != Platform::MacOs || user.macho.sdk >= Version{{14}}) return nullptr;
    const SystemLibrary* library = findSystemLibrary(target, joinPath("/usr/lib", fileName(name)));
    return library != nullptr && library->tableFor(target) != nullptr ? library : nullptr;
  }

  std::optional<Version> passesOverFrom(const Image& image) const override {
    return passedOver_.get(&image, [&] { return dyldPassesOverFrom(image); });
  }

  std::optional<Unbound> bindDirect(Process& process, size_t node, const Import& import) const override {
    Lookup lookup{.process = process, .deadEnds = {}, .visited = Lookup::Visited()};
    Unbound unbound{node, &import};
    if (import.library == Import::kSelf) {
      if (lookup.inImage(node, import.name)) return std::nullopt;
    } else if (import.library == Import::kExecutable) {
      unbound.ofExecutable = process.executable() == nullptr;
      if (!unbound.ofExecutable && lookup.inImage(0, import.name)) return std::nullopt;
    } else {
      const EdgeId edge{node, static_cast<size_t>(import.library)};
      if (lookup.through(edge, import.name)) return std::nullopt;
      unbound.library = process.edge(edge).name;
    }
    unbound.deadEnds = std::move(lookup.deadEnds);
    return unbound;
  }

 private:
  /// An executable may set dyld's search variables for itself, with LC_DYLD_ENVIRONMENT.
  void addFromEnvironment(Candidates& found, const Process& process, StringRef prefix, StringRef name) const {
    const Node* executable = process.executable();
    if (executable == nullptr) return;
    for (const StringRef setting : executable->image->macho.environment) {
      const auto [variable, value] = setting.split('=');
      if (variable != cat(prefix, name.contains(".framework/") ? "FRAMEWORK_PATH" : "LIBRARY_PATH")) continue;
      for (const StringRef directory : piecesOf(value, ':')) {
        if (!isSystemRunPath(directory))
          addPath(found, process, *executable, joinPath(directory, leafOf(name)), variable);
      }
    }
  }

  void addFromSdk(Candidates& found, StringRef path) const {
    if (paths.foreignRoot() == nullptr) return;
    StringRef stem = path;
    stem.consume_back(".dylib");
    for (const std::string& name : {cat(stem, ".tbd"), path.str()})
      found.add({paths.foreignRoot(), name}, Route::System, "the SDK");
    // An SDK may keep a stub only under the name that the linker looks for.
    const StringRef directory =
        path.contains(".framework/") ? path.split("/Versions/").first : parentPath(path);
    found.add({paths.foreignRoot(), cat(directory, "/", fileStem(path), ".tbd")}, Route::System, "the SDK");
  }

  void addPath(Candidates& found, const Process& process, const Node& holder, StringRef path,
               StringRef how) const {
    const auto startsAt = [&](StringRef word) {
      return path.split('/').first == word && path.consume_front(word);
    };
    const bool fromExecutable = startsAt("@executable_path");
    if (fromExecutable || startsAt("@loader_path")) {
      if (const Node* base = fromExecutable ? process.executable() : &holder)
        found.addSpelled(originOf(*paths.store, *base, /*followLink=*/true), joinPath("", path),
                         Route::Relative, how);
    } else if (const auto loaded = process.nodeOfName.find(path); loaded != process.nodeOfName.end()) {
      found.addLoaded(process, loaded->second, how);
    } else if (findSystemLibrary(target, path) == nullptr) {
      found.addTargetPath(path, Route::Absolute, how);
    } else {
      addFromSdk(found, path);
      // What lies further down, such as Swift's libraries, an older release may lack.
      const std::string folded = foldedPath(path);
      if (parentPath(folded) == "/usr/lib" && isOnEveryMac(folded)) found.reachSystem();
    }
  }

  Memo<const Image*, std::optional<Version>> passedOver_;
};

}  // namespace

std::shared_ptr<const Loader> dyldLoader(SearchPaths paths, Target target) {
  return std::make_shared<Dyld>(std::move(paths), std::move(target),
                                Loader::Traits{.depthFirst = true, .skipsOtherFiles = true});
}

}  // namespace linkproof
