// `linkproof check` is the whole flow: open the inputs, load them, run the checks, explain, report.
#include "cli/build_directory.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/stamp.h"
#include "explain/explain.h"
#include "plan/settle.h"
#include "rules/accept_unused.h"
#include "rules/build/propagation.h"
#include "rules/rules.h"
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
  Strings problems;
  if (!error) error = openInputs(session).moveInto(problems);
  if (error) {
    problems.push_back(llvm::toString(std::move(error)));
    session.units.clear();
  }
  if (!problems.empty()) progress.stop();
  for (const std::string& problem : problems) complain(problem);

  session.units.remove_if([](const Unit& unit) {
    return unit.files.empty() &&
           ((unit.build == nullptr && unit.package == nullptr) || unit.unreadable.empty());
  });
  for (Unit& unit : session.units) {
    progress.show(cat("binding ", counted(unit.files.size(), "file")));
    unit.load();
  }
  return problems.empty();
}

bool loadQuietly(Session& session) {
  if (llvm::errorToBool(session.open()) || !llvm::expectedToOptional(openInputs(session))) return false;
  for (Unit& unit : session.units) unit.load();
  return session.units.size() == 1 && !session.units.front().files.empty();
}

Findings judge(const Unit& unit) {
  Findings findings = runRules(unit);
  unit.policy->dropIgnored(findings);
  explainLoadFailures(unit, findings);
  return findings;
}

Checked checkPaths(Session& session, Progress& progress) {
  Checked checked{.allOpened = openAndLoad(session, progress)};
  Report& report = checked.report;
  Strings packages;
  for (const Unit& unit : session.units) {
    progress.show(cat("checking ", counted(unit.files.size(), "file")));
    llvm::move(judge(unit), std::back_inserter(report.findings));
    for (const UnitFile& entry : unit.files) report.files.push_back(entry.place.display());
    if (unit.package != nullptr) packages.push_back(unit.package->path);
  }
  for (Session& step : session.steps)
    checked.allOpened = checkStep(step, session, progress, report) && checked.allOpened;
  checked.anyOpened = checked.allOpened || !session.units.empty() || !session.steps.empty();
  settle(session, report);

  const Options& options = session.options;
  if (session.policy.accepted.empty() || options.command == Command::Accept || options.isStep) return checked;
  llvm::append_range(packages, report.files);
  const bool oneMoment = !options.build.empty() || !options.settingsDirectory.empty();
  llvm::move(
      staleEntries(session.acceptances(), options.settings->path, packages, report.accepted, oneMoment),
      std::back_inserter(report.findings));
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
    checked.report.imports = countImports(session.units);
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
  return finish(session, conclude(session, {std::move(*findings)}));
}

}  // namespace linkproof
