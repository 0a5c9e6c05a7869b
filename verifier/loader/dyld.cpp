// Apple's dyld. Its old fallback to /usr/local/lib and /usr/lib is left out on purpose: only files
// built with an SDK from before autumn 2022 get it, and what it finds is an accident of the user's Mac.
#include <llvm/ADT/DenseSet.h>

#include "loader/candidates.h"
#include "loader/loader.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

/// What a search path is asked for: `Foo.framework/Versions/A/Foo` for a framework, else the file name.
StringRef leafOf(StringRef name) {
  const size_t framework = name.rfind(".framework/");
  return framework == StringRef::npos ? fileName(name) : name.substr(name.rfind('/', framework) + 1);
}

class Dyld final : public Loader {
 public:
  using Loader::Loader;

  std::vector<Candidate> candidates(const Process& process, size_t requester, StringRef name) const override {
    Candidates found(environment, /*native=*/false);
    const bool system = findSystemLibrary(Format::MachO, traits.platform, name) != nullptr;
    // In a package, the library path stands for other packages: nothing will set DYLD_LIBRARY_PATH.
    if (!environment.selfContained || name.starts_with("@")) {
      found.addEach(environment.libraryPath, leafOf(name), Route::LibraryPath, "the library path");
    }
    if (system) {
      addFromSdk(found, name);
      return found.take();
    }
    const bool fallsBack = !environment.selfContained || name.starts_with("@");
    if (fallsBack) found.addLinkedFrom(leafOf(name), /*beforeRunPaths=*/true);
    if (name.starts_with("@rpath/")) {
      for (const Node* holder : loadChain(process, requester)) {
        for (const StringRef rpath : holder->image->rpaths) {
          addPath(found, process, *holder, joinPath(rpath, name.substr(7)), "LC_RPATH");
        }
      }
    } else {
      addPath(found, process, process.nodes[requester], name, "its install name");
    }
    if (fallsBack) found.addLinkedFrom(leafOf(name), /*beforeRunPaths=*/false);
    return found.take();
  }

  const SystemLibrary* systemLibrary(const Process& process, size_t requester,
                                     StringRef name) const override {
    if (!name.consume_front("@rpath/")) return findSystemLibrary(Format::MachO, traits.platform, name);
    // A run path into the system counts only for the names that are known to be there.
    for (const Node* holder : loadChain(process, requester)) {
      for (const StringRef rpath : holder->image->rpaths) {
        const std::string path = joinPath(rpath, name);
        if (inTable("/usr/lib/swift/libswift* /usr/lib/libc++* /usr/lib/libz.1.dylib /System/*", path)) {
          return findSystemLibrary(Format::MachO, traits.platform, path);
        }
      }
    }
    return nullptr;
  }

  bool mayBeOutOfSight(const Process& process, size_t requester, const Edge& edge) const override {
    if (process.executable() != nullptr || edge.metAFile()) return false;
    const auto needsExecutable = [](StringRef path) { return path.starts_with("@executable_path"); };
    if (!StringRef(edge.name).starts_with("@rpath/")) return needsExecutable(edge.name);
    // Xcode gives every library a run path from the executable. One from the library itself is meant to work.
    const std::vector<StringRef>& rpaths = process.nodes[requester].image->rpaths;
    return !environment.selfContained && !rpaths.empty() && llvm::all_of(rpaths, needsExecutable);
  }

  Binding bindDirect(Process& process, size_t node, const Import& import) const override {
    llvm::DenseSet<std::pair<size_t, StringRef>> visited;
    if (import.library == Import::kSelf) return search(process, node, import.name, visited);
    if (import.library == Import::kExecutable) {
      if (process.executable() == nullptr) return {Binding::State::Unseen, ""};
      return search(process, 0, import.name, visited);
    }
    const Edge& edge = process.nodes[node].edges[static_cast<size_t>(import.library)];
    Binding binding = follow(process, edge, import.name, visited);
    if (binding.state == Binding::State::NotExported) binding.library = edge.name;
    return binding;
  }

 private:
  using Visited = llvm::DenseSet<std::pair<size_t, StringRef>>;
  static constexpr size_t kReexportSteps = 1024;

  void addFromSdk(Candidates& found, StringRef path) const {
    if (environment.sysroot == nullptr) return;
    StringRef stem = path;
    stem.consume_back(".dylib");
    for (const std::string& name : {cat(stem, ".tbd"), path.str()})
      found.add({environment.sysroot, name}, Route::System, "the SDK");
    // An SDK may keep a stub only under the name that the linker looks for.
    const StringRef directory =
        path.contains(".framework/") ? path.split("/Versions/").first : parentPath(path);
    found.add({environment.sysroot, cat(directory, "/", fileStem(path), ".tbd")}, Route::System, "the SDK");
  }

  void addPath(Candidates& found, const Process& process, const Node& holder, StringRef path,
               StringRef how) const {
    const Node* base = &holder;
    if (path.consume_front("@executable_path")) {
      base = process.executable();
    } else if (!path.consume_front("@loader_path")) {
      const bool system = findSystemLibrary(Format::MachO, traits.platform, path) != nullptr;
      return system ? addFromSdk(found, path) : found.addTargetPath(path, Route::Absolute, how);
    }
    if (base != nullptr)
      found.add(originOf(*environment.store, *base, /*followLink=*/true) / path, Route::Relative, how);
  }

  static Binding follow(const Process& process, const Edge& edge, StringRef name, Visited& visited) {
    switch (edge.state) {
      case Edge::State::Found:
        return search(process, edge.node, name, visited);
      case Edge::State::Unseen:
        return {Binding::State::Unseen, edge.name};
      default:
        return {Binding::State::Excused, ""};
    }
  }

  /// A two-level import is sought in its one library and in what that re-exports.
  static Binding search(const Process& process, size_t index, StringRef name, Visited& visited) {
    const Node& node = process.nodes[index];
    const std::optional<Export> found = node.image->symbols->find({.name = name}, Versioning::DefaultOnly);
    if (found && found->library == Import::kSelf) return {};
    Binding result{Binding::State::NotExported, ""};
    if (visited.size() > kReexportSteps || !visited.insert({index, name}).second) return result;
    if (found) {
      const auto library = static_cast<size_t>(found->library);
      if (library >= node.edges.size()) return result;
      return follow(process, node.edges[library], found->forwardedName.empty() ? name : found->forwardedName,
                    visited);
    }
    for (const Edge& edge : node.edges) {
      if (!edge.reexported) continue;
      if (edge.system != nullptr && edge.system->cxxRuntime && !edge.system->mayExport(name)) continue;
      Binding binding = follow(process, edge, name, visited);
      if (binding.state == Binding::State::Bound) return binding;
      if (binding.state != Binding::State::NotExported) result = std::move(binding);
    }
    return result;
  }
};

}  // namespace

std::shared_ptr<const Loader> dyldLoader(const Environment& environment, const Image& image) {
  return std::make_shared<Dyld>(
      environment, Loader::Traits{.platform = image.platform(), .depthFirst = true, .skipsOtherFiles = true});
}

}  // namespace linkproof
