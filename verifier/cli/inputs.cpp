#include "cli/inputs.h"

#include <set>

#include "build/requested_archs.h"
#include "cli/build_directory.h"
#include "package/apple_bundle.h"
#include "plan/build_tree.h"
#include "plan/installed.h"
#include "plan/scan.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

class Opener {
 public:
  explicit Opener(Session& session) : session_(session), options_(session.options) {}

  Expected<Strings> open() && {
    if (Error error = openOptions()) return error;
    Strings paths = options_.paths;
    if (options_.allTargets && session_.build) paths = outputsJudgedTogether(*session_.build);
    // Nothing may depend on the order of the arguments.
    llvm::sort(paths);
    paths.erase(llvm::unique(paths), paths.end());
    Strings packagePaths;
    for (const std::string& path : paths) {
      if (onDisk(path).type() == EntryType::Directory) {
        Expected<bool> isBuild = addBuildSteps(path, session_);
        if (!isBuild) {
          problems_.push_back(llvm::toString(isBuild.takeError()));
        } else if (!*isBuild) {
          addDirectory(path, packagePaths);
        }
      } else if (isPackageFile(onDisk(path))) {
        addOnce(packagePaths, path);
      } else {
        addNamedFile(path);
      }
    }
    std::vector<const Package*> packages;
    for (const std::string& path : packagePaths) {
      Expected<const Package*> package = packageAt(path);
      package ? packages.push_back(*package) : problems_.push_back(llvm::toString(package.takeError()));
    }
    for (const Package* package : packages) addPackage(*package, packages);
    if (!options_.installedBy.empty()) addInstalled();
    for (const auto& [directories, unit] : named_) {
      if (session_.build) applyBuildTree(*session_.build, session_.trees, *unit);
    }
    return std::move(problems_);
  }

 private:
  Expected<const Package*> packageAt(const std::string& path) {
    if (!session_.packages.contains(path)) {
      auto package = readPackage(path);
      if (!package) return package.takeError();
      session_.packages.emplace(path, std::move(*package));
    }
    return session_.packages.at(path).get();
  }

  Expected<Place> directoryAt(StringRef option, const std::string& path) const {
    const std::optional<Place>& real = session_.store.real(onDisk(path));
    if (!real || real->type() != EntryType::Directory)
      return failure(option, " ", path, ": ", describe(disk().status(path).obstacle, "no such directory"));
    return *real;
  }

  Error openHost(const std::string& host) {
    const Place place = onDisk(host);
    if (const HostKind* kind = hostKindNamed(host)) {
      addOnce(common_.claims.hosts, kind);
    } else if (isPackageFile(place)) {
      return packageAt(host).moveInto(hostPackages_.emplace_back());
    } else if (place.type() == EntryType::Directory) {
      addHostsBelow(place, common_);
    } else if (const File& file = session_.store.open(place); file.ok()) {
      common_.hosts.push_back({place, &file});
    } else {
      return failure("--host ", host, ": ", file.problem, "; a host is a binary, a package, or one of ",
                     hostKindNames());
    }
    return Error::success();
  }

  Error openOptions() {
    Environment& environment = common_.environment;
    environment.store = &session_.store;
    environment.selfContained = options_.selfContained;
    common_.claims.arches = session_.arches;
    common_.claims.minOs = session_.minOs;
    common_.claims.stated = session_.specs;
    environment.statedSystem =
        session_.specs.contains(Runtime::Glibc) || session_.specs.contains(Runtime::Musl);
    // A build has linked this machine's other libraries, and they still tell what is missing.
    environment.awayFromMachine = environment.statedSystem && !session_.build;
    common_.policy = &session_.policy;
    if (!options_.sysroot.empty()) {
      Expected<Place> root = directoryAt("--sysroot", options_.sysroot);
      if (!root) return root.takeError();
      sysroot_ = *root;
      environment.sysroot = session_.trees.emplace_back(rootedTree(root->path)).get();
    }
    if (!options_.destdir.empty()) {
      if (Error error = directoryAt("--destdir", options_.destdir).moveInto(environment.destdir))
        return error;
    }
    for (const std::string& path : options_.without)
      environment.excluded.push_back(session_.store.real(onDisk(path)).value_or(onDisk(path)));
    for (const std::string& path : options_.libraryPath) {
      // In a build, a directory may be one that another configuration makes.
      if (session_.build && onDisk(path).type() == EntryType::Absent) continue;
      Error error =
          isPackageFile(onDisk(path))
              ? packageAt(path).moveInto(libraryPackages_.emplace_back())
              : directoryAt("--library-path", path).moveInto(environment.libraryPath.emplace_back());
      if (error) return error;
    }
    for (const std::string& host : std::set(options_.hosts.begin(), options_.hosts.end())) {
      if (Error error = openHost(host)) return error;
    }
    return Error::success();
  }

