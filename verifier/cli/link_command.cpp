// `linkproof link` stands in front of a linker: it sees the inputs that the output will no longer show.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#ifndef _WIN32
#include <sys/wait.h>
#endif

#include "checks/link_inputs.h"
#include "cli/commands.h"
#include "cli/stamp.h"
#include "explain/explain.h"

namespace linkproof {
namespace {

namespace sys = llvm::sys;

std::optional<std::string> readResponseFile(const std::string& path) {
  return readText(onDisk(path));
}

/// The command's exit status. `errorsTo`, if given, takes its standard error.
Expected<int> execute(const Strings& command, std::optional<StringRef> errorsTo = std::nullopt) {
  const llvm::ErrorOr<std::string> program = sys::findProgramByName(command.front());
  if (!program) return failure(command.front(), ": cannot be run: ", program.getError().message());
  const std::vector<StringRef> arguments(command.begin(), command.end());
  std::vector<std::optional<StringRef>> redirects;
  if (errorsTo) redirects = {StringRef(), StringRef(), errorsTo};
  std::string problem;
  const sys::ProcessInfo child =
      sys::ExecuteNoWait(*program, arguments, std::nullopt, redirects, 0, &problem);
  if (child.Pid == sys::ProcessInfo::InvalidPid)
    return failure(command.front(), ": cannot be run: ", problem);
#ifdef _WIN32
  return sys::Wait(child, std::nullopt).ReturnCode;
#else
  // LLVM's Wait folds 126, 127 and signals into one value.
  int status = 0;
  while (waitpid(child.Pid, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
#endif
}

// A compiler driver adds libraries and directories of its own, and with -### it prints its linker's
// command without running it. Only a failed link pays for the question.
std::vector<Strings> linkerCommands(const Strings& command) {
  const std::optional<size_t> driver = findDriver(command);
  if (!driver) return {};
  Strings question(command.begin() + static_cast<std::ptrdiff_t>(*driver), command.end());
  if (isLinker(question.front())) return {question};
  question.emplace_back("-###");
  llvm::SmallString<128> answerPath;
  if (sys::fs::createTemporaryFile("linkproof", "txt", answerPath)) return {};
  llvm::consumeError(execute(question, answerPath.str()).takeError());
  const std::string answer = readText(onDisk(answerPath)).value_or("");
  if (sys::fs::remove(answerPath)) return {};
  std::vector<Strings> commands;
  for (const StringRef line : lines(answer)) {
    Strings words = splitWords(line);
    if (!words.empty() && isLinker(words.front())) commands.push_back(std::move(words));
  }
  return commands;
}

Findings explainFailure(const Session& session, const Link& asGiven, const std::string& user) {
  std::vector<Link> links;
  for (const Strings& command : linkerCommands(session.options.linkCommand)) {
    std::optional<LinkLine> line = llvm::expectedToOptional(parseLinkLine(command, readResponseFile));
    if (!line) continue;
    line->output = asGiven.line.output;
    if (!asGiven.line.linker.empty()) line->linker = asGiven.line.linker;
    line->format = asGiven.format;
    line->hasSources = asGiven.line.hasSources;
    // GCC passes its inputs on in a response file of its own, which is gone by now.
    if (llvm::any_of(line->items, [](const LinkItem& item) { return item.name.starts_with("@"); })) {
      llvm::erase_if(line->items, [](const LinkItem& item) { return item.name.starts_with("@"); });
      line->items.insert(line->items.begin(), asGiven.line.items.begin(), asGiven.line.items.end());
      llvm::append_range(line->libraryDirectories, asGiven.line.libraryDirectories);
      if (!line->allowsUndefined) line->allowsUndefined = asGiven.line.allowsUndefined;
    }
    links.push_back(findInputs(std::move(*line), {.arches = asGiven.arches}, session.store));
  }
  if (links.empty()) links.emplace_back(asGiven).notFound.emplace_back("the compiler's own libraries");

  Findings findings;
  for (Link& link : links) {
    // A library that exists only for another CPU is why -l found nothing.
    Link passedOver = link;
    passedOver.inputs = link.passedOver;
    llvm::move(checkLinkInputs(passedOver, user, session.buildOrNull()), std::back_inserter(findings));
    llvm::move(explainLinkFailure(link, user, session.buildOrNull(), session.store),
               std::back_inserter(findings));
  }
  llvm::erase_if(findings, [&](const Finding& finding) {
    return session.policy.allows(finding.rawSymbol) && !finding.rawSymbol.empty();
  });
  return findings;
}

/// In a build, an input for another CPU is one fault, however many symbols went missing with it.
void foldIntoInputs(Findings& findings) {
  std::map<size_t, Strings> lost;
  for (Finding& finding : findings) {
    const auto input = llvm::find_if(findings, [&](const Finding& other) {
      return other.fault == Fault::InputOfOtherArch && other.arch == finding.arch &&
             !finding.definer.empty() && other.library.starts_with(finding.definer);
    });
    if (input == findings.end()) {
      finding.definer.clear();
    } else {
      lost[static_cast<size_t>(input - findings.begin())].push_back(finding.symbol);
    }
  }
  for (auto& [index, symbols] : lost) {
    findings[index].details.push_back({"needs", abridged(symbols)});
    findings[index].symbols = std::move(symbols);
    findings[index].cause = "wrong-architecture";
  }
  llvm::erase_if(findings, [](const Finding& finding) { return !finding.definer.empty(); });
}

Error record(const Link& link, const std::string& factsDirectory) {
  Strings paths;
  for (const LinkInput& input : link.inputs) paths.push_back(input.place.path);
  return recordLinkInputs(factsDirectory, absolutePath(link.line.output), paths);
}

}  // namespace

int runLink(Session& session) {
  const Options& options = session.options;
  Expected<LinkLine> line = parseLinkLine(options.linkCommand, readResponseFile);
  if (!line) return complain(line.takeError());
  if (Error error = session.open()) return complain(std::move(error));
  const auto spec = session.specs.find(
      line->platform == Platform::Unknown ? Runtime::None : runtimeOf(Format::MachO, line->platform));
  const Version floor = spec != session.specs.end() ? spec->second.releases.first : session.minOs;
  if (floor) line->minOs = floor;
  const std::string user = line->output.empty() ? "a.out" : line->output;

  // The inputs are read first: a driver may delete its temporary files, and a link may replace an input.
  const Link link = findInputs(std::move(*line), {.arches = session.arches}, session.store);
  if (Error error = options.build.empty() ? Error::success() : record(link, options.build))
    return complain(std::move(error));
  Expected<int> status = execute(options.linkCommand);
  if (!status) return complain(status.takeError());

  const std::string output = foldedPath(absolutePath(user));
  Report report{checkLinkInputs(link, user, nullptr), {user}};
  // The build's facts grow with the project, and only say whom to blame. A healthy link never reads them.
  if (*status != 0 || !report.findings.empty()) {
    llvm::consumeError(session.openBuild(output));
    report.findings = checkLinkInputs(link, user, session.buildOrNull(), options.selfContained || floor);
  }
  if (*status != 0) llvm::move(explainFailure(session, link, user), std::back_inserter(report.findings));
  if (session.build) {
    session.policy.dropIgnored(report.findings);
    foldIntoInputs(report.findings);
  }
  const bool isSound = report.findings.empty();
  int verdict = conclude(session, std::move(report), /*toStandardError=*/options.format == "text");
  if (*status != 0) return *status;
  // Under --warn-only, a wrong input has been named, and would be named again by its symbols.
  if (options.thenCheck && verdict == kPassed && (isSound || !options.warnOnly))
    verdict = checkOwnOutput(session, output, link.format);
  if (verdict != kPassed) askForNewLink(session, output);
  return verdict;
}

}  // namespace linkproof
