// musl's loader: one kind of run path, inherited by all that is loaded; no symbol versions; and the
// first file of the right name is taken, whatever it holds.
#include "loader/elf_loader.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

bool hasUnknownToken(StringRef path) {
  return path.count('$') != path.count("$ORIGIN") + path.count("${ORIGIN}");
}

class Musl final : public ElfLoader {
 public:
  using ElfLoader::ElfLoader;

  std::vector<Candidate> candidates(const Process& process, size_t requester, StringRef name) const override {
    Candidates found(paths);
    if (name.contains('/')) {
      found.addTargetPath(name, Route::Absolute, "its path");
      return found.take();
    }
    if (findSystemLibrary(target, name) == findSystemLibrary(target, "libc.so")) {
      found.addTargetPath(muslFile("/lib/", target.arch, ".so.1"), Route::System, "musl itself");
      for (const StringRef directory : {"/lib", "/usr/lib"}) {
        if (paths.foreignRoot() != nullptr)
          found.addTargetPath(joinPath(directory, "libc.so"), Route::System, "musl itself");
      }
      found.addEach(paths.afterSystem, "libc.so", Route::System);
      return found.take();
    }
    found.addEach(paths.beforeRunPaths, name, Route::StandIn);
    found.addEach(paths.libraryPath, name, Route::LibraryPath, "the library path");
    for (const Node* holder : loadChain(process, requester)) {
      const std::vector<StringRef>& list = holder->image->runPaths();
      if (llvm::any_of(list, hasUnknownToken)) continue;  // musl then drops the whole list
      addRunPaths(found, *holder, list, name, [&](Candidates& into, StringRef path) {
        if (path != joinPath(".", name)) addExpanded(into, *holder, path, "a run path");
      });
    }
    found.addEach(paths.afterRunPaths, name, Route::StandIn);
    for (const std::string& directory : directories_.get([&] { return systemDirectories(); })) {
      found.addTargetPath(joinPath(directory, name), Route::System, "musl's search path");
    }
    found.addEach(paths.afterSystem, name, Route::System);
    return found.take();
  }

 private:
  Strings systemDirectories() const {
    const Tree* root = paths.root;
    if (root == nullptr && !paths.overlay) return {};
    const std::optional<std::string> text =
        root != nullptr ? readText({root, muslFile("/etc/", target.arch, ".path")}) : std::nullopt;
    if (!text) return {"/lib", "/usr/local/lib", "/usr/lib"};
    Strings directories;
    for (const StringRef line : lines(*text)) {
      for (const StringRef directory : piecesOf(line, ':')) directories.push_back(directory.str());
    }
    return directories;
  }

  Lazy<Strings> directories_;
};

}  // namespace

std::shared_ptr<const Loader> muslLoader(SearchPaths paths, Target target) {
  return std::make_shared<Musl>(
      std::move(paths), std::move(target),
      Loader::Traits{.matchesIds = false, .skipsWrongArch = false, .loadsFilters = false});
}

}  // namespace linkproof
