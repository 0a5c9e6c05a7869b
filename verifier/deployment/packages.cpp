// The deployment of a package, laid out as its installer does it.
#include <llvm/ADT/STLExtras.h>

#include "deployment/constructors.h"
#include "deployment/scan.h"

namespace linkproof {
namespace {

constexpr StringRef kNameDependencies =
    "to check it, pass the packages that this one depends on in the same command";

bool seeksBelow(const Edge& edge, const Strings& directories) {
  return llvm::any_of(edge.attempts, [&](const Attempt& attempt) {
    const std::string path = foldedPath(attempt.candidate.place.path);
    return attempt.candidate.route == Route::Relative &&
           llvm::any_of(directories, [&](const std::string& directory) { return isWithin(path, directory); });
  });
}

/// What the installer puts around the package, and was not given.
std::vector<PartialLayer> layersAround(const Promises& promises, const Tree& tree, const SearchPaths& given) {
  std::vector<PartialLayer> layers;
  Strings absent = promises.installedBeside;
  llvm::erase_if(absent,
                 [&](const std::string& path) { return tree.status(path).type != EntryType::Absent; });
  const auto leadsThere = [absent](const FailedSearch& search) {
    return !search.edge.metAFile() && seeksBelow(search.edge, absent);
  };
  if (!absent.empty())
    layers.push_back(
        {"a package that this one depends on", kNameDependencies, leadsThere, /*beforeInput=*/true});

  // An Android app has one C++ runtime, for all the packages that go into it.
  const auto mayBeInApp = [any = promises.othersMayBringAny](const FailedSearch& search) {
    const StringRef name = search.edge.name;
    return search.process.executable() == nullptr && (any ? !name.contains('/') : name == "libc++_shared.so");
  };
  if (promises.partOfApp)
    layers.push_back({"the app that it is built into",
                      "to check it, give the directory of the app's libraries with --library-path",
                      mayBeInApp});

  if (promises.needsPrefix && given.libraryPath.empty() && (!promises.isSystemLayer || given.root == nullptr))
    layers.push_back(
        {"a package that this one depends on",
         "to check it, give that package, or the directory that has the library, with --library-path",
         [](const FailedSearch&) { return true; }});
  if (promises.requiresOthers)
    layers.push_back({.name = "a package that this one requires",
                      .fix = "to check it, give the path of that package with --host",
                      .mayHold = [](const FailedSearch&) { return false; },
                      .mayExport = true});
  return layers;
}

}  // namespace

Deployments deployPackage(Inputs& inputs, const Package& package, const std::vector<const Package*>& others) {
  std::vector<const Package*> installed = {&package};
  llvm::append_range(installed, inputs.given);
  llvm::copy_if(others, std::back_inserter(installed),
                [&](const Package* other) { return package.installsBeside(*other); });
  const Tree* tree = inputs.keep(installedTree(installed));
  const Tree* own = installed.size() == 1 ? tree : inputs.keep(installedTree({&package}));
  const Place top = {tree, package.installPath("")};
  // By its name in the archive, or by where it is installed.
  const auto isExcluded = [&](const std::string& path) {
    return inputs.policy.excludesAnything() &&
           (inputs.policy.excludes(StringRef(own->display(path)).substr(package.path.size() + 1)) ||
            inputs.policy.excludes(StringRef(path).substr(top.path.size()).ltrim('/')));
  };

  const Promises promises = package.promises();
  Deployment deployment = inputs.described;
  deployment.package = &package;
  scan({own, "/"}, inputs.store, isExcluded)
      .addTo(deployment, {.kind = promises.host != nullptr ? Host::Kind::Runtime : Host::Kind::Unknown,
                          .runtime = promises.host,
                          .assumed = promises.host != nullptr});
  for (DeployedFile& entry : deployment.files) entry.place.tree = tree;
  for (const Member& member : package.contents.members) {
    if (package.isModule(member.name) && !isExcluded(package.installPath(member.name)))
      deployment.modules.push_back({tree, package.installPath(member.name)});
  }
  for (const auto& [member, problem] : package.unopened) {
    if (!isExcluded(package.installPath(member)))
      deployment.unreadable.emplace_back(Place{tree, package.installPath(member)}, problem);
  }

  Claims& system = deployment.system;
  system.promised = promises.releases;
  system.platform = promises.platform;
  system.bareMusl = promises.bareMusl;
  system.onlyFor = promises.onlyFor;

  Layers& layers = deployment.layers;
  SearchPaths& paths = layers.complete;
  const std::vector<PartialLayer> around = layersAround(promises, *tree, paths);
  layers.partial.insert(layers.partial.begin(), around.begin(), around.end());
  layers.selfContained = layers.selfContained || !promises.needsPrefix;
  paths.readsThisMachine = false;
  paths.searchesOwnDirectory = promises.searchesOwnDirectory;
  paths.dllDirectories = dllDirectoriesOf(top, deployment.files, promises.needsPrefix);
  if (package.searchesAllDirectories())
    llvm::append_range(paths.dllDirectories, directoriesOf(deployment.files));
  if (promises.isSystemLayer) paths.overlay = {tree, "/"};
  if (isPlainArchive(package)) findStagedRoot(top, deployment);

  Deployments deployments;
  deployments.push_back(std::move(deployment));
  for (const std::unique_ptr<Package>& inner : package.inner) {
    if (!isExcluded(package.installPath(StringRef(inner->path).substr(package.path.size() + 1))))
      llvm::move(deployPackage(inputs, *inner, {}), std::back_inserter(deployments));
  }
  return deployments;
}

}  // namespace linkproof
