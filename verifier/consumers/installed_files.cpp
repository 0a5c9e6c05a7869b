#include "consumers/installed_files.h"

#include "deployment/scan.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kPassesOverOwn = {kLibraryNotFound, Severity::Warning,
                                  "loads the system's library instead of the one that was installed with it"};

constexpr Fault kSearchesBuildTree = {kAbsoluteRpath, Severity::Warning,
                                      "is installed, but still has a run path (RPATH) into the build tree"};

/// The prefix may lie in that tree.
bool leadsIntoBuildTree(StringRef runPath, const Build& build, const Installation& whole) {
  const std::string path = disk().realPath(runPath.str()).value_or(runPath.str());
  const std::string tree = disk().realPath(build.binaryDirectory).value_or(build.binaryDirectory);
  const auto isInPrefix = [&](StringRef prefix) { return isWithin(prefix, tree) && isWithin(path, prefix); };
  return isAbsolute(runPath) && isWithin(path, tree) && !isInPrefix(whole.prefix) &&
         !isInPrefix(whole.configuredPrefix);
}

bool isLoadersOwnDirectory(StringRef path) {
  if (fileName(path).contains("-linux-")) path = parentPath(path);
  if (!path.consume_front("/usr/local")) path.consume_front("/usr");
  return inTable("/lib /lib32 /lib64 /libx32", path);
}

/// The installed directories that the loader will search in the end, though it would not where they lie now.
std::vector<Place> reachedInTheEnd(const InstallRecord& record, const std::vector<DeployedFile>& files) {
  Installation whole = record.whole;
  // CPack stages a package in a directory that stands for its prefix. Any other prefix is the final one.
  const bool isPackaged = StringRef(whole.prefix).contains("/_CPack_Packages/");
  if (!isPackaged) whole.configuredPrefix.clear();
  Strings searched;
  for (const Place& directory : directoriesOf(files)) {
    for (const StringRef prefix : {"", "/usr", "/usr/local"}) {
      const std::string final = cat(prefix, StringRef(directory.path).substr(whole.prefix.size()));
      if (isWithin(directory.path, whole.prefix) && isLoadersOwnDirectory(final)) searched.push_back(final);
    }
    if (isLoadersOwnDirectory(directory.path)) searched.push_back(directory.path);
  }
  for (const DeployedFile& entry : isPackaged ? files : std::vector<DeployedFile>()) {
    for (const Image& image : entry.file->binary.images) {
      for (const StringRef path : image.runPaths()) addOnce(searched, path);
      if (isAbsolute(image.id)) addOnce(searched, parentPath(image.id));
    }
  }
  std::vector<Place> places;
  for (const std::string& path : searched) {
    const std::string place = whole.staged(path).value_or(path);
    if (isWithin(place, whole.prefix) && onDisk(place).type() == EntryType::Directory)
      addOnce(places, onDisk(place));
  }
  // conda-build gives each file a run path to this directory afterwards.
  const std::string conda = environmentValue("PREFIX");
  if (!environmentValue("CONDA_BUILD").empty() && !conda.empty())
    places.push_back(onDisk(joinPath(fromNativePath(conda), "lib")));
  return places;
}

/// All of the build tree but the way to `kept`, which may lie inside it.
void hideBuildTree(const Place& directory, const std::string& kept, std::vector<Place>& absent) {
  if (!isWithin(kept, directory.path)) return absent.push_back(directory);
  if (directory.path == kept) return;
  for (const Entry& entry : entriesOf(directory)) hideBuildTree(onDisk(entry.path), kept, absent);
}

/// By its name, or by the names that VERSION and SOVERSION give to the same library.
}  // namespace

const BuildTarget* targetNamedAs(const Build& build, StringRef path) {
  const StringRef name = fileName(path);
  for (const BuildTarget* target : build.withStem(fileStem(name))) {
    const StringRef built = target->isCompiled() ? fileName(target->files.front()) : "";
    const bool isShared = target->type == TargetType::SharedLibrary;
    if (built == name || (isShared && (built.starts_with(name) || name.ends_with(".dylib")))) return target;
  }
  return nullptr;
}

