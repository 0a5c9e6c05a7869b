// The Windows loader. Every import names its DLL, and names are case-blind.
#include "loader/candidates.h"
#include "loader/load.h"
#include "target/machine.h"

namespace linkproof {
namespace {

class Windows final : public Loader {
 public:
  using Loader::Loader;

  std::vector<Candidate> candidates(const Process& process, size_t requester, StringRef name) const override {
    const std::string wanted = name.contains('.') ? name.lower() : cat(name.lower(), ".dll");
    if (inTable("api-ms-* ext-ms-*", wanted)) return {};  // an API set is no file
    Candidates found(paths);
    const auto add = [&](const Place& directory, Route route, StringRef how) {
      found.add(entryNamed(directory, wanted), route, how);
    };
    const auto addEach = [&](const std::vector<Place>& directories, Route route, StringRef how) {
      for (const Place& directory : directories) add(directory, route, how);
    };
    // Python and Node load a module with its own directory on the search path.
    const Node& root = process.nodes[process.loads[process.nodes[requester].load].root];
    if (&root != process.executable()) add(root.place.parent(), Route::Relative, "the module's directory");
    if (const Node* executable = process.executable())
      add(executable->place.parent(), Route::Relative, "the executable's directory");
    addEach(paths.dllDirectories, Route::Relative, "an added DLL directory");
    if (paths.foreignRoot() != nullptr) {
      const Place root = {paths.foreignRoot(), "/"};
      const Place windows = entryNamed(root, "windows");
      addEach({entryNamed(windows, "system32"), entryNamed(windows, "syswow64"), root}, Route::System,
              "the system directory");
    } else if (machine_ && paths.readsThisMachine) {
      add(*machine_, Route::System, "the system directory");
    }
    addEach(paths.libraryPath, Route::LibraryPath, "the library path");
    addEach(paths.beforeRunPaths.places, Route::StandIn, paths.beforeRunPaths.how);
    addEach(paths.afterRunPaths.places, Route::StandIn, paths.afterRunPaths.how);
    addEach(paths.afterSystem.places, Route::Absolute, paths.afterSystem.how);
    return found.take();
  }

  std::optional<Unbound> bindDirect(Process& process, size_t node, const Import& import) const override {
    Unbound unbound{node, &import};
    Import wanted = import;
    auto edgeIndex = static_cast<size_t>(import.library);
    for (size_t hops = 0; hops < kForwarderHops; ++hops) {
      const Edge& edge = process.nodes[node].edges[edgeIndex];
      unbound.library = edge.name;
      if (!edge.node) {
        unbound.deadEnds = {{node, edgeIndex}};
        return unbound;
      }
      node = *edge.node;
      const std::optional<Export> found =
          process.nodes[node].image->symbols->find(wanted, Versioning::DefaultOnly);
      if (!found) return unbound;
      if (found->forwardedName.empty()) return std::nullopt;

      // `OTHER.name` or `OTHER.#12`. The other DLL is loaded only now that something uses the forwarder.
      auto [dll, name] = found->forwardedName.rsplit('.');
      wanted = {.name = name};
      if (name.consume_front("#") && !name.getAsInteger(10, wanted.key)) wanted.name = {};
      edgeIndex = addForwarderEdge(process, node, dll.contains('.') ? dll.str() : cat(dll, ".dll"));
    }
    return unbound;
  }

 private:
  static constexpr size_t kForwarderHops = 32;

  Place entryNamed(const Place& directory, StringRef lowerName) const {
    const auto& names = listings_.get(directory, [&] {
      llvm::StringMap<std::string> byLowerName;
      for (const Entry& entry : entriesOf(directory))
        byLowerName.try_emplace(fileName(entry.path).lower(), entry.path);
      return byLowerName;
    });
    const auto entry = names.find(lowerName);
    return entry == names.end() ? directory / lowerName : Place{directory.tree, entry->second};
  }

  const std::optional<Place> machine_ = machineDllDirectory(target.arch);
  Memo<Place, llvm::StringMap<std::string>> listings_;
};

}  // namespace

std::shared_ptr<const Loader> windowsLoader(SearchPaths paths, Target target) {
  return std::make_shared<Windows>(std::move(paths), std::move(target),
                                   Loader::Traits{.matchesIds = false, .caseBlind = true});
}

}  // namespace linkproof
