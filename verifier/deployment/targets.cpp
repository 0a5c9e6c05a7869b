// The deployment of a build's targets. CMake says what each is for, so that the user repeats nothing.
#include <llvm/ADT/STLExtras.h>

#include "build/requested_archs.h"
#include "deployment/constructors.h"
#include "deployment/scan.h"
#include "loader/loader.h"
#include "target/spec.h"

namespace linkproof {
namespace {

std::vector<Place> linkedFrom(const Build& build, const Strings& linkInputs) {
  std::set<std::string> seen;
  std::vector<Place> directories;
  const auto addBeside = [&](StringRef file) {
    if (inTable("*.o *.obj", file)) return;
    // A framework is sought by its whole name. An import library is in lib/ and its DLL in bin/.
    const StringRef directory = parentPath(file.split(".framework/").first);
    if (!seen.insert(directory.str()).second) return;
    directories.push_back(onDisk(directory));
    if (build.asked.system == "Windows")
      directories.push_back(onDisk(joinPath(parentPath(directory), "bin")));
  };
  llvm::for_each(linkInputs, addBeside);
  for (const BuildTarget& target : build.targets) {
    if (target.type != TargetType::StaticLibrary && target.type != TargetType::Module)
      llvm::for_each(target.files, addBeside);
  }
  return directories;
}

// A toolkit keeps in `stubs` what only the linker may see of a driver, under no name that the loader would
// find. Any other library that is linked and not found has lost its symlink.
std::optional<Place> linkedStub(const Build& build, const Store& store, StringRef name) {
  for (const BuildTarget& target : build.targets) {
    if (!target.isCompiled() || target.files.empty()) continue;
    for (const std::string& path : recordedLinkInputs(build, target.files.front())) {
      if (fileName(parentPath(path)) != "stubs") continue;
      const std::vector<Image>& images = store.open(onDisk(path)).binary.images;
      if (!images.empty() && images.front().id == name) return onDisk(path);
    }
  }
  return std::nullopt;
}

/// An executable that a plugin links is its host.
std::vector<HostFile> linkedPrograms(const Build& build, const BuildTarget& target, const Store& store) {
  Strings paths = recordedLinkInputs(build, target.files.front());
  for (const std::string& name : target.links) {
    const BuildTarget* other = build.named(name);
    if (other != nullptr && other->type == TargetType::Executable) llvm::append_range(paths, other->files);
  }
  std::vector<HostFile> programs;
  for (const std::string& path : paths) {
    if (inTable("*.o *.obj *.a *.lib *.so *.dylib *.tbd", path)) continue;
    if (const File& file = store.open(onDisk(path)); file.binary.holds(ImageKind::Executable))
      programs.push_back({onDisk(path), &file});
  }
  return programs;
}

void describeLibrary(const Build& build, const BuildTarget& target, const Deployment& deployment,
                     DeployedFile& entry) {
  Host& host = entry.host;
  host.files = linkedPrograms(build, target, deployment.store());
  entry.plugin = target.type == TargetType::Module;
  // Apple's linker leaves a symbol undefined only on request, as for a plugin. A SOVERSION says that it is
  // none.
  const bool leftOnRequest = llvm::any_of(entry.file->binary.images,
                                          [](const Image& image) { return image.format == Format::MachO; });
  entry.linkable = !entry.plugin && (!leftOnRequest || target.hasSoversion);
  if (deployment.together && !entry.linkable) host.kind = Host::Kind::Unknown;

  if (const std::optional<Claim> python = claimOfPythonTag(target.python)) {
    host.release = python;
    host.release->byRange = true;
  }
  if (entry.plugin && llvm::any_of(target.links, [](StringRef link) {
        return inTable("Python*::Module Python*::SABIModule", link);
      })) {
    host.kind = Host::Kind::Runtime;
    host.runtime = hostKindNamed("python");
  }
}

bool mayBeFoundAfterInstall(const FailedSearch& search) {
  const SearchPaths& paths = search.process.loader->paths;
  return !search.layers.selfContained &&
         !(paths.beforeRunPaths.places.empty() && paths.afterRunPaths.places.empty());
}

/// What holds for every file of a build.
void describeBuild(Inputs& inputs, const Build& build, const RequestedArchs& requested,
                   Deployment& deployment) {
  const Store& store = inputs.store;
  deployment.build = &build;
  deployment.system.usualArches = requested.arches;
  deployment.system.name.clear();
  if (requested.system.floor && requested.system.format != Format::Elf)
    addMinOs(requested.system.floor, deployment.system.promised);
  // A sanitized build is tested with the sanitizer's runtime preloaded.
  deployment.preloaded.sanitizers = true;

  Layers& layers = deployment.layers;
  SearchPaths& paths = layers.complete;
  const std::optional<Place>& sysroot = store.real(onDisk(build.asked.sysroot));
  if (paths.root == nullptr && isAbsolute(build.asked.sysroot) && sysroot)
    paths.root = inputs.keep(rootedTree(sysroot->path));
  layers.buildTree = store.real(onDisk(build.binaryDirectory)).value_or(onDisk(build.binaryDirectory));
  paths.stubFor = [&build, &store,
                   known = std::make_shared<Memo<std::string, std::optional<Place>>>()](StringRef name) {
    return known->get(name.str(), [&] { return linkedStub(build, store, name); });
  };
  const bool elsewhere = build.cross || requested.system.format == Format::Pe;
  paths.afterSystem.how = "the compiler's directories";
  for (const std::string& directory : elsewhere ? build.toolchainDirectories : Strings())
    paths.afterSystem.places.push_back(onDisk(directory));

  Strings linkInputs;
  bool standsIn = false;
  for (DeployedFile& entry : deployment.files) {
    const BuildTarget* target = deployment.ownerOf(entry.place);
    if (elsewhere) entry.runPaths = RunPaths::AreForAnotherMachine;
    if (target != nullptr && target->hasInstallRpath) entry.runPaths = RunPaths::AreForTheInstall;
    standsIn = standsIn || entry.runPaths != RunPaths::Work;
    if (entry.runPaths != RunPaths::Work)
      llvm::append_range(linkInputs, deployment.linkInputsOf(entry.place));
    if (target != nullptr &&
        (target->type == TargetType::SharedLibrary || target->type == TargetType::Module))
      describeLibrary(build, *target, deployment, entry);
  }
  if (standsIn) layers.linkedFrom = linkedFrom(build, linkInputs);
  // It linked, so the library exists. Whether it is found after install is for the check of what is shipped.
  layers.partial.push_back(
      {"the directory where it will be installed",
       "to check the installed files, add linkproof_add_test(NAME installed INSTALL_TREE)",
       mayBeFoundAfterInstall});
}

}  // namespace

Deployments deployTargets(Inputs& inputs, const Build& build, const Strings& outputs, bool together) {
  const RequestedArchs requested = requestedArchs(build, inputs.store);
  // A later step may have renamed an output, and its format may be one that no loader here reads.
  Deployments deployments = deployFiles(inputs, outputs, /*mayBeUnbuilt=*/true);
  for (Deployment& deployment : deployments) {
    deployment.together = together;
    // VerifyAll.cmake has judged architectures when it configured, where it knows the host tools.
    if (deployment.system.arches.empty() && !together) deployment.system.arches = requested.arches;
    describeBuild(inputs, build, requested, deployment);
  }
  return deployments;
}

Deployment deployInstalled(Inputs& inputs, const Build& build, const Strings& projects) {
  const RequestedArchs requested = requestedArchs(build, inputs.store);
  Deployment deployment = inputs.described;
  bool judged = requested.byProcessor || !requested.onlyAskedBy.empty();
  std::vector<const BuildTarget*> targets;
  for (const std::string& name : projects) {
    if (const BuildTarget* project = build.named(name))
      judged = targets.emplace_back(project)->checked || judged;
  }
  scanInstalled(build, targets, inputs.store).addTo(deployment, {Host::Kind::Unknown});
  // Where nothing has judged a project's architecture yet.
  if (deployment.system.arches.empty() && !judged) deployment.system.arches = requested.arches;
  describeBuild(inputs, build, requested, deployment);
  return deployment;
}

}  // namespace linkproof
