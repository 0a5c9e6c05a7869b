#include "cli/said.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

#include "base/path.h"

namespace linkproof {
namespace {

/// Steps run in different directories, so the names that they display differ.
std::string notePath(const Build& build, const Finding& finding) {
  const bool aboutTarget = finding.diskPath.empty();
  const std::string key =
      cat(fileName(aboutTarget ? finding.file : finding.diskPath), "\t", finding.arch, "\t",
          finding.rule->name, severityName(finding.severity), "\t",
          aboutTarget ? "" : fileName(finding.library), "\t", finding.rawSymbol, "\t", finding.aspect);
  return cat(build.factsDirectory, "/links/said-", llvm::utohexstr(llvm::xxh3_64bits(key)));
}

}  // namespace

void noteAsSaid(const Build& build, const Findings& findings) {
  // Without its note, a finding is only said twice.
  for (const Finding& finding : findings) llvm::consumeError(writeStepFile(notePath(build, finding), ""));
}

void dropWhatWasSaid(const Build& build, Findings& findings) {
  llvm::erase_if(findings, [&](const Finding& finding) {
    return !llvm::sys::fs::remove(notePath(build, finding), /*IgnoreNonExisting=*/false);
  });
}

}  // namespace linkproof
