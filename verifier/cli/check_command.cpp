// `linkproof check` is the whole flow: open the inputs, load them, run the rules, explain, report.
#include "build/steps/checks.h"
#include "cli/commands.h"
#include "cli/option_sources.h"
#include "rules/accept_unused.h"
#include "run/findings.h"
#include "settings/settings.h"

namespace linkproof {
namespace {

Report findingsOfSession(Session& session, Progress* progress) {
  Report report;
  for (Verdict& verdict : session.verdicts) {
    if (progress != nullptr)
      progress->show(cat("checking ", counted(verdict.deployment.files.size(), "file")));
    llvm::move(findingsOf(verdict, session.policy), std::back_inserter(report.findings));
    for (const DeployedFile& entry : verdict.deployment.files) report.files.push_back(entry.place.display());
  }
  Findings more = session.build ? findingsInBuild(session) : Findings();
  session.policy.applyExceptions(more);
  llvm::move(more, std::back_inserter(report.findings));
  return report;
}

/// Settles a report, with the entries of the settings that nothing in it has used.
void addStaleEntries(const Session& session, Report& report) {
  settle(session, report);
  const Options& options = session.options;
  if (session.policy.accepted.empty() || options.command == Command::Accept || options.isPartOfRun) return;
  Strings files = report.files;
  for (const Verdict& verdict : session.verdicts) {
    if (verdict.deployment.package != nullptr) files.push_back(verdict.deployment.package->path);
  }
  Findings stale = staleEntries(session.acceptances(), options.settings->path, files, report.accepted,
                                /*oneMoment=*/!options.settingsDirectory.empty());
  session.policy.applyExceptions(stale);
  llvm::move(stale, std::back_inserter(report.findings));
  settle(session, report);
}

/// A reader gives only the cause, because a finding shows the same cause with a fix of its own.
StringRef adviceAbout(StringRef problem) {
  const bool isDamaged = problem.contains(" is truncated or corrupt") ||
                         problem.contains(" file is corrupt") || problem.ends_with("the file is empty");
  if (isDamaged) return "; build, copy or download it again";
  return problem.ends_with("holds no binary")
             ? "; check the path, and that the build has put its output there"
             : "";
}

/// Adds the findings of one check of a build directory, under its own options.
bool addStep(Session& step, Session& parent, Progress& progress, Report& report) {
  Checked checked = checkPaths(step, progress);
  Report& own = checked.report;
  step.locate(own.findings);
  report.failedByStep = report.failedByStep || step.policy.fails(own.findings);
  llvm::move(own.findings, std::back_inserter(report.findings));
  llvm::move(own.accepted, std::back_inserter(report.accepted));
  for (const std::string& file : own.files) addOnce(report.files, file);
  parent.verdicts.splice(parent.verdicts.end(), step.verdicts);
  return checked.allOpened;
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
        onDisk(path).type() == EntryType::Directory
            ? addChecksOfBuild(path, session, [&](Options& step) { addToStep(session.options, step); })
            : false;
    if (!isBuild) {
      problems.push_back(llvm::toString(isBuild.takeError()));
    } else if (!*isBuild) {
      paths.push_back(path);
    }
  }
  if (!error)
    error = session.load(paths, [&](const Deployment& deployment) {
      progress.show(cat("resolving the symbols of ", counted(deployment.files.size(), "file")));
    });
  if (error) problems.push_back(llvm::toString(std::move(error)));
  if (!problems.empty()) progress.stop();
  llvm::sort(problems);
  for (const std::string& problem : problems) complain(cat(problem, adviceAbout(problem)));
  return problems.empty();
}

Report reportOf(Session& session) {
  Report report = findingsOfSession(session, nullptr);
  addStaleEntries(session, report);
  return report;
}

Checked checkPaths(Session& session, Progress& progress) {
  Checked checked{.allOpened = openAndLoad(session, progress)};
  checked.report = findingsOfSession(session, &progress);
  for (Session& step : session.steps)
    checked.allOpened = addStep(step, session, progress, checked.report) && checked.allOpened;
  checked.anyOpened = checked.allOpened || !session.verdicts.empty() || !session.steps.empty();
  addStaleEntries(session, checked.report);
  return checked;
}

int runCheck(Session& session) {
  Progress progress;
  Checked checked = checkPaths(session, progress);
  if (!checked.anyOpened) return kBadInput;
  if (session.options.verbose || session.options.format == "json")
    checked.report.imports = countImports(session.verdicts);
  progress.stop();
  const ExitStatus verdict = conclude(session, std::move(checked.report));
  return checked.allOpened ? verdict : kBadInput;
}

}  // namespace linkproof
