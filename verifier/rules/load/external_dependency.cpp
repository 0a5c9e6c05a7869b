#include "rules/load/external_dependency.h"

#include "rules/phrases.h"
#include "target/system_libraries.h"

namespace linkproof {

bool isExternal(const Deployment& deployment, const Node& user, const Edge& edge) {
  const Layers& layers = deployment.layers;
  if (!layers.selfContained || edge.attemptWith(Attempt::Outcome::NoLibrary) != nullptr) return false;
  if (layers.complete.searchesOwnDirectory || isAbsolute(edge.name) ||
      edge.attemptWith(Attempt::Outcome::Outside) != nullptr)
    return true;
  if (deployment.findLibrary(*user.image, edge.name) != nullptr) return false;
  const auto isBuilders = [](StringRef path) { return isAbsolute(path) && !isSystemRunPath(path); };
  if (user.image->format == Format::Pe || llvm::any_of(user.image->runPaths(), isBuilders)) return true;
  if (user.image->format == Format::MachO) return !StringRef(edge.name).starts_with("@");
  const bool soughtInside = llvm::any_of(
      edge.attempts, [](const Attempt& attempt) { return attempt.candidate.route == Route::Relative; });
  return !soughtInside || !meansOwnLibrary(deployment.store(), user, edge);
}

void describeExternal(const Node& user, const Edge& edge, Finding& finding) {
  if (const Attempt* outside = edge.attemptWith(Attempt::Outcome::Outside))
    finding.details.push_back(
        {"found", cat(outside->candidate.place.display(), ", which users will not have")});
  if (user.image->format != Format::Pe) {
    finding.fix = cat("ship the library and load it relative to ",
                      user.image->format == Format::MachO ? "@loader_path (delocate" : "$ORIGIN (auditwheel",
                      " does both for a wheel), or link it statically", kIfProvided);
  } else if (isDebugRuntime(edge.name)) {
    finding.fix = kShipReleaseBuild;
  } else if (isRedistributable(edge.name)) {
    finding.fix =
        "it comes from the Visual C++ redistributable, not from Windows: link it statically (/MT), ship the "
        "DLL beside this file, or if your users must install it, name it with --provided";
  } else {
    finding.fix = cat("ship the DLL beside this file, or link it statically", kIfProvided);
  }
}

const Rule kExternalDependency = {
    .name = "external-dependency",
    .severity = "error; warning for a delay-loaded DLL",
    .meaning = "What should be self-contained needs a file outside it that is no system library.",
    .example = "A wheel's extension loads `/Users/runner/build/libx.dylib`, which only the builder has.",
    .fix = "Ship the library and load it by a relative path, or link it statically."};

}  // namespace linkproof
