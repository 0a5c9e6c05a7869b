#include "rules/load/min_os_too_new.h"

#include "package/wheel.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {

namespace {

constexpr Fault kTooNew = {kMinOsTooNew, Severity::Error, "needs {}, but should run on {}"};
constexpr Fault kPrebuiltTooNew = {kMinOsTooNew, Severity::Warning, kTooNew.headline};
constexpr Fault kNewerThanItsUser = {kMinOsTooNew, Severity::Warning,
                                     "is built for {}, but loads {}, which needs {}"};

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

bool nameMinimumVersion(const Deployment& deployment, Runtime runtime, Version minimum, Finding& finding) {
  const auto asks = [&](const Releases& releases) {
    const auto claim = releases.find(runtime);
    return claim != releases.end() && claim->second.releases.first <= minimum;
  };
  const bool promised = asks(deployment.system.promised);
  if (asks(deployment.system.stated) || (promised && deployment.build != nullptr)) {
    finding.setting = "runs-on";
  } else if (promised) {
    const bool isWheel = dynamic_cast<const Wheel*>(deployment.package) != nullptr;
    finding.details.push_back({"asked", isWheel ? "by the wheel's tag" : "by the package's metadata"});
  }
  return promised || !finding.setting.empty();
}

std::string releaseFor(const Image& image, Version version) {
  if (image.format == Format::MachO) return cat(image.systemName(), " ", version.str());
  return describeRelease(image.platform() == Platform::Android ? Runtime::Android : Runtime::Glibc, version);
}

void describeTooNew(const Image& image, const Place& place, Version minimum, const Build* build,
                    Finding& finding) {
  const BuildTarget* owner = build != nullptr ? build->ownerOf(place.path) : nullptr;
  const StringRef name = fileName(place.path);
  finding.culprit = tooNewCulprit(place.display());
  if (owner != nullptr || place.display() != finding.file)
    finding.details = {{"found", cat(describe(place, owner), " is built for ", minOsOf(image))}};
  finding.fix =
      owner != nullptr && owner->type != TargetType::Imported
          ? rebuildAdvice(owner, releaseFor(image, minimum))
          : cat("build ", name, image.format == Format::MachO ? " with the deployment target " : " for ",
                releaseFor(image, minimum), "; or ", kRaiseMinimum, " to ", minOsOf(image));
}

void checkMinOs(const Verdict& verdict, Findings& findings) {
  for (const auto& [process, node] : verdict.ownImages) {
    const Place& place = verdict.deployment.placeOf(*node);
    const Target target = targetOf(*node->image, verdict.deployment.system);
    if (fitOf(*node->image, target).tooNew != nullptr && !isToldBySymbols(*process, *node)) {
      Finding finding = verdict.about(tooNewFault(verdict, *node), *node,
                                      {minOsOf(*node->image), releaseFor(*node->image, target.floor)});
      describeTooNew(*node->image, place, target.floor, verdict.deployment.build, finding);
      nameMinimumVersion(verdict.deployment, runtimeOf(node->image->format, target.platform), target.floor,
                         finding);
      const BuildTarget* owner = verdict.deployment.ownerOf(place);
      finding.group = cat(finding.headline, owner != nullptr ? owner->name : "");
      findings.push_back(std::move(finding));
    }
    // An ELF file states no minimum version of its own: its newest glibc version is merely what it happens to
    // use.
    if (target.floor || node->image->format != Format::MachO) continue;
    for (const Edge& edge : node->edges) {
      if (!edge.node) continue;
      const Node& library = process->nodes[*edge.node];
      if (library.system || fitOf(*library.image, {.floor = node->image->minOs}).tooNew == nullptr) continue;
      Finding finding =
          verdict.about(kNewerThanItsUser, *node,
                        {minOsOf(*node->image), fileName(edge.name).str(), minOsOf(*library.image)});
      describeTooNew(*library.image, verdict.deployment.placeOf(library), node->image->minOs,
                     verdict.deployment.build, finding);
      finding.library = edge.name;
      finding.group = cat(edge.name, finding.headline);
      findings.push_back(std::move(finding));
    }
  }
}

const Rule kMinOsTooNew = {
    .name = "min-os-too-new",
    .severity = "error; warning if you stated no minimum version; warning for a prebuilt library in a build",
    .meaning =
        "A file, one of its libraries or a symbol that it uses needs a newer system than the minimum "
        "version. If you state no minimum version, that of a Mach-O file is its own deployment target.",
    .example =
        "The deployment target is 11.0, and the code was compiled with C++ headers that expect the libc++ of "
        "macOS 13.3.",
    .fix = "Build the file for the older system, with that system's headers. Or raise the minimum version.",
    .check = checkMinOs};

}  // namespace linkproof
