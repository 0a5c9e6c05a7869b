#include "cli/session.h"

#include "base/parallel.h"
#include "checks/phrases.h"
#include "finding/topics.h"
#include "target/spec.h"

namespace linkproof {

Error Session::open() {
  setJobs(options.jobs);
  for (std::string list : options.arches) {
    std::replace(list.begin(), list.end(), ';', ',');  // as CMake writes a list
    for (const StringRef name : llvm::split(list, ',')) {
      const Strings expanded = expandArch(name);
      if (expanded.empty()) {
        return unknownTopic("architecture", name,
                            {"arm64", "x86_64", "universal2", "i386", "arm", "ppc64le", "s390x", "riscv64"});
      }
      for (const std::string& arch : expanded) addOnce(arches, arch);
    }
  }
  if (!options.minOs.empty()) {
    minOs = Version::parse(StringRef(options.minOs).trim()).value_or(Version{});
    if (!minOs) return failure("--min-os: '", options.minOs, "' is not a version such as 11.0 or 2.17");
  }
  for (std::string list : options.runsOn) {
    std::replace(list.begin(), list.end(), ';', ',');
    for (const StringRef spec : llvm::split(list, ',')) {
      if (Error error = addSpec(spec, specs)) return inFile("--runs-on", std::move(error));
    }
  }
  const Status report = disk().status(options.output);
  for (const std::string& path : options.paths) {
    if (report.type == EntryType::File && disk().status(path).id == report.id) {
      return failure("--output ", options.output, ": that is one of the files to check");
    }
  }
  policy.strict = options.strict;
  policy.warnOnly = options.warnOnly;
  for (const std::string& glob : options.allowUndefined) {
    if (Error error = policy.allowUndefined(glob)) return inFile("--allow-undefined", std::move(error));
  }
  for (const std::string& rule : options.ignore) {
    if (Error error = policy.ignore(rule)) return inFile("--ignore", std::move(error));
  }
  return Error::success();
}

Error Session::openBuild(StringRef output) {
  if (options.build.empty() || build) return Error::success();
  return readBuild(options.build, options.config, output).moveInto(build);
}

void Session::locate(Findings& findings) const {
  if (!build) return;
  std::map<std::string, std::optional<SourceLine>> lineOfFile;
  for (Finding& finding : findings) {
    finding.fix = inCMakeTerms(*build, std::move(finding.fix));
    if (finding.definedAt) continue;
    const auto [entry, isNew] = lineOfFile.try_emplace(cat(finding.target, "/", finding.diskPath));
    if (isNew) {
      const BuildTarget* target =
          finding.target.empty() ? build->ownerOf(finding.diskPath) : build->named(finding.target);
      if (target != nullptr && !target->directory.empty()) entry->second = definitionOf(*target);
    }
    finding.definedAt = entry->second;
  }
}

}  // namespace linkproof
