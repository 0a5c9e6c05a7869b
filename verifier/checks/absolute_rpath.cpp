// A run path into the builder's disk works there, and on a user's machine finds nothing or a stranger's file.
#include "checks/checks.h"
#include "target/system_libraries.h"

namespace linkproof {

void checkRunPaths(const Unit& unit, Findings& findings) {
  const Environment& environment = unit.environment;
  if (!environment.selfContained) return;
  for (const auto& [trial, node] : unit.ownImages()) {
    for (const StringRef path : node->image->runPaths()) {
      if (!isAbsolute(path) || isSystemRunPath(path)) continue;
      // CMake removes its own run paths at install.
      if (environment.build && isWithin(path, environment.build->root.path)) continue;
      Finding finding = unit.about(Fault::BuildersRunPath, *node);
      finding.library = path;
      finding.details = {{"rpath", path.str()}};
      finding.fix = cat("remove that run path, or make it relative to ",
                        node->image->format == Format::MachO ? "@loader_path" : "$ORIGIN");
      finding.group = finding.fix;
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace linkproof