  /// A host that is a whole package has loaded its libraries, as `import torch` does.
  void addHostsBelow(const Place& directory, Brief& unit) const {
    Brief host;
    addFilesBelow(directory, session_.store, host);
    for (const UnitFile& entry : host.files) {
      const Binary& binary = entry.file->binary;
      if (!binary.archive && !binary.images.empty() && binary.images.front().kind == ImageKind::Library) {
        unit.hosts.push_back({entry.place, entry.file, /*required=*/false});
      }
    }
    llvm::append_range(unit.environment.libraryPath, directoriesOf(host));
  }

  const Tree* install(const std::vector<const Package*>& packages) {
    return session_.trees.emplace_back(installedTree(packages)).get();
  }

  Unit& newUnit() {
    Unit& unit = session_.units.emplace_back(common_);
    for (const Package* package : hostPackages_) addHostsBelow({install({package}), "/"}, unit);
    for (const Package* package : libraryPackages_) {
      Brief other;
      addFilesBelow({install({package}), "/"}, session_.store, other);
      llvm::append_range(unit.environment.libraryPath, directoriesOf(other));
    }
    return unit;
  }

  /// A file inside the sysroot is the target's own, so its symlinks are read as the target reads them.
  Place placeOf(const std::string& path) const {
    Place place = onDisk(path);
    const std::string given = absolutePath(options_.sysroot);
    for (const std::string& root : {sysroot_ ? sysroot_->path : "", sysroot_ ? given : ""}) {
      if (isWithin(place.path, root) && !isRoot(root))
        return {common_.environment.sysroot, joinPath("/", place.path.substr(root.size()))};
    }
    return place;
  }

  void addNamedFile(const std::string& path) {
    const Place place = placeOf(path);
    const File& file = session_.store.open(place);
    // A later step may have renamed a build's output, and its format may be one that no loader here reads.
    const bool isUntold =
        session_.build && (file.state == File::State::Absent || file.state == File::State::NoBinary);
    if (!file.ok() && !isUntold) return problems_.push_back(cat(path, ": ", file.problem));
    // Where Windows looks depends on where a file lies, and not on which other files are named with it.
    Brief alone{.files = {{place, &file}}};
    const bool together = options_.allTargets || options_.together;
    if (!together) addDllDirectories(place.parent(), alone);
    Unit*& unit = named_[alone.environment.dllDirectories];
    if (unit == nullptr) unit = &newUnit();
    unit->environment.dllDirectories = alone.environment.dllDirectories;
    unit->together = together;
    if (isUntold) {
      unit->unreadable.emplace_back(place, file.problem);
    } else {
      unit->files.push_back({place, &file});
    }
  }

  void addInstalled() {
    const Build& build = *session_.buildOrNull();
    std::vector<const BuildTarget*> projects;
    for (const std::string& name : options_.installedBy) {
      if (const BuildTarget* project = build.named(name)) projects.push_back(project);
    }
    Unit& unit = newUnit();
    unit.together = true;
    addInstalledFiles(build, projects, unit);
    applyBuildTree(build, session_.trees, unit);
    // Where nothing has judged a project's architecture yet.
    if (unit.claims.arches.empty() && llvm::none_of(projects, std::mem_fn(&BuildTarget::checked))) {
      const RequestedArchs requested = requestedArchs(build, session_.store);
      if (!requested.byProcessor && requested.onlyAskedBy.empty()) unit.claims.arches = requested.arches;
    }
  }

  /// A name that archives with no binary have too counts only if the members agree, or cannot be read.
  bool isPackageToCheck(const std::string& path) {
    if (!(isNamedAsPackage(path) || mayBePackage(path)) || !isPackageFile(onDisk(path))) return false;
    if (isNamedAsPackage(path)) return true;
    const std::optional<const Package*> package = llvm::expectedToOptional(packageAt(path));
    return !package || (!isPlainArchive(**package) && (*package)->holdsBinary());
  }

