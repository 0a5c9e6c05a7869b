// The Windows loader. Every import names its DLL, and names are case-blind.
#include "loader/candidates.h"
#include "loader/load.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

class Windows final : public Loader {
 public:
  using Loader::Loader;

  std::vector<Candidate> candidates(const Process& process, size_t /*requester*/,
                                    StringRef name) const override {
    const std::string wanted = name.contains('.') ? name.lower() : cat(name.lower(), ".dll");
    if (inTable("api-ms-* ext-ms-*", wanted)) return {};  // an API set is no file
    Candidates found(environment, /*native=*/false);
    const auto add = [&](const Place& directory, Route route, StringRef how) {
      found.add(entryNamed(directory, wanted), route, how);
    };
    const auto addEach = [&](const std::vector<Place>& directories, Route route, StringRef how) {
      for (const Place& directory : directories) add(directory, route, how);
    };
    // Python and Node load a module with its own directory on the search path.
    const Node& root = process.nodes[std::min(process.root, process.nodes.size() - 1)];
    if (&root != process.executable()) add(root.place.parent(), Route::Relative, "the module's directory");
    if (const Node* executable = process.executable())
      add(executable->place.parent(), Route::Relative, "the executable's directory");
    addEach(environment.dllDirectories, Route::Relative, "the package's DLL directory");
    if (environment.sysroot != nullptr) {
      const Place root = {environment.sysroot, "/"};
      const Place windows = entryNamed(root, "windows");
      addEach({entryNamed(windows, "system32"), entryNamed(windows, "syswow64"), root}, Route::System,
              "the system directory");
    }
    addEach(environment.libraryPath, Route::LibraryPath, "the library path");
    if (environment.build) {
      addEach(environment.build->linkedFrom, Route::LinkedFrom, "where it was linked from");
      addEach(environment.build->toolchainDirectories, Route::Absolute, "the compiler's directories");
    }
    return found.take();
  }

  const SystemLibrary* systemLibrary(const Process& /*process*/, size_t /*requester*/,
                                     StringRef name) const override {
    return findSystemLibrary(Format::Pe, Platform::Windows, name.lower());
  }

  bool mayBeOutOfSight(const Process& /*process*/, size_t /*requester*/, const Edge& edge) const override {
    return isRedistributable(edge.name) && !environment.selfContained;
  }

  Binding bindDirect(Process& process, size_t node, const Import& import) const override {
    const std::string library = process.nodes[node].edges[static_cast<size_t>(import.library)].name;
    Import wanted = import;
    auto edgeIndex = static_cast<size_t>(import.library);
    for (size_t hops = 0; hops < kForwarderHops; ++hops) {
      const Edge& edge = process.nodes[node].edges[edgeIndex];
      if (edge.state == Edge::State::Unseen) return {Binding::State::Unseen, edge.name};
      if (edge.state != Edge::State::Found) return {Binding::State::Excused, ""};
      node = edge.node;
      const std::optional<Export> found =
          process.nodes[node].image->symbols->find(wanted, Versioning::DefaultOnly);
      if (!found) return {Binding::State::NotExported, edge.name};
      if (found->forwardedName.empty()) return {};

      // `OTHER.name` or `OTHER.#12`. The other DLL is loaded only now that something uses the forwarder.
      auto [dll, name] = found->forwardedName.rsplit('.');
      wanted = {.name = name};
      if (name.consume_front("#") && !name.getAsInteger(10, wanted.key)) wanted.name = {};
      edgeIndex = addForwarderEdge(process, node, dll.contains('.') ? dll.str() : cat(dll, ".dll"));
    }
    return {Binding::State::NotExported, library};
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

  Memo<Place, llvm::StringMap<std::string>> listings_;
};

}  // namespace

std::shared_ptr<const Loader> windowsLoader(const Environment& environment, const Image& /*image*/) {
  return std::make_shared<Windows>(
      environment, Loader::Traits{.platform = Platform::Windows, .matchesIds = false, .caseBlind = true});
}

}  // namespace linkproof
