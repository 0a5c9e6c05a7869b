// `linkproof link` stands in front of a linker: it sees the inputs that the output will no longer show.
#include "cli/commands.h"
#include "cli/last_resort.h"
#include "link/record.h"
#include "rules/link/link_inputs.h"
#include "run/failed_link.h"

namespace linkproof {

int runLink(Session& session) {
  const Options& options = session.options;
  if (!options.strict) allowUnverifiedLink();
  Expected<LinkLine> line = parseLinkLine(options.linkCommand, readResponseFile);
  if (!line) return complain(line.takeError());
  if (Error error = session.open()) return complain(std::move(error));
  const Releases& stated = session.system.stated;
  const auto spec = stated.find(
      line->platform == Platform::Unknown ? Runtime::None : runtimeOf(Format::MachO, line->platform));
  const Version minimum = spec != stated.end() ? spec->second.releases.first : Version{};
  if (minimum) line->minOs = line->minOs ? std::min(line->minOs, minimum) : minimum;
  const std::string user = line->output.empty() ? "a.out" : fromNativePath(line->output);

  // The inputs are read first: a driver may delete its temporary files, and a link may replace an input.
  const Link link = findInputs(std::move(*line), {.arches = session.system.arches}, session.store);
  if (Error error = options.build.empty() ? Error::success() : recordLink(link, options.build))
    giveUp(std::move(error));
  const Ending ending = runProtectedLink();
  if (ending.problem != 0)
    return complain(cat(options.linkCommand.front(),
                        ": cannot be run: ", std::generic_category().message(ending.problem)));
  const int status = ending.status;

  const std::string output = foldedPath(absolutePath(user));
  Report report{checkLinkInputs(link, user, nullptr), {user}};
  // The build's facts grow with the project, and only say whom to blame. A healthy link never reads them.
  if (status != 0 || !report.findings.empty()) {
    llvm::consumeError(session.openBuild(output));
    report.findings = checkLinkInputs(link, user, session.buildOrNull(), options.selfContained || minimum);
  }
  if (status != 0) llvm::move(explainFailure(session, link, user), std::back_inserter(report.findings));
  if (status != 0 && report.findings.empty() && !link.inputs.empty() && !link.line.hasSources)
    complain(withoutCause(link, user));
  session.policy.applyExceptions(report.findings);
  if (session.build) foldIntoInputs(report.findings);
  const int verdict = conclude(session, std::move(report), /*toStandardError=*/options.format == "text");
  return status != 0 ? status : verdict;
}

}  // namespace linkproof
