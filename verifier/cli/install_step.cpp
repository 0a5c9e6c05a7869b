// The end of `cmake --install`, and an INSTALL_TREE test: will the files load, and link for their users?
#include "build/steps/requests.h"
#include "cli/commands.h"
#include "consumers/installed_files.h"
#include "deployment/constructors.h"
#include "run/findings.h"

namespace linkproof {
namespace {

/// A test takes its directory for all that users will have, as `linkproof check` would.
void addLoadFindings(Session& session, const InstallRecord& record, Report& report) {
  const Build& build = *session.build;
  for (Deployment& deployment : record.isTest ? deployPaths(session.inputs, {record.whole.destdir})
                                              : Deployments{deployInstall(session.inputs, build, record)}) {
    Verdict& verdict = session.verdicts.emplace_back(std::move(deployment));
    Findings hazards = record.isTest ? Findings() : runPathsIntoBuildTree(verdict, build, record.whole);
    if (!record.isTest) llvm::move(ownLibrariesPassedOver(verdict), std::back_inserter(hazards));
    session.policy.applyExceptions(hazards);
    llvm::move(hazards, std::back_inserter(report.findings));
    llvm::move(findingsOf(verdict, session.policy), std::back_inserter(report.findings));
    for (const DeployedFile& entry : verdict.deployment.files) report.files.push_back(entry.place.display());
  }
  blameInstalledTargets(build, record.whole, session.store, report.findings);
}

Error excuseNamedTargets(const Requests& requests, const Build& build, bool isTest, Findings& findings) {
  for (const PublicCall& call : findings.empty() ? std::vector<PublicCall>() : requests.named) {
    Session own(optionsOf(requests, call, &build));
    if (Error error = own.open()) return error;
    for (const std::string& target : call.valuesOf("TARGETS"))
      excuseInTarget(target, own.policy, isTest, findings);
  }
  return Error::success();
}

}  // namespace

int checkInstall(Session& session, const Requests& requests, const std::string& list) {
  const Build& build = *session.build;
  const std::string config = requests.config.value_or("");
  Expected<InstallRecord> record =
      readInstallRecord(build, StringRef(config).split('-').second, list, session.options.destdir);
  if (!record) return complain(record.takeError());
  if (Error error = session.open()) return complain(std::move(error));
  if (Error error = session.inputs.describe(session.options, session.system, /*inBuild=*/true))
    return complain(std::move(error));

  session.policy.accepted.originalOf = [&build](const std::string& path) {
    const BuildTarget* target = targetNamedAs(build, path);
    return target != nullptr ? target->files.front() : "";
  };
  llvm::erase_if(record->files, [&](const std::string& path) {
    return session.policy.excludes(StringRef(path).substr(record->whole.prefix.size()).ltrim('/'), path);
  });
  const std::vector<Installation> installations = installationsAmong(record->files, record->whole);
  Report report;
  addLoadFindings(session, *record, report);
  // A header-only library installs no binary, and has users all the same.
  const bool allOpened =
      session.inputs.problems.empty() || (session.verdicts.empty() && !installations.empty());
  for (const std::string& problem : allOpened ? Strings() : session.inputs.problems) complain(problem);
  Progress progress;
  const bool allTried = tryInstallations(session, installations, record->tools, progress, report);
  progress.stop();
  if (Error error = excuseNamedTargets(requests, build, record->isTest, report.findings))
    return complain(std::move(error));
  const ExitStatus verdict = conclude(session, std::move(report));
  return allOpened && allTried ? verdict : kBadInput;
}

}  // namespace linkproof
