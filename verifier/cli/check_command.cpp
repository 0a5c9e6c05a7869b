// `linkproof check` is the whole flow: open the inputs, load them, run the checks, explain, report.
#include "cli/build_directory.h"
#include "cli/commands.h"
#include "cli/stamp.h"
#include "rules/accept_unused.h"
#include "rules/build/propagation.h"
#include "run/findings.h"
#include "settings/settings.h"

namespace linkproof {
namespace {

int finish(const Session& session, ExitStatus verdict, const std::optional<Strings>& files = std::nullopt) {
  const Options& options = session.options;
  const bool isPostBuild = !options.record.empty() && options.stamp.empty();
  if (verdict != kPassed && isPostBuild) askForNewLink(session, options.paths.front());
  if (verdict != kPassed || (options.stamp.empty() && options.record.empty())) return verdict;
  if (Error error = writeStamp(options, files ? *files : filesBehind(session)))
    return complain(std::move(error));
  return kPassed;
}

}  // namespace

bool openAndLoad(Session& session, Progress& progress) {
  progress.show("reading files");
  Error error = session.open();
  if (!error) error = session.openBuild();
  Strings paths;
  Strings& problems = session.inputs.problems;
  for (const std::string& path : error ? Strings() : session.options.paths) {
    Expected<bool> isBuild =
        onDisk(path).type() == EntryType::Directory ? addBuildSteps(path, session) : false;
    if (!isBuild) {
      problems.push_back(llvm::toString(isBuild.takeError()));
    } else if (!*isBuild) {
      paths.push_back(path);
    }
  }
  if (!error)
    error = session.load(paths, [&](const Deployment& deployment) {
      progress.show(cat("binding ", counted(deployment.files.size(), "file")));
    });
  if (error) problems.push_back(llvm::toString(std::move(error)));
  if (!problems.empty()) progress.stop();
  llvm::sort(problems);
  for (const std::string& problem : problems) complain(problem);
  return problems.empty();
}

Checked checkPaths(Session& session, Progress& progress) {
  Checked checked{.allOpened = openAndLoad(session, progress)};
  Report& report = checked.report;
  Strings packages;
  for (Verdict& verdict : session.verdicts) {
    progress.show(cat("checking ", counted(verdict.deployment.files.size(), "file")));
    llvm::move(findingsOf(verdict, session.policy), std::back_inserter(report.findings));
    for (const DeployedFile& entry : verdict.deployment.files) report.files.push_back(entry.place.display());
    if (verdict.deployment.package != nullptr) packages.push_back(verdict.deployment.package->path);
  }
  for (Session& step : session.steps)
    checked.allOpened = checkStep(step, session, progress, report) && checked.allOpened;
  checked.anyOpened = checked.allOpened || !session.verdicts.empty() || !session.steps.empty();
  settle(session, report);

  const Options& options = session.options;
  if (session.policy.accepted.empty() || options.command == Command::Accept || options.isStep) return checked;
  llvm::append_range(packages, report.files);
  const bool oneMoment = !options.build.empty() || !options.settingsDirectory.empty();
  Findings stale =
      staleEntries(session.acceptances(), options.settings->path, packages, report.accepted, oneMoment);
  session.policy.applyExceptions(stale);
  llvm::move(stale, std::back_inserter(report.findings));
  settle(session, report);
  return checked;
}

int runCheck(Session& session) {
  if (const std::optional<Strings> files = unchangedFiles(session.options))
    return finish(session, kPassed, files);
  removeStamp(session.options);
  Progress progress;
  Checked checked = checkPaths(session, progress);
  if (!checked.anyOpened) return kBadInput;
  if (session.options.verbose || session.options.format == "json")
    checked.report.imports = countImports(session.verdicts);
  progress.stop();
  const ExitStatus verdict = conclude(session, std::move(checked.report));
  return finish(session, checked.allOpened ? verdict : kBadInput);
}

Expected<Findings> propagationFindings(const Session& session) {
  const Build& build = *session.build;
  const Options& options = session.options;
  const std::string& name = options.inputsOf.empty() ? options.externalProject : options.inputsOf;
  if (name.empty()) return checkConfiguration(build, session.store);
  const BuildTarget* target = build.named(name);
  if (target == nullptr) return failure("the build has no target ", name);
  if (options.inputsOf.empty()) return checkExternalProject(build, *target, !options.early, session.store);
  return checkKnownInputs(build, *target, requestedArchs(build, session.store), /*built=*/true,
                          session.store);
}

int runPropagation(Session& session) {
  if (Error error = session.open()) return complain(std::move(error));
  if (Error error = session.openBuild()) return complain(std::move(error));
  Expected<Findings> findings = propagationFindings(session);
  if (!findings) return complain(findings.takeError());
  session.policy.applyExceptions(*findings);
  return finish(session, conclude(session, {std::move(*findings)}));
}

}  // namespace linkproof