  void addDirectory(const std::string& path, Strings& packagePaths) {
    const Place root = session_.store.real(placeOf(path)).value_or(placeOf(path));
    Unit& unit = newUnit();
    unit.together = true;
    unit.environment.inside = {root};
    llvm::append_range(unit.environment.inside, unit.environment.libraryPath);
    // An app is shipped as it stands.
    if (isApp(root))
      unit.environment.selfContained = unit.environment.packaged = unit.environment.awayFromMachine = true;
    addFilesBelow(root, session_.store, unit);
    addDllDirectories(root, unit);
    // Only those at the top, as in dist/. Deeper ones are test data and bundled installers.
    bool hasPackages = false;
    for (const Entry& entry : entriesOf(onDisk(path))) {
      const std::string candidate = joinPath(path, fileName(entry.path));
      if (isLeftOut(root, (root / fileName(entry.path)).path, unit) || !isPackageToCheck(candidate)) continue;
      addOnce(packagePaths, candidate);
      hasPackages = true;
    }
    if (unit.files.empty() && !hasPackages) {
      problems_.push_back(
          cat(path, ": ",
              unit.unreadable.empty() ? "the directory holds no binary" : unit.unreadable.front().second));
    }
  }

  void addPackage(const Package& package, const std::vector<const Package*>& allNamed) {
    // Run paths may lead into a package that is installed beside this one.
    std::vector<const Package*> installed = {&package};
    llvm::append_range(installed, llvm::concat<const Package* const>(std::as_const(hostPackages_),
                                                                     std::as_const(libraryPackages_)));
    llvm::copy_if(allNamed, std::back_inserter(installed),
                  [&](const Package* other) { return package.installsBeside(*other); });
    const Tree* tree = install(installed);

    Unit& unit = newUnit();
    unit.together = true;
    unit.package = &package;
    const Place own = {installed.size() == 1 ? tree : install({&package}), "/"};
    addFilesBelow(own, session_.store, unit);
    for (UnitFile& entry : unit.files) entry.place.tree = tree;
    for (const auto& [member, problem] : package.unopened) {
      if (!isLeftOut(own, package.installPath(member), unit))
        unit.unreadable.emplace_back(Place{tree, package.installPath(member)}, problem);
    }
    for (const std::unique_ptr<Package>& inner : package.inner) {
      if (!isLeftOut(own, package.installPath(StringRef(inner->path).substr(package.path.size() + 1)), unit))
        addPackage(*inner, {});
    }
    const Promises promises = package.promises();
    // A package for one platform with nothing in it has lost its binary.
    const bool isNamed = llvm::is_contained(allNamed, &package);
    if (unit.files.empty() && package.inner.empty() && isNamed && !promises.isPure)
      problems_.push_back(cat(package.path, ": the package holds no binary"));
    applyPromises(promises, tree, unit);
    addDllDirectories({tree, package.installPath("")}, unit);
  }

  static void applyPromises(const Promises& promises, const Tree* tree, Brief& unit) {
    unit.claims.promised = promises.claims.promised;
    unit.claims.bareMusl = promises.claims.bareMusl;
    unit.claims.android = promises.claims.android;
    for (const HostKind* host : promises.claims.hosts) addOnce(unit.claims.hosts, host);
    Environment& environment = unit.environment;
    environment.packaged = environment.awayFromMachine = true;
    environment.selfContained = !promises.needsPrefix;
    environment.partOfApp = promises.partOfApp;
    environment.othersMayBringAny = promises.othersMayBringAny;
    environment.searchesOwnDirectory = promises.searchesOwnDirectory;
    environment.dependenciesComeLater = promises.needsPrefix && environment.libraryPath.empty() &&
                                        (!promises.isSystemLayer || environment.sysroot == nullptr);
    if (promises.isSystemLayer) environment.destdir = {tree, "/"};
    for (const std::string& directory : promises.libraryDirectories)
      environment.libraryPath.push_back({tree, directory});
    llvm::copy_if(promises.installedBeside, std::back_inserter(environment.absentPackages),
                  [&](const std::string& path) { return tree->status(path).type == EntryType::Absent; });
  }

  Session& session_;
  const Options& options_;
  Brief common_;
  std::map<std::vector<Place>, Unit*> named_;  ///< by their DLL directories
  std::optional<Place> sysroot_;
  std::vector<const Package*> hostPackages_;
  std::vector<const Package*> libraryPackages_;
  Strings problems_;
};

}  // namespace

Expected<Strings> openInputs(Session& session) {
  return Opener(session).open();
}

}  // namespace linkproof
