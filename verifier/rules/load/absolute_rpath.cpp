// A run path into the builder's disk works there, and on a user's machine finds nothing or a stranger's file.
#include "rules/rules.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

constexpr Fault kBuildersRunPath = {kAbsoluteRpath, Severity::Warning,
                                    "searches a directory of the machine that built it"};

void checkRunPaths(const Verdict& verdict, Findings& findings) {
  const Layers& layers = verdict.deployment.layers;
  if (!layers.selfContained) return;
  for (const auto& [process, node] : verdict.ownImages) {
    for (const StringRef path : node->image->runPaths()) {
      if (!isAbsolute(path) || isSystemRunPath(path)) continue;
      // CMake removes its own run paths at install.
      if (layers.buildTree &&
          verdict.store().real(onDisk(path)).value_or(onDisk(path)).isWithin(*layers.buildTree))
        continue;
      if (verdict.deployment.build != nullptr && isWithin(path, verdict.deployment.build->binaryDirectory))
        continue;
      Finding finding = verdict.about(kBuildersRunPath, *node);
      finding.library = path;
      finding.details = {{"rpath", path.str()}};
      finding.fix = cat("remove that run path, or make it relative to ",
                        node->image->format == Format::MachO ? "@loader_path" : "$ORIGIN");
      finding.group = finding.fix;
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kAbsoluteRpath = {
    .name = "absolute-rpath",
    .severity = "warning",
    .meaning =
        "What should be self-contained searches a directory of the machine that built it. Or an installed "
        "file searches the build tree.",
    .example = "A Node module keeps the run path `/Users/runner/work/lib`.",
    .fix = "Remove the run path, or make it relative to `@loader_path` or `$ORIGIN`.",
    .check = checkRunPaths};

}  // namespace linkproof
