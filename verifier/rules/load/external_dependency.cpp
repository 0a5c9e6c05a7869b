#include "rules/load/external_dependency.h"

#include "package/wheel.h"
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

void describeExternal(const Deployment& deployment, const Node& user, const Edge& edge, Finding& finding) {
  if (deployment.package == nullptr) finding.setting = "self-contained";
  if (const Attempt* outside = edge.attemptWith(Attempt::Outcome::Outside))
    finding.details.push_back(
        {"found", cat(outside->candidate.place.display(), ", but only on the build machine")});
  if (user.image->format != Format::Pe) {
    const bool mac = user.image->format == Format::MachO;
    finding.fix =
        dynamic_cast<const Wheel*>(deployment.package) != nullptr
            ? cat("copy the library into the wheel by running ", mac ? "delocate-wheel" : "auditwheel repair")
            : cat("ship the library with this file, and load it through a run path that starts with ",
                  mac ? "@loader_path" : "$ORIGIN");
    finding.fix += ifProvided(edge.name);
  } else if (isDebugRuntime(edge.name)) {
    finding.fix = kShipReleaseBuild;
  } else if (isRedistributable(edge.name)) {
    finding.details.push_back({"cause", "it is part of the Visual C++ redistributable, not of Windows"});
    finding.fix =
        cat("ship the DLL beside this file, or link the runtime statically (/MT)", ifProvided(edge.name));
  } else {
    finding.fix = cat("ship the DLL beside this file", ifProvided(edge.name));
  }
}

const Rule kExternalDependency = {
    .name = "external-dependency",
    .severity = "error; warning for a delay-loaded DLL",
    .meaning =
        "A package, or a file that should be self-contained, needs a library that is not shipped with it and "
        "is not a system library.",
    .example =
        "A wheel's extension loads `/Users/runner/build/libx.dylib`, which only the build machine has.",
    .fix = "Ship the library and load it by a relative path, or link it statically."};

}  // namespace linkproof
