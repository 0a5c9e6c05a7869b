#include "rules/load/min_os_too_new.h"

#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {

namespace {

constexpr Fault kNewerThanItsUser = {kMinOsTooNew, Severity::Warning, "should run on {} but needs {}"};

/// What an ELF file needs of glibc is only the newest version among its symbols.
bool isToldBySymbols(const LoadResult& process, const Node& node) {
  const auto isOwn = [&](const auto& entry) {
    return &process.nodes[entry.node] == &node && entry.release.runtime == Runtime::Glibc;
  };
  return llvm::any_of(process.shortfalls, isOwn) ||
         llvm::any_of(process.imports, [&](const UnboundImport& unbound) {
           return unbound.status == ImportStatus::TooNew && isOwn(unbound);
         });
}

}  // namespace

const Fault& tooNewFault(const Verdict& verdict, const Node& node) {
  const bool firm = verdict.deployment.layers.selfContained || verdict.deployment.build == nullptr ||
                    isOfBuild(*verdict.deployment.build, verdict.deployment.placeOf(node).path);
  return firm ? kTooNew : kPrebuiltTooNew;
}

bool isOfBuild(const Build& build, const std::string& path) {
  const BuildTarget* owner = build.ownerOf(path);
  return (owner != nullptr && owner->type != TargetType::Imported) || isWithin(path, build.binaryDirectory);
}

void describeTooNew(const Image& image, const std::string& culprit, Version floor, const Build* build,
                    const std::string& culpritPath, Finding& finding) {
  const BuildTarget* owner = build != nullptr ? build->ownerOf(culpritPath) : nullptr;
  finding.details = {{"found", cat(culprit, owner != nullptr ? cat(" (", describe(*owner), ")") : "",
                                   " is built for ", minOsOf(image))}};
  const bool prebuilt = owner == nullptr || owner->type == TargetType::Imported;
  finding.fix = !prebuilt ? rebuildAdvice(owner, floor.str())
                : image.platform() == Platform::Android
                    ? cat("build it for API level ", floor.parts[0], ", or raise the floor")
                : image.format == Format::Elf
                    ? cat("build it against glibc ", floor.str(), ", or raise the floor")
                    : cat("build it with the deployment target ", floor.str(), ", or raise yours");
}

void checkMinOs(const Verdict& verdict, Findings& findings) {
  for (const auto& [process, node] : verdict.ownImages) {
    const Place& place = verdict.deployment.placeOf(*node);
    const Target target = targetOf(*node->image, verdict.deployment.system);
    if (fitOf(*node->image, target).tooNew != nullptr && !isToldBySymbols(*process, *node)) {
      Finding finding =
          verdict.about(tooNewFault(verdict, *node), *node, {target.floor.str(), minOsOf(*node->image)});
      describeTooNew(*node->image, place.display(), target.floor, verdict.deployment.build, place.path,
                     finding);
      finding.group = cat(finding.headline, finding.fix);
      findings.push_back(std::move(finding));
    }
    // An ELF file states no floor of its own: its newest glibc version is merely what it happens to use.
    if (target.floor || node->image->format != Format::MachO) continue;
    for (const Edge& edge : node->edges) {
      if (!edge.node) continue;
      const Node& library = process->nodes[*edge.node];
      if (library.system || fitOf(*library.image, {.floor = node->image->minOs}).tooNew == nullptr) continue;
      Finding finding =
          verdict.about(kNewerThanItsUser, *node, {node->image->minOs.str(), minOsOf(*library.image)});
      describeTooNew(*library.image, verdict.deployment.placeOf(library).display(), node->image->minOs,
                     verdict.deployment.build, library.place.path, finding);
      finding.library = edge.name;
      finding.group = cat(edge.name, finding.headline);
      findings.push_back(std::move(finding));
    }
  }
}

const Rule kMinOsTooNew = {
    .name = "min-os-too-new",
    .severity = "error; warning if no floor was stated; warning for a prebuilt library in a build",
    .meaning =
        "The file, a dependency or a symbol that it imports needs a newer system than the floor, or than its "
        "user. With no other floor, a Mach-O file's own minimum is one.",
    .example =
        "The deployment target is 11.0, and the code was compiled with C++ headers that expect the libc++ of "
        "macOS 13.3.",
    .fix =
        "Build it for the older system and with that system's headers, link the C++ runtime statically, or "
        "raise the floor.",
    .check = checkMinOs};

}  // namespace linkproof
