// glibc's ld.so. Other ELF systems that are not musl get this model too, with none of this machine's
// libraries.
#include "loader/elf_loader.h"
#include "loader/ld_so_config.h"

namespace linkproof {
namespace {

Strings multiarchNames(StringRef arch) {
  if (arch == "arm") return {"arm-linux-gnueabihf", "arm-linux-gnueabi"};
  return {cat(kernelArch(arch), arch.starts_with("mips64") ? "-linux-gnuabi64" : "-linux-gnu")};
}

/// One path for each value that `$NAME` or `${NAME}` may have on the target.
Strings substituted(const Strings& paths, StringRef name, const Strings& values) {
  Strings results;
  for (const StringRef path : paths) {
    const std::string token = path.contains(cat("${", name, "}")) ? cat("${", name, "}") : cat("$", name);
    if (!path.contains(token)) {
      results.push_back(path.str());
      continue;
    }
    for (const std::string& value : values) results.push_back(llvm::join(llvm::split(path, token), value));
  }
  return results;
}

class Glibc final : public ElfLoader {
 public:
  using ElfLoader::ElfLoader;

  std::vector<Candidate> candidates(const Process& process, size_t requester, StringRef name) const override {
    const Node& node = process.nodes[requester];
    Candidates found(paths);
    if (name.contains('/')) {
      addPath(found, node, name, "its path");
      return found.take();
    }
    const auto addDirectories = [&](const Node& holder, const std::vector<StringRef>& list, StringRef how) {
      addRunPaths(found, holder, list, name,
                  [&](Candidates& into, StringRef path) { addPath(into, holder, path, how); });
    };
    found.addEach(paths.beforeRunPaths, name, Route::StandIn);
    // Any DT_RUNPATH on the requester turns off the DT_RPATHs of the whole chain.
    const auto& runpaths = node.image->elf.runpaths;
    if (!runpaths) {
      for (const Node* holder : loadChain(process, requester))
        addDirectories(*holder, holder->image->rpaths, "DT_RPATH");
    }
    found.addEach(paths.libraryPath, name, Route::LibraryPath, "the library path");
    if (runpaths) addDirectories(node, *runpaths, "DT_RUNPATH");
    found.addEach(paths.afterRunPaths, name, Route::StandIn);

    std::vector<Candidate> all = found.take();
    if (!node.image->elf.noDefaultLibraries) {
      llvm::append_range(all, system_.get(name.str(), [&] { return systemCandidates(name); }));
    }
    return all;
  }

 private:
  struct SystemPaths {
    std::string cacheBytes;
    std::vector<std::pair<StringRef, StringRef>> cache;
    Strings configured;
  };

  void addPath(Candidates& found, const Node& holder, StringRef path, StringRef how) const {
    Strings paths = {path.str()};
    if (path.substr(1).contains('$')) {
      paths = substituted(paths, "LIB", libValues_.get([&] { return valuesOfLib(); }));
      paths = substituted(paths, "PLATFORM", {kernelArch(target.arch).str()});
    }
    // What is shipped goes to systems with each value, so the one that finds nothing decides.
    for (const std::string& expanded :
         paths.size() > 1 && !this->paths.readsThisMachine ? paths : Strings()) {
      Candidates trial(this->paths);
      addExpanded(trial, holder, expanded, how);
      if (llvm::all_of(trial.take(),
                       [](const Candidate& one) { return one.place.type() == EntryType::Absent; }))
        return addExpanded(found, holder, expanded, how);
    }
    for (const std::string& expanded : paths) addExpanded(found, holder, expanded, how);
  }

  // `$LIB` is built into ld.so, as the directory of its own C library. With no root at hand it may be any.
  Strings valuesOfLib() const {
    Strings values = {cat("lib/", multiarchNames(target.arch).front()), "lib64", "lib"};
    for (const std::string& value : paths.root != nullptr ? values : Strings()) {
      for (const StringRef prefix : {"/", "/usr/"}) {
        if (paths.store->open({paths.root, cat(prefix, value, "/libc.so.6")}).binary.slice(target.arch) !=
            nullptr)
          return {value};
      }
    }
    return values;
  }

  // ld.so reads only the cache. A sysroot often has none yet, and ldconfig will make it from ld.so.conf.
  std::unique_ptr<SystemPaths> readSystemPaths() const {
    auto known = std::make_unique<SystemPaths>();
    if (const Tree* root = paths.root) {
      known->cacheBytes = readBytes({root, "/etc/ld.so.cache"}).value_or("");
      auto cache = parseLdSoCache(known->cacheBytes);
      if (cache) known->cache = std::move(*cache);
      if (!cache) known->configured = readLdSoConf(*root);
    }
    // What is staged may bring a list of its own directories.
    for (const Entry& entry :
         paths.overlay ? entriesOf(*paths.overlay / "etc/ld.so.conf.d") : std::vector<Entry>()) {
      const std::string text = readText({paths.overlay->tree, entry.path}).value_or("");
      for (const StringRef line : lines(text)) {
        if (isAbsolute(line)) known->configured.emplace_back(line.split('#').first.trim());
      }
    }
    return known;
  }

  std::vector<Candidate> systemCandidates(StringRef name) const {
    Candidates found(paths);
    if (paths.root != nullptr || paths.overlay) {
      const SystemPaths& known = *paths_.get([&] { return readSystemPaths(); });
      for (const auto& [soname, path] : known.cache) {
        if (soname == name) found.addTargetPath(path, Route::System, "ld.so.cache");
      }
      for (const std::string& directory : known.configured) {
        found.addTargetPath(joinPath(directory, name), Route::System, "ld.so.conf");
      }
      Strings directories;
      for (const std::string& triple : multiarchNames(target.arch))
        directories.push_back(cat("lib/", triple));
      directories.insert(directories.end(), {"lib64", "lib"});
      for (const std::string& directory : directories) {
        for (const StringRef prefix : {"/", "/usr/"}) {
          found.addTargetPath(cat(prefix, directory, "/", name), Route::System, "a default directory");
        }
      }
    }
    found.addEach(paths.afterSystem, name, Route::System);
    return found.take();
  }

  Lazy<std::unique_ptr<SystemPaths>> paths_;
  Lazy<Strings> libValues_;
  Memo<std::string, std::vector<Candidate>> system_;
};

}  // namespace

std::shared_ptr<const Loader> glibcLoader(SearchPaths paths, Target target) {
  return std::make_shared<Glibc>(std::move(paths), std::move(target),
                                 Loader::Traits{.versioning = Versioning::Glibc});
}

}  // namespace linkproof
