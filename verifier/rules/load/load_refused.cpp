// The loader rejects a file itself. That is an error if every system that the file claims does so.
#include "loader/refusal.h"
#include "plan/floors.h"
#include "plan/opening.h"
#include "rules/load/refusal_causes.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kRefused = {kLoadRefused, Severity::Error, "is refused by {}"};
constexpr Fault kRefusedBySome = {kLoadRefused, Severity::Warning, "is refused by {}"};

/// A sentence of the manual as a line of a report.
std::string asLine(StringRef sentence) {
  std::string line = llvm::join(llvm::split(sentence.rtrim('.'), '`'), "");
  if (llvm::isLower(line[1])) line[0] = llvm::toLower(line[0]);
  return line;
}

Finding refused(const Unit& unit, const Trial& trial, const Node& node, const Refusal& refusal,
                Version floor) {
  const StringRef system = trial.target.platform == Platform::Unknown && trial.target.format == Format::Elf
                               ? "glibc"
                               : trial.target.systemName();
  const std::string by = !refusal.onlyBy.empty() ? refusal.onlyBy
                         : refusal.from          ? cat(system, " ", refusal.from.str(), " and later")
                                                 : cat("every release of ", system);
  const bool byAll = refusal.atHand || (refusal.onlyBy.empty() && (!floor || floor >= refusal.from));
  Finding finding = unit.about(byAll ? kRefused : kRefusedBySome, node, {by});
  const Cause& topic =
      *llvm::find_if(refusalCauses(), [&](const Cause& cause) { return cause.name == refusal.cause; });
  finding.cause = refusal.cause;
  finding.aspect = refusal.cause;
  finding.library = refusal.library;
  finding.details = {{"found", refusal.found},
                     {"cause", cat(asLine(topic.meaning), " [", refusal.cause, "]")}};
  finding.fix = asLine(topic.fix);
  finding.group = cat(refusal.cause, by);
  return finding;
}

void checkElfLoad(const Unit& unit, const Trial& trial, Findings& findings) {
  const bool musl = trial.target.platform == Platform::Musl;
  const Image& root = *trial.root().image;
  const Version claimed = floorOf(trial, root, musl ? Runtime::Musl : Runtime::Glibc);
  // A static executable relocates itself.
  if (root.kind == ImageKind::Executable && root.elf.interpreter.empty() && root.dependencies.empty()) return;
  std::vector<Refusal> refusals =
      (musl ? muslRefusals : glibcRefusals)(trial, trial.load, isOpenedAtRunTime(unit, trial), claimed);
  if (!musl && isProgramAsModule(unit, trial)) {
    refusals.push_back(glibcRefusalOfProgram(root));
    refusals.back().node = trial.rootIndex();
  }
  for (Refusal& refusal : refusals) {
    if (refusal.cause == "version-of-unloaded-library" && unit.together && !trial.hostKnown)
      refusal.onlyBy = cat("a program that has not loaded ", refusal.library);
    // What is too much for a process is no one library's fault if that is the system's.
    const Node& node = trial.nodes[refusal.node].system ? trial.root() : trial.nodes[refusal.node];
    findings.push_back(refused(unit, trial, node, refusal, claimed ? claimed : glibcAtHand(trial)));
  }
}

void checkRefusals(const Unit& unit, Findings& findings) {
  for (const auto& [trial, node] : unit.ownImages()) {
    const Image& image = *node->image;
    for (const Refusal& refusal : dyldRefusals(image)) {
      const Version floor = floorOf(*trial, image, runtimeOf(image.format, image.platform()));
      findings.push_back(refused(unit, *trial, *node, refusal, floor ? floor : image.minOs));
    }
  }
  for (const Trial& trial : unit.trials) {
    if (trial.target.format == Format::Elf && isLinux(trial.target.platform))
      checkElfLoad(unit, trial, findings);
  }
}

}  // namespace

const Rule kLoadRefused = {
    .name = "load-refused",
    .severity = "error; warning if only some of the systems that it claims refuse it",
    .meaning =
        "The loader rejects the file itself. The finding says which check it fails, and from which release.",
    .example =
        "A Python module links jemalloc, and `import` fails with \"cannot allocate memory in static TLS "
        "block\".",
    .fix = "Follow the finding's cause.",
    .check = checkRefusals};

}  // namespace linkproof
