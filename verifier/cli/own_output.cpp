// A link looks at its own output, because a build of one target never gets to the step that checks it. The
// rest of the build is still to come, so this reports only what nothing there can mend.
#include "build/post_build.h"
#include "cli/commands.h"
#include "link/command_line.h"
#include "rules/rules.h"
#include "run/findings.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

/// Whether a file that is not built yet may load the target, and bring what it lacks.
bool mayBeCompleted(const Build& build, const BuildTarget& target, const LoadResult& process) {
  if (process.executable() != nullptr) return false;
  if (process.host.kind == Host::Kind::Unknown) return true;
  return llvm::any_of(build.targets, [&](const BuildTarget& other) {
    if (&other == &target) return false;
    if (llvm::is_contained(other.links, target.name)) return true;
    if (other.type != TargetType::Executable) return false;
    const std::string links = StringRef(llvm::join(other.links, " ")).lower();
    const auto embeds = [&](const HostKind* host) { return StringRef(links).contains(host->name); };
    if (process.host.isKnown()) return llvm::any_of(process.runtimes, embeds);
    return other.exports || StringRef(links).contains("dynamic") || process.target.format == Format::MachO;
  });
}

void keepWhatStays(const Verdict& verdict, const BuildTarget& target, const Policy& policy,
                   Findings& findings) {
  const bool waits =
      verdict.deployment.together && llvm::any_of(verdict.processes, [&](const LoadResult& process) {
        return mayBeCompleted(*verdict.deployment.build, target, process);
      });
  llvm::erase_if(findings, [&](const Finding& finding) {
    if (waits)
      return finding.imports.empty() ||
             verdict.imports[finding.imports.front()].status != ImportStatus::Incurable;
    return finding.severity != Severity::Error && !policy.strict;
  });
  if (findings.empty()) return;
  // A post-build step may copy a library into place, sign a file or join its slices. Few add a library.
  Strings steps = postBuildCommands(*verdict.deployment.build);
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
    if (const Verdict* verdict = quick.loadQuietly(); verdict != nullptr && runRules(*verdict).empty())
      return kPassed;
  }
  if (llvm::errorToBool(link.openBuild(output))) return kPassed;
  const BuildTarget* owner = link.build ? link.build->ownerOf(output) : nullptr;
  if (owner == nullptr || !owner->isCompiled()) return kPassed;
  options.paths = owner->files;
  Session session(options);
  session.build = link.build;
  Verdict* verdict = session.loadQuietly();
  if (verdict == nullptr) return kPassed;
  Report report{findingsOf(*verdict, session.policy), {verdict->deployment.files.front().place.display()}};
  keepWhatStays(*verdict, *owner, session.policy, report.findings);
  return conclude(session, std::move(report), /*toStandardError=*/options.format == "text");
}

}  // namespace linkproof
