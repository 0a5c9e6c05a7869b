#include "run/session.h"

#include "base/parallel.h"
#include "deployment/constructors.h"
#include "report/report.h"
#include "rules/rules.h"
#include "run/locate.h"
#include "settings/settings.h"
#include "target/spec.h"

namespace linkproof {

namespace {

/// A build's options are the keywords of a CMake call. Those of the settings are tried alone first.
Error inOption(const Options& options, StringRef name, Error cause) {
  return inFile(options.build.empty() ? cat("--", name) : keywordOf(name), std::move(cause));
}

/// Restates a problem that starts with `--option PATH`, if the settings file gave that path.
Error withOriginOfPath(const Options& options, Error error) {
  const std::string problem = llvm::toString(std::move(error));
  for (const auto& [start, origin] : options.pathsInSettings) {
    if (problem.starts_with(start)) return failure(origin, problem.substr(start.size()));
  }
  return failure(problem);
}

}  // namespace

Error Session::open() {
  setJobs(options.jobs);
  Strings formats;
  for (const auto& [name, writer] : kFormats) formats.push_back(name.str());
  if (!llvm::is_contained(formats, options.format))
    return inOption(options, "format", unknownName("format", options.format, formats));
  for (std::string list : options.arches) {
    std::replace(list.begin(), list.end(), ';', ',');  // as CMake writes a list
    for (const StringRef name : llvm::split(list, ',')) {
      const Strings expanded = expandArch(name);
      if (expanded.empty()) {
        return inOption(
            options, "arch",
            unknownName("architecture", name,
                        {"arm64", "x86_64", "universal2", "i386", "arm", "ppc64le", "s390x", "riscv64"}));
      }
      for (const std::string& arch : expanded) addOnce(system.arches, arch);
    }
  }
  if (!options.minOs.empty()) {
    const Version minOs = Version::parse(StringRef(options.minOs).trim()).value_or(Version{});
    if (!minOs)
      return inOption(options, "min-os",
                      failure("'", options.minOs, "' is not a version; write a number such as 11.0 or 2.17"));
    addMinOs(minOs, system.stated);
  }
  for (std::string list : options.runsOn) {
    std::replace(list.begin(), list.end(), ';', ',');
    for (const StringRef spec : llvm::split(list, ',')) {
      if (Error error = addSpec(spec, system)) return inOption(options, "runs-on", std::move(error));
    }
  }
  const Status report = disk().status(options.output);
  for (const std::string& path : options.paths) {
    if (report.type == EntryType::File && disk().status(path).id == report.id) {
      return failure("--output ", options.output,
                     ": the report would overwrite one of the files to check; choose another name");
    }
  }
  policy.strict = options.strict;
  policy.warnOnly = options.warnOnly;
  if (options.settings || !options.exclude.empty()) {
    const std::string home = options.settings ? parentPath(options.settings->path).str() : absolutePath(".");
    policy.accepted.assign(
        options.settings ? llvm::ArrayRef(options.settings->accepted) : llvm::ArrayRef<Acceptance>(), home,
        build                   ? build->binaryDirectory
        : options.build.empty() ? ""
                                : parentPath(parentPath(absolutePath(options.build))).str());
  }
  for (const std::string& glob : options.provided) {
    if (Error error = policy.provide(glob)) return inOption(options, "provided", std::move(error));
  }
  for (const std::string& glob : options.exclude) {
    if (Error error = policy.exclude(fromNativePath(glob)))
      return inOption(options, "exclude", std::move(error));
  }
  for (const std::string& glob : options.allowUndefined) {
    if (Error error = policy.allowUndefined(glob))
      return inOption(options, "allow-undefined", std::move(error));
  }
  for (const StringRef argument : options.ignore) {
    Expected<const Rule*> rule = ruleNamed(argument.split(':').first);
    if (Error error = rule ? policy.ignore(**rule, argument.split(':').second) : rule.takeError())
      return inOption(options, "ignore", std::move(error));
  }
  return Error::success();
}

Error Session::openBuild(StringRef output) {
  if (options.build.empty() || build) return Error::success();
  Expected<Build> read =
      readBuild(options.build, options.config ? options.config : configThatBuilds(options.build, output));
  if (!read) return read.takeError();
  build = std::make_shared<const Build>(std::move(*read));
  return Error::success();
}

Error Session::load(const Strings& paths, llvm::function_ref<void(const Deployment&)> onEach) {
  if (Error error = inputs.describe(options, system, /*inBuild=*/build != nullptr))
    return withOriginOfPath(options, std::move(error));
  Deployments deployments =
      !build ? deployPaths(inputs, paths) : deployTargets(inputs, *build, paths, options.together);
  if (!options.installedBy.empty())
    deployments.push_back(deployInstalled(inputs, *build, options.installedBy));
  for (Deployment& deployment : deployments) {
    if (onEach) onEach(deployment);
    verdicts.emplace_back(std::move(deployment));
  }
  return Error::success();
}

Verdict* Session::loadQuietly() {
  const bool loaded = !llvm::errorToBool(open()) && !llvm::errorToBool(load(options.paths));
  return loaded && verdicts.size() == 1 && !verdicts.front().deployment.files.empty() ? &verdicts.front()
                                                                                      : nullptr;
}

void Session::locate(Findings& findings) const {
  locateFindings(options, build.get(), findings);
}

}  // namespace linkproof
