#include "deployment/inputs.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "deployment/scan.h"

namespace linkproof {
namespace {

bool isScript(const Place& place) {
  if (place.type() != EntryType::File) return false;
  const auto head = llvm::MemoryBuffer::getFileSlice(place.path, 2, 0);
  return head && (*head)->getBuffer() == "#!";
}

/// The interpreter that a shim or a launcher of its name stands for.
const HostKind* hostStartedBy(const Place& place, const File& file) {
  const HostKind* kind = hostKindOfCommand(place.path);
  if (kind == nullptr) return nullptr;
  const auto isLauncher = [&](const Image& image) { return isLauncherOf(*kind, image); };
  const bool starts =
      file.ok() ? !file.binary.archive && llvm::all_of(file.binary.images, isLauncher) : isScript(place);
  return starts ? kind : nullptr;
}

}  // namespace

Expected<const Package*> Inputs::packageAt(const std::string& path) {
  if (!packages_.contains(path)) {
    auto package = readPackage(path);
    if (!package) return package.takeError();
    packages_.emplace(path, std::move(*package));
  }
  return packages_.at(path).get();
}

Place Inputs::placeOf(const std::string& path) const {
  Place place = onDisk(path);
  for (const std::string& root : sysrootSpellings_) {
    if (isWithin(place.path, root) && !isRoot(root))
      return {described.layers.complete.root, joinPath("/", place.path.substr(root.size()))};
  }
  return place;
}

Expected<Place> Inputs::directoryAt(StringRef option, const std::string& path) const {
  const std::optional<Place>& real = store.real(onDisk(path));
  if (real && real->type() == EntryType::Directory) return *real;
  return failure(option, " ", path, ": ",
                 linkproof::describe(disk().status(path).obstacle, "no such directory"));
}

Expected<std::vector<DeployedFile>> Inputs::filesIn(const std::string& path) {
  if (!isPackageFile(onDisk(path))) return scan(onDisk(path), store).files;
  Expected<const Package*> package = packageAt(path);
  if (!package) return package.takeError();
  given.push_back(*package);
  return scan({keep(installedTree({*package})), "/"}, store).files;
}

Error Inputs::addHost(const std::string& host) {
  const Place place = onDisk(host);
  Preloaded& preloaded = described.preloaded;
  if (const HostKind* runtime = hostKindNamed(host)) {
    addOnce(preloaded.runtimes, runtime);
  } else if (isPackageFile(place) || place.type() == EntryType::Directory) {
    // A host that is a whole package has loaded its libraries, as `import torch` does.
    Expected<std::vector<DeployedFile>> files = filesIn(host);
    if (!files) return files.takeError();
    for (const DeployedFile& entry : *files) {
      if (entry.file->binary.holds(ImageKind::Library))
        preloaded.files.push_back({entry.place, entry.file, /*required=*/false});
    }
    llvm::append_range(described.layers.complete.libraryPath, directoriesOf(*files));
  } else if (const HostKind* started = hostStartedBy(place, store.open(place))) {
    addOnce(preloaded.runtimes, started);
  } else if (const File& file = store.open(place); file.ok()) {
    preloaded.files.push_back({place, &file});
  } else if (isScript(place)) {
    return failure("--host ", host, ": it is a script; name the program that it starts, or one of ",
                   hostKindNames());
  } else {
    return failure("--host ", host, ": ", file.problem, "; give a program, a library, a package, or one of ",
                   hostKindNames());
  }
  return Error::success();
}

Error Inputs::describe(const DeploymentOptions& options, Claims system, bool inBuild) {
  described.system = std::move(system);
  described.layers.selfContained = options.selfContained;
  SearchPaths& paths = described.layers.complete;
  paths.store = &store;
  if (!options.sysroot.empty()) {
    Expected<Place> root = directoryAt("--sysroot", options.sysroot);
    if (!root) return root.takeError();
    sysrootSpellings_ = {root->path, absolutePath(options.sysroot)};
    paths.root = keep(rootedTree(root->path));
  }
  if (!options.destdir.empty()) {
    if (Error error = directoryAt("--destdir", options.destdir).moveInto(paths.overlay)) return error;
  }
  for (const std::string& path : options.without)
    paths.absent.push_back(store.real(onDisk(path)).value_or(onDisk(path)));
  for (const std::string& path : options.libraryPath) {
    if (isPackageFile(onDisk(path))) {
      Expected<std::vector<DeployedFile>> files = filesIn(path);
      if (!files) return files.takeError();
      llvm::append_range(paths.libraryPath, directoriesOf(*files));
    } else if (!inBuild || onDisk(path).type() != EntryType::Absent) {
      if (Error error = directoryAt("--library-path", path).moveInto(paths.libraryPath.emplace_back()))
        return error;
    }
  }
  for (const std::string& host : std::set(options.hosts.begin(), options.hosts.end())) {
    if (Error error = addHost(host)) return error;
  }
  return Error::success();
}

}  // namespace linkproof
