#include "cli/build_directory.h"

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/option_sources.h"
#include "link/record.h"
#include "rules/link/link_inputs.h"

namespace linkproof {
namespace {

std::string factsOfBuild(StringRef directory) {
  return joinPath(absolutePath(directory), "CMakeFiles/LinkProof");
}

std::optional<std::string> stepNames(const std::string& directory, const Options& options) {
  const bool wanted =
      options.build.empty() && (options.command == Command::Check || options.command == Command::Accept);
  return wanted ? readText(onDisk(joinPath(factsOfBuild(directory), "steps"))) : std::nullopt;
}

/// Those that have an output, or else the first.
Strings builtConfigurations(const std::string& facts) {
  Strings all;
  Strings built;
  for (const Entry& entry : entriesOf(onDisk(facts))) {
    StringRef name = fileName(entry.path);
    if (!name.consume_front("config-") || !name.consume_back(".files")) continue;
    all.push_back(name.str());
    const std::string outputs = readText(onDisk(entry.path)).value_or("");
    if (llvm::any_of(lines(outputs), [](StringRef line) {
          return onDisk(line.split('\t').second).type() == EntryType::File;
        }))
      built.push_back(name.str());
  }
  all.resize(1);
  return built.empty() ? all : built;
}

/// The inputs of each link that this step answers for, as that link saw them.
Findings checkRecordedLinks(const Session& step, const Strings& outputs) {
  Findings findings;
  for (const std::string& output : outputs) {
    if (const std::optional<Link> link = recordedLink(*step.build, output, step.store))
      llvm::move(checkLinkInputs(*link, onDisk(output).display(), step.build.get(),
                                 step.options.selfContained || !step.system.stated.empty()),
                 std::back_inserter(findings));
  }
  return findings;
}

Expected<Findings> checkPropagationStep(Session& step, const Session& parent) {
  if (Error error = step.open()) return error;
  if (Error error = step.openBuild()) return error;
  Expected<Findings> findings = propagationFindings(step);
  if (!findings || !step.options.externalProject.empty()) return findings;
  Strings outputs;
  for (const BuildTarget& target : step.build->targets) {
    if (!target.checked || target.hostTool || !target.isCompiled() || target.judgedWithAll ||
        target.files.empty())
      continue;
    const auto checksIt = [&](const Session& other) {
      return llvm::is_contained(other.options.paths, target.files.front());
    };
    if (llvm::none_of(parent.steps, checksIt)) outputs.push_back(target.files.front());
  }
  llvm::move(checkRecordedLinks(step, outputs), std::back_inserter(*findings));
  return findings;
}

}  // namespace

std::optional<std::string> sourceOfBuildAmong(const Options& options) {
  Strings paths = options.paths;
  llvm::sort(paths);
  for (const std::string& path : paths) {
    if (!stepNames(path, options)) continue;
    if (const auto build = llvm::expectedToOptional(readBuild(factsOfBuild(path), std::nullopt)))
      return build->sourceDirectory;
  }
  return std::nullopt;
}

Expected<bool> addBuildSteps(const std::string& directory, Session& session) {
  const std::optional<std::string> names = stepNames(directory, session.options);
  if (!names) return false;
  const std::string facts = factsOfBuild(directory);
  bool checksOutputs = false;
  for (const std::string& configuration : builtConfigurations(facts)) {
    Expected<Build> read = readBuild(facts, cat("config-", configuration));
    if (!read) return read.takeError();
    // The steps name their files by absolute paths, which in a copy lead to the original.
    if (disk().status(read->binaryDirectory).id != disk().status(directory).id) return false;
    const auto build = std::make_shared<const Build>(std::move(*read));
    for (const StringRef name : lines(*names)) {
      const std::string path =
          cat(facts, "/", name, name == "propagation" ? "" : cat("-", configuration, ".stamp"), ".command");
      const std::optional<std::string> command = readText(onDisk(path));
      if (!command) continue;  // configuring stopped before it was written
      const std::vector<StringRef> words = piecesOf(*command, ';');
      Expected<Options> options = parseOptions({words.begin(), words.end()});
      if (!options) return inFile(path, options.takeError());
      options->record.clear();
      options->quiet = options->warnMode = false;
      options->isStep = true;
      addToStep(session.options, *options);
      if (session.options.command == Command::Accept) options->warnOnly = false;
      checksOutputs = checksOutputs || options->command == Command::Check;
      session.steps.emplace_back(std::move(*options), session).build = build;
    }
  }
  return checksOutputs;
}

bool checkStep(Session& step, Session& parent, Progress& progress, Report& report) {
  Checked checked;
  Findings more;
  if (step.options.command == Command::Check) {
    checked = checkPaths(step, progress);
    Strings outputs = step.options.paths;
    if (step.options.allTargets) outputs = step.build->outputsCheckedTogether();
    more = checkRecordedLinks(step, outputs);
  } else if (Error error = checkPropagationStep(step, parent).moveInto(more)) {
    progress.stop();
    complain(std::move(error));
    return false;
  }
  step.policy.applyExceptions(more);
  Report& own = checked.report;
  llvm::move(more, std::back_inserter(own.findings));
  settle(step, own);
  step.locate(own.findings);
  report.failedByStep = report.failedByStep || step.policy.fails(own.findings);
  llvm::move(own.findings, std::back_inserter(report.findings));
  llvm::move(own.accepted, std::back_inserter(report.accepted));
  for (const std::string& file : own.files) addOnce(report.files, file);
  parent.verdicts.splice(parent.verdicts.end(), step.verdicts);
  return checked.allOpened;
}

}  // namespace linkproof
