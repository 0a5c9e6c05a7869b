// A run path into the build machine's disk works there, and on a user's machine finds nothing or a stranger's
// file.
#include "rules/rules.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

constexpr Fault kBuildersRunPath = {kAbsoluteRpath, Severity::Warning,
                                    "has the run path \"{}\", a directory of the build machine"};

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
      Finding finding = verdict.about(kBuildersRunPath, *node, {path.str()});
      finding.library = path;
      finding.details = {
          {"cause", "on a user's machine that directory is missing, or holds other libraries"}};
      finding.fix = cat("remove that run path, or make it relative to ",
                        node->image->format == Format::MachO ? "@loader_path" : "$ORIGIN",
                        " (INSTALL_RPATH in CMake, or -Wl,-rpath when linking)");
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
        "A file that you ship or install has a run path (rpath) to a directory of the build machine. On a "
        "user's machine that directory is missing, or holds other libraries.",
    .example = "A Node module keeps the run path `/Users/runner/work/lib`.",
    .fix = "Remove the run path, or make it relative to `@loader_path` or `$ORIGIN`.",
    .check = checkRunPaths};

}  // namespace linkproof
