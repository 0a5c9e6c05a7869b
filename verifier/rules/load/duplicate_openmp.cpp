// LLVM's and Intel's OpenMP runtimes sign in when they start, and the second in a process aborts it with
// "OMP: Error #15".
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kOpenMpShadowed = {kDuplicateDefinition, Severity::Warning,
                                   "is a second OpenMP runtime beside {}: the process aborts if both start"};
constexpr Fault kOpenMpTwice = {
    kDuplicateDefinition, Severity::Error,
    "is a second OpenMP runtime beside {}: the process will abort with \"OMP: Error #15\""};

bool isRuntime(const Node& node) {
  const Image& image = *node.image;
  if (node.file == nullptr || !image.symbols) return false;
  const std::string name = decorated(image.format, "__kmpc_fork_call");
  const std::optional<Export> found =
      image.symbols->find({.name = name, .key = gnuHash(name)}, Versioning::DefaultOnly);
  return found && found->library == Import::kSelf && found->forwardedName.empty();
}

Finding twice(const Verdict& verdict, const Fault& fault, const Node& first, const Node& second) {
  const std::string other = verdict.deployment.placeOf(first).display();
  Finding finding = verdict.about(fault, second, {other});
  finding.library = other;
  finding.culprit = cat(other, " and ", finding.file);
  finding.fix = "link every library against the same OpenMP runtime, and ship only that one";
  return finding;
}

}  // namespace

void checkOpenMp(const Verdict& verdict, Findings& findings) {
  // One Python imports all the modules of a package, each with a scope of its own.
  std::map<std::tuple<Format, Platform, StringRef>, const Node*> ofPackage;
  for (const LoadResult& process : verdict.processes) {
    std::vector<const Node*> runtimes;
    for (const Node& node : process.nodes) {
      if (isRuntime(node)) runtimes.push_back(&node);
    }
    if (runtimes.empty()) continue;
    // ELF sends every call to the first copy in its scope, so the other starts only if something reaches past
    // that.
    const Fault& fault = process.target.format == Format::Elf ? kOpenMpShadowed : kOpenMpTwice;
    for (const Node* other : llvm::drop_begin(runtimes))
      findings.push_back(twice(verdict, fault, *runtimes.front(), *other));
    if (!verdict.deployment.layers.isShipped() || !process.target.releases.contains(Runtime::Python) ||
        process.runtimes.empty() || process.host.assumed)
      continue;
    const Target& target = process.target;
    const Node* first =
        ofPackage.try_emplace({process.root().image->format, target.platform, target.arch}, runtimes.front())
            .first->second;
    if (first->image != runtimes.front()->image)
      findings.push_back(twice(verdict, kOpenMpTwice, *first, *runtimes.front()));
  }
}

}  // namespace linkproof
