// Deployments of the paths on a command line: named files and directories.
#include <llvm/ADT/STLExtras.h>

#include "deployment/constructors.h"
#include "deployment/scan.h"
#include "package/apple_bundle.h"

namespace linkproof {
namespace {

/// An archive in a Python package is that package's data: a test's input, or an installer that it bundles.
bool isPythonData(const Place& top, Place file) {
  while ((file = file.parent()).path.size() > top.path.size()) {
    if ((file / "__init__.py").type() == EntryType::File) return true;
  }
  return false;
}

bool isEmpty(const Deployment& deployment) {
  return deployment.files.empty() && deployment.modules.empty() && deployment.unreadable.empty();
}

void addPackages(Inputs& inputs, const std::vector<PackagePath>& paths, Deployments& deployments) {
  std::vector<const Package*> packages;
  std::set<std::string> seen;
  for (const auto& [path, mustOpen, mustHoldBinary] : paths) {
    if (!seen.insert(path).second) continue;
    Expected<const Package*> package = inputs.packageAt(path);
    if (package) {
      packages.push_back(*package);
      if (mustHoldBinary && !(*package)->holdsBinary() && !(*package)->promises().isPure)
        inputs.problems.push_back(cat(path, ": the package holds no binary"));
    } else if (std::string problem = llvm::toString(package.takeError()); mustOpen) {
      inputs.problems.push_back(std::move(problem));
    } else {
      deployments.emplace_back(inputs.described)
          .unreadable.emplace_back(onDisk(path), StringRef(problem).substr(path.size()).ltrim(":! "));
    }
  }
  for (const Package* package : packages)
    llvm::move(deployPackage(inputs, *package, packages), std::back_inserter(deployments));
}

}  // namespace

Deployments deployFiles(Inputs& inputs, const Strings& paths, bool mayBeUnbuilt) {
  // Where Windows looks depends on where a file lies, and not on which other files are named with it.
  std::map<std::vector<Place>, Deployment> byDllDirectories;
  for (const std::string& path : paths) {
    const Place place = inputs.placeOf(path);
    const File& file = inputs.store.open(place);
    if (!file.ok() &&
        !(mayBeUnbuilt && (file.state == File::State::Absent || file.state == File::State::NoBinary))) {
      inputs.problems.push_back(cat(path, ": ", file.problem));
      continue;
    }
    const std::vector<Place> directories = dllDirectoriesOf(place.parent(), {{place, &file}});
    Deployment& deployment = byDllDirectories.try_emplace(directories, inputs.described).first->second;
    deployment.layers.complete.dllDirectories = directories;
    if (file.ok()) {
      deployment.files.push_back({place, &file});
    } else {
      deployment.unreadable.emplace_back(place, file.problem);
    }
  }
  Deployments deployments;
  for (auto& [directories, deployment] : byDllDirectories) deployments.push_back(std::move(deployment));
  return deployments;
}

Deployment deployDirectory(Inputs& inputs, const std::string& path, std::vector<PackagePath>& packages) {
  const Place top = inputs.store.real(inputs.placeOf(path)).value_or(inputs.placeOf(path));
  const auto below = [&](StringRef file) { return file.substr(top.path.size()).ltrim('/'); };
  Scan found = scan(top, inputs.store, [&](const std::string& file) {
    return inputs.policy.excludes(below(file), top.tree == &disk() ? file : "");
  });

  bool hasPackages = false;
  for (const std::string& file : found.others) {
    if (!isNamedAsArchive(file) || isPythonData(top, {top.tree, file}) || !isPackageFile({top.tree, file}))
      continue;
    // Further down, a damaged archive may be a test's input. A source archive holds no binary.
    const bool atTop = !below(file).contains('/');
    const PackagePath& package = packages.emplace_back(
        PackagePath{joinPath(path, below(file)), atTop, atTop && isNamedAsPackage(file)});
    const std::optional<const Package*> opened = llvm::expectedToOptional(inputs.packageAt(package.path));
    hasPackages = hasPackages || !opened || isNamedAsPackage(file) || (*opened)->holdsBinary();
  }
  if (found.files.empty() && !hasPackages)
    inputs.problems.push_back(
        cat(path, ": ",
            found.unreadable.empty() ? "the directory holds no binary" : found.unreadable.front().second));

  Deployment deployment = inputs.described;
  if (found.files.empty() && !hasPackages) return deployment;
  std::move(found).addTo(deployment, {Host::Kind::Unknown});
  Layers& layers = deployment.layers;
  layers.inside = layers.complete.libraryPath;
  layers.inside.push_back(top);
  layers.complete.dllDirectories = dllDirectoriesOf(top, deployment.files);
  findStagedRoot(top, deployment);
  // An app is shipped as it stands.
  if (isApp(top)) {
    layers.selfContained = true;
    layers.complete.readsThisMachine = false;
  }
  return deployment;
}

Deployments deployPaths(Inputs& inputs, Strings paths) {
  llvm::sort(paths);
  paths.erase(llvm::unique(paths), paths.end());
  Deployments deployments;
  Strings files;
  std::vector<PackagePath> packages;
  for (const std::string& path : paths) {
    if (onDisk(path).type() == EntryType::Directory) {
      deployments.push_back(deployDirectory(inputs, path, packages));
    } else if (isPackageFile(onDisk(path))) {
      packages.insert(packages.begin(), {path});
    } else {
      files.push_back(path);
    }
  }
  llvm::move(deployFiles(inputs, files), std::back_inserter(deployments));
  addPackages(inputs, packages, deployments);
  llvm::erase_if(deployments, isEmpty);
  return deployments;
}

}  // namespace linkproof