Deployment deployInstall(const Inputs& inputs, const Build& build, const InstallRecord& record) {
  const Installation& whole = record.whole;
  Scan found;
  for (const std::string& path : whole.files) {
    if (inputs.policy.excludes(isWithin(path, whole.prefix) ? path.substr(whole.prefix.size() + 1) : path,
                               path) ||
        !looksLikeBinary(llvm::expectedToOptional(disk().head(path)).value_or("")))
      continue;
    const File& file = inputs.store.open(onDisk(path));
    if (file.ok() || file.state == File::State::Corrupt) found.files.push_back({onDisk(path), &file});
  }
  Deployment deployment = inputs.described;
  std::move(found).addTo(deployment, {Host::Kind::Unknown});
  deployment.preloaded.sanitizers = true;

  Layers& layers = deployment.layers;
  SearchPaths& paths = layers.complete;
  llvm::append_range(paths.libraryPath, reachedInTheEnd(record, deployment.files));
  layers.inside = paths.libraryPath;
  layers.inside.push_back(onDisk(whole.destdir.empty() ? whole.prefix : whole.destdir));
  if (!whole.destdir.empty()) paths.overlay = onDisk(whole.destdir);
  paths.dllDirectories = dllDirectoriesOf(onDisk(whole.prefix), deployment.files);
  paths.dllDirectories.push_back(onDisk(whole.prefix) / "bin");
  if (const std::optional<Place>& tree = inputs.store.real(onDisk(build.binaryDirectory)))
    hideBuildTree(*tree, layers.inside.back().path, paths.absent);
  layers.partial.push_back({.name = whole.partial ? "another component, or another package"
                                                  : "another package, which may be installed later",
                            .fix = "if the library will not be installed in a system directory, add its "
                                   "directory to INSTALL_RPATH in CMake",
                            .mayHold = [&build, partial = whole.partial](const FailedSearch& search) {
                              return !search.layers.selfContained &&
                                     (partial || targetNamedAs(build, search.edge.name) == nullptr);
                            }});
  return deployment;
}

Findings ownLibrariesPassedOver(const Verdict& verdict) {
  Findings findings;
  for (const auto& [process, user] : verdict.ownImages) {
    for (const Edge& edge : user->edges) {
      const Node* loaded = edge.node ? &process->nodes[*edge.node] : nullptr;
      const DeployedFile* own = verdict.deployment.findLibrary(*user->image, edge.name);
      if (loaded == nullptr || own == nullptr || !loaded->system || loaded->file == own->file ||
          user->image->format == Format::Pe)
        continue;
      Finding& finding = findings.emplace_back(verdict.about(kPassesOverOwn, *user));
      finding.library = edge.name;
      finding.details = {
          {"needs", edge.name},
          {"found", loaded->place.display()},
          {"cause", cat("no run path (RPATH) points to the directory of ", own->place.display())}};
      finding.fix = finding.group = runPathAdvice(
          runPathBetween(user->image->format, verdict.deployment.placeOf(*user).path, own->place.path));
    }
  }
  return findings;
}

Findings runPathsIntoBuildTree(const Verdict& verdict, const Build& build, const Installation& whole) {
  Findings findings;
  for (const auto& [process, node] : verdict.ownImages) {
    for (const StringRef path : node->image->runPaths()) {
      if (!leadsIntoBuildTree(path, build, whole)) continue;
      Finding& finding = findings.emplace_back(verdict.about(kSearchesBuildTree, *node));
      finding.library = path;
      finding.details = {{"rpath", path.str()}};
      finding.fix = finding.group =
          "remove this path from INSTALL_RPATH, or set INSTALL_RPATH_USE_LINK_PATH to OFF";
    }
  }
  return findings;
}

void blameInstalledTargets(const Build& build, const Installation& whole, const Store& store,
                           Findings& findings) {
  const std::string pattern = runPathAdvice("\n");
  for (Finding& finding : findings) {
    const BuildTarget* target = targetNamedAs(build, finding.diskPath);
    if (target == nullptr) continue;
    finding.target = target->name;
    StringRef path = finding.fix;
    const BuildTarget* library = targetNamedAs(build, finding.library);
    if (path.consume_front(StringRef(pattern).split('\n').first) &&
        path.consume_back(StringRef(pattern).split('\n').second)) {
      // One that leads into the build tree would still come first.
      const bool replaces =
          llvm::any_of(store.open(onDisk(finding.diskPath)).binary.images, [&](const Image& image) {
            return image.runPaths().size() == 1 && leadsIntoBuildTree(image.runPaths().front(), build, whole);
          });
      finding.fix = cat("add the run path ", path, ": set_property(TARGET ", target->name,
                        replaces ? "" : " APPEND", " PROPERTY INSTALL_RPATH \"", path, "\")");
      // On a Mac the run path is edited into the installed copy, which CMake takes to be up to date.
      if (path.starts_with("@")) finding.fix += "; then delete the installed file, and install again";
      finding.group += finding.fix;
    } else if (finding.rule == &kLibraryNotFound && finding.severity == Severity::Error &&
               library != nullptr && path.starts_with("install the library")) {
      finding.fix = cat("install the library too: install(TARGETS ", library->name, ")");
    }
  }
}

void excuseInTarget(StringRef target, const Policy& policy, bool onlyConsumers, Findings& findings) {
  llvm::erase_if(findings, [&](Finding& finding) {
    if (finding.target != target || (onlyConsumers && finding.rule != &kConsumerFails)) return false;
    if (policy.warnOnly && finding.severity == Severity::Error) finding.severity = Severity::Warning;
    // The build has judged it in its own host. What an install changes is where its libraries are found.
    const bool isOfInstall =
        llvm::is_contained({&kConsumerFails, &kLibraryNotFound, &kAbsoluteRpath}, finding.rule) ||
        finding.cause == "run-path-missing";
    Finding copy = finding;
    return !isOfInstall || (!finding.rawSymbol.empty() && policy.allows(finding.rawSymbol)) ||
           (!finding.library.empty() && policy.provides(finding.library)) || policy.drops(copy);
  });
}

}  // namespace linkproof
