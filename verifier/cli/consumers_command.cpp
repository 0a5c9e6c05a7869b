// `linkproof consumers` tries installed libraries as their users would.
#include "cli/commands.h"
#include "consumers/consumers.h"
#include "deployment/constructors.h"
#include "rules/rules.h"
#include "run/findings.h"

namespace linkproof {
namespace {

Expected<std::vector<Installation>> installationsAt(const std::string& path, const Session& session) {
  const Status status = disk().status(path);
  if (status.type == EntryType::Absent)
    return failure(path, ": ", describe(status.obstacle, "no such file or directory"));
  const bool isDirectory = status.type == EntryType::Directory;
  // A `.pc` file that is a symlink is still known by its own name.
  const std::string given = isDirectory ? path : parentPath(absolutePath(path)).str();
  const std::string top = disk().realPath(given).value_or(absolutePath(given));
  Strings files;
  if (isDirectory) {
    const Walk found = walk(onDisk(top));
    if (!found.unreadable.empty() && found.unreadable.front().first == top)
      return failure(path, ": ", found.unreadable.front().second);
    for (const Entry& entry : found.files) {
      if (!session.policy.excludes(StringRef(entry.path).substr(top.size()).ltrim('/'), entry.path))
        files.push_back(entry.path);
    }
  } else {
    files = {joinPath(top, fileName(path))};
  }
  const std::optional<Place>& destdir = session.inputs.described.layers.complete.overlay;
  std::vector<Installation> installations =
      installationsAmong(files, {.destdir = destdir ? destdir->path : ""}, top);
  if (installations.empty())
    return failure(
        path, isDirectory ? ": the directory has no " : ": this is not a ",
        ".pc file or CMake config file (NAMEConfig.cmake); install the library, and give its install prefix");
  return installations;
}

/// Files of one prefix are tried together, so that a fault is reported once.
void merge(Installation installation, std::vector<Installation>& all) {
  const auto same =
      llvm::find_if(all, [&](const Installation& other) { return other.prefix == installation.prefix; });
  if (same == all.end()) return all.push_back(std::move(installation));
  for (const std::string& file : installation.pcFiles) addOnce(same->pcFiles, file);
  for (const std::string& file : installation.configFiles) addOnce(same->configFiles, file);
  same->namedItself = same->namedItself || installation.namedItself;
}

/// The options that describe the target system hold for the libraries that were tried.
void addTargetSystemFindings(Session& session, const Strings& libraries, Findings& findings) {
  const Options& options = session.options;
  if (options.arches.empty() && options.runsOn.empty() && options.minOs.empty() && !options.selfContained)
    return;
  for (Deployment& deployment : deployFiles(session.inputs, libraries, /*mayBeUnbuilt=*/true)) {
    for (Finding& finding :
         findingsOf(session.verdicts.emplace_back(std::move(deployment)), session.policy)) {
      if (llvm::is_contained({&kArchMissing, &kMinOsTooNew, &kHostApiUnavailable, &kExternalDependency},
                             finding.rule))
        findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

bool tryInstallations(Session& session, const std::vector<Installation>& installations,
                      const ConsumerTools& tools, Progress& progress, Report& report) {
  if (installations.empty()) return true;
  Strings problems;
  if (Expected<std::unique_ptr<Workspace>> workspace = Workspace::create()) {
    const Options& options = session.options;
    ConsumerContext context{**workspace, session.inputs.described, session.policy, session.buildOrNull()};
    if (!options.sysroot.empty()) context.sysroot = absolutePath(options.sysroot);
    for (const std::string& path : options.libraryPath) context.libraryPath.push_back(absolutePath(path));
    for (const std::string& path : options.without) context.localTrees.push_back(absolutePath(path));
    context.prefixPath = tools.prefixPath;
    for (const Installation& installation : installations) {
      progress.show(
          cat("trying ", counted(installation.pcFiles.size() + installation.configFiles.size(), "package")));
      Expected<Tried> tried = tryConsumers(installation, tools, context);
      if (!tried) {
        problems.push_back(llvm::toString(tried.takeError()));
        continue;
      }
      session.policy.applyExceptions(tried->findings);
      if (options.command == Command::Consumers)
        addTargetSystemFindings(session, tried->libraries, tried->findings);
      llvm::move(tried->findings, std::back_inserter(report.findings));
      for (const std::string& file :
           llvm::concat<const std::string>(installation.pcFiles, installation.configFiles))
        report.files.push_back(onDisk(file).display());
    }
  } else {
    problems.push_back(llvm::toString(workspace.takeError()));
  }
  if (!problems.empty()) progress.stop();
  for (const std::string& problem : problems) complain(problem);
  return problems.empty();
}

int runConsumers(Session& session) {
  if (Error error = session.open()) return complain(std::move(error));
  if (Error error = session.load({})) return complain(std::move(error));
  Strings paths = session.options.paths;
  llvm::sort(paths);
  bool allTried = true;
  std::vector<Installation> installations;
  for (const std::string& path : paths) {
    Expected<std::vector<Installation>> found = installationsAt(path, session);
    if (!found) {
      complain(found.takeError());
      allTried = false;
      continue;
    }
    for (Installation& installation : *found) merge(std::move(installation), installations);
  }
  Progress progress;
  Report report;
  allTried = tryInstallations(session, installations, {}, progress, report) && allTried;
  progress.stop();
  if (report.files.empty()) return kBadInput;
  const ExitStatus verdict = conclude(session, std::move(report));
  return allTried ? verdict : kBadInput;
}

}  // namespace linkproof
