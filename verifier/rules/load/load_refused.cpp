// The loader rejects a file itself. That is an error if any system that the file should run on does so.
#include "loader/refusal.h"
#include "rules/load/refusal_causes.h"
#include "rules/rules.h"
#include "target/python_module.h"
#include "verdict/minimum_versions.h"

namespace linkproof {
namespace {

constexpr Fault kRefused = {kLoadRefused, Severity::Error, "is refused by {}: {}"};
constexpr Fault kMayBeRefused = {kLoadRefused, Severity::Warning, "may fail to load {}: {}"};

Finding refused(const Verdict& verdict, const LoadResult& process, const Node& node, const Refusal& refusal) {
  const StringRef system =
      process.target.platform == Platform::Unknown && process.target.format == Format::Elf
          ? "glibc"
          : process.target.systemName();
  const std::string by = !refusal.onlyBy.empty() ? refusal.onlyBy
                         : refusal.from          ? cat(system, " ", refusal.from.str(), " and later")
                                                 : cat("every release of ", system);
  Finding finding = refusal.hazard.empty()
                        ? verdict.about(kRefused, node, {by, refusal.found})
                        : verdict.about(kMayBeRefused, node, {refusal.hazard, refusal.found});
  finding.library = refusal.library;
  addRefusalCause(refusal.cause, finding);
  finding.group = cat(refusal.cause, by, refusal.hazard);
  return finding;
}

/// Whether the root is an executable with the name of a module, which a host will try to open.
bool isProgramAsModule(const Deployment& deployment, const LoadResult& process) {
  const Node& root = process.root();
  const StringRef name = fileName(root.place.path);
  if (root.image->kind != ImageKind::Executable || !inTable("*.so *.node", name)) return false;
  return hasPythonSuffix(name) || name.ends_with(".node") || !deployment.preloaded.files.empty() ||
         !deployment.preloaded.runtimes.empty() || process.entry->plugin ||
         runtimeOfModule(*root.image, root.place.path) != nullptr;
}

void checkElfLoad(const Verdict& verdict, const LoadResult& process, Findings& findings) {
  const bool musl = process.target.platform == Platform::Musl;
  const Image& root = *process.root().image;
  const Version claimed =
      minimumVersion(verdict.deployment, process, process.root(), musl ? Runtime::Musl : Runtime::Glibc);
  // A static executable relocates itself.
  if (root.kind == ImageKind::Executable && root.elf.interpreter.empty() && root.dependencies.empty()) return;
  std::vector<Refusal> refusals =
      (musl ? muslRefusals : glibcRefusals)(process, process.load, process.isOpened(), claimed);
  if (!musl && isProgramAsModule(verdict.deployment, process)) {
    refusals.push_back(glibcRefusalOfProgram(root));
    refusals.back().node = process.rootIndex();
  }
  if (process.host.kind == Host::Kind::Runtime && !verdict.deployment.preloaded.sanitizers) {
    for (const auto& [index, node] : llvm::enumerate(process.nodes)) {
      if (node.host || node.file == nullptr || !node.image->exports("__asan_init")) continue;
      refusals.push_back({.cause = "sanitizer-not-first",
                          .found = cat("it loads ", fileName(node.place.path),
                                       " into an interpreter that has already started"),
                          .onlyBy = "AddressSanitizer's runtime",
                          .node = process.rootIndex()});
    }
  }
  for (Refusal& refusal : refusals) {
    if (refusal.cause == "version-of-unloaded-library" && process.host.kind == Host::Kind::Unknown)
      refusal.hazard = cat("in a program that has not loaded ", refusal.library);
    // What is too much for a process is no one library's fault if that is the system's.
    const Node& node = process.nodes[refusal.node].system ? process.root() : process.nodes[refusal.node];
    findings.push_back(refused(verdict, process, node, refusal));
  }
}

void checkRefusals(const Verdict& verdict, Findings& findings) {
  for (const auto& [process, node] : verdict.ownImages) {
    for (const Refusal& refusal : dyldRefusals(*node->image))
      findings.push_back(refused(verdict, *process, *node, refusal));
  }
  for (const LoadResult& process : verdict.processes) {
    if (process.target.format == Format::Elf && isLinux(process.target.platform))
      checkElfLoad(verdict, process, findings);
  }
}

}  // namespace

const Rule kLoadRefused = {
    .name = "load-refused",
    .severity = "error; warning if it depends on the CPU, or on what else the process has loaded",
    .meaning =
        "The loader finds a file, but rejects it. The finding says which check the file fails, and which "
        "releases of the system make that check.",
    .example =
        "A Python module links jemalloc, and `import` fails with \"cannot allocate memory in static TLS "
        "block\".",
    .fix =
        "Do what the finding says. `linkproof explain CAUSE` describes the cause that it names in brackets.",
    .check = checkRefusals};

}  // namespace linkproof
