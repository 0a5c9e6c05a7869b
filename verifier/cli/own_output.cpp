// A link looks at its own output, because a build of one target never gets to the step that checks it. The
// rest of the build is still to come, so this reports only what nothing there can mend.
#include "build/post_build.h"
#include "cli/commands.h"
#include "link/command_line.h"
#include "rules/rules.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

/// Whether a file that is not built yet may load the target, and bring what it lacks.
bool mayBeCompleted(const Build& build, const BuildTarget& target, const Trial& trial) {
  if (trial.executable() != nullptr) return false;
  return llvm::any_of(build.targets, [&](const BuildTarget& other) {
    if (&other == &target) return false;
    if (llvm::is_contained(other.links, target.name)) return true;
    if (other.type != TargetType::Executable) return false;
    const std::string links = StringRef(llvm::join(other.links, " ")).lower();
    const auto embeds = [&](const HostKind* host) { return StringRef(links).contains(host->name); };
    if (trial.hostKnown) return llvm::any_of(trial.target.hosts, embeds);
    return other.exports || StringRef(links).contains("dynamic") || trial.target.format == Format::MachO;
  });
}

void keepWhatStays(const Unit& unit, const BuildTarget& target, Findings& findings) {
  const bool open = unit.together && llvm::any_of(unit.trials, [&](const Trial& trial) {
                      return mayBeCompleted(*unit.build, target, trial);
                    });
  llvm::erase_if(findings, [&](const Finding& finding) {
    if (open) return !finding.import || unit.openImports[*finding.import].ruling.reason != Reason::Incurable;
    return finding.severity != Severity::Error && !unit.policy->strict;
  });
  if (findings.empty()) return;
  // A post-build step may copy a library into place, sign a file or join its slices. Few add a library.
  Strings steps = postBuildCommands(*unit.build);
  llvm::erase_if(steps, [](StringRef step) {
    const Strings words = splitWords(step);
    return words.empty() || inTable("*strip dsymutil", fileName(words.front()));
  });
  const bool relinks = llvm::any_of(steps, [](StringRef step) {
    return step.contains("patchelf") || step.contains("install_name_tool") ||
           step.contains("install-name-tool");
  });
  llvm::erase_if(findings, [&](const Finding& finding) {
    return relinks || (!steps.empty() && finding.rule != &kSymbolUnresolved);
  });
}

}  // namespace

int checkOwnOutput(Session& link, const std::string& output, Format format) {
  Options options = link.options;
  options.paths = {output};
  options.early = true;
  // The build's facts grow with the project, and add nothing to an ELF file that loads as it stands.
  if (options.together && format == Format::Elf) {
    Session quick(options);
    if (loadQuietly(quick) && runRules(quick.units.front()).empty()) return kPassed;
  }
  if (llvm::errorToBool(link.openBuild(output))) return kPassed;
  const BuildTarget* owner = link.build ? link.build->ownerOf(output) : nullptr;
  if (owner == nullptr || !owner->isCompiled()) return kPassed;
  options.paths = owner->files;
  Session session(options);
  session.build = link.build;
  if (!loadQuietly(session)) return kPassed;
  const Unit& unit = session.units.front();
  Report report{judge(unit), {unit.files.front().place.display()}};
  keepWhatStays(unit, *unit.build->named(owner->name), report.findings);
  return conclude(session, std::move(report), /*toStandardError=*/options.format == "text");
}

}  // namespace linkproof
