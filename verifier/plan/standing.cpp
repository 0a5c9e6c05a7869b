#include "plan/standing.h"

#include "rules/rules.h"
#include "target/hosts.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

constexpr Fault kDelayedOfOtherArch = {kArchMismatch, Severity::Warning,
                                       "will fail at its first call into a delay-loaded DLL"};
constexpr Fault kLibraryOfOtherArch = {kArchMismatch, Severity::Error, "will not load"};
constexpr Fault kDelayedOfOtherPlatform = {kPlatformMismatch, Severity::Warning,
                                           "will fail at its first call into a delay-loaded DLL"};
constexpr Fault kLibraryOfOtherPlatform = {kPlatformMismatch, Severity::Error, "will not load"};
constexpr Fault kDelayedNotShipped = {kExternalDependency, Severity::Warning,
                                      "will fail at its first call into a delay-loaded DLL"};
constexpr Fault kLibraryNotShipped = {kExternalDependency, Severity::Error,
                                      "needs a library that is not shipped with it"};
constexpr Fault kDelayedMissing = {kLibraryNotFound, Severity::Warning,
                                   "will fail at its first call into a delay-loaded DLL"};
constexpr Fault kLibraryMissing = {kLibraryNotFound, Severity::Error, "will not load"};
constexpr Fault kCorrupt = {kFileUnreadable, Severity::Error, "cannot be read"};

using Outcome = Attempt::Outcome;

bool mayBeOnMac(const Environment& environment, const Trial& trial, const Node& user, const Edge& edge) {
  if (trial.executable() != nullptr) return false;
  const auto needsExecutable = [](StringRef path) { return path.starts_with("@executable_path"); };
  if (!StringRef(edge.name).starts_with("@rpath/")) return needsExecutable(edge.name);
  // Xcode gives every library a run path from the executable. One from the library itself is meant to work.
  const std::vector<StringRef>& rpaths = user.image->rpaths;
  return !environment.selfContained && !rpaths.empty() && llvm::all_of(rpaths, needsExecutable);
}

/// A file whose run paths lead nowhere, or that needs an unversioned name as no distribution ships, meant a
/// library of its own.
bool meansOwnLibrary(const Store& store, const Node& user, const Edge& edge) {
  const bool unversioned = StringRef(edge.name).ends_with(".so") && isLinux(user.image->platform());
  return unversioned || llvm::any_of(edge.attempts, [&](const Attempt& attempt) {
           return attempt.candidate.route == Route::Relative && !store.real(attempt.candidate.place.parent());
         });
}

/// Whether a library that no system is known to have may be on the target all the same.
bool mayBeOutOfSight(const Environment& environment, const Trial& trial, const Node& user, const Edge& edge) {
  if (trial.target.format == Format::Pe) {
    // A module names the program that loads it.
    if (StringRef(edge.name).ends_with_insensitive(".exe")) return trial.executable() == nullptr;
    return isRedistributable(edge.name) && !environment.selfContained;
  }
  if (edge.metAFile()) return false;
  // An Android app has one C++ runtime, for all the packages that go into it.
  if (edge.name == "libc++_shared.so" && environment.partOfApp) return trial.executable() == nullptr;
  const bool inXcframework =
      StringRef(user.place.path).contains(".xcframework/") && StringRef(edge.name).starts_with("@rpath/");
  if ((environment.othersMayBringAny && !StringRef(edge.name).contains('/')) || inXcframework)
    return trial.executable() == nullptr;
  if (trial.target.format == Format::MachO) return mayBeOnMac(environment, trial, user, edge);
  return !environment.seesWholeSystem(trial.target) && !environment.selfContained && !environment.packaged &&
         !StringRef(edge.name).contains('/') && !meansOwnLibrary(*environment.store, user, edge);
}

bool isUnseen(const Environment& environment, const Trial& trial, const Node& user, const Edge& edge) {
  if (edge.pastLimit) return false;
  if (leadsToAbsentPackage(environment, edge)) return true;
  if ((!trial.judgesSystem && edge.reachesSystem()) || mayBeOutOfSight(environment, trial, user, edge))
    return true;
  // It linked, so it exists. Whether it is found after install is for the check of what is shipped.
  const bool notMeantToRun =
      environment.build && !environment.build->linkedFrom.empty() && !environment.selfContained;
  return !edge.metAFile() && (notMeantToRun || environment.dependenciesComeLater);
}

Standing standingOf(const Unit& unit, const Trial& trial, const Node& user, const Edge& edge) {
  const auto hasLoaded = [&](const HostKind* host) {
    return host->hasLoaded(edge.name, trial.target.platform);
  };
  if (llvm::any_of(trial.target.hosts, hasLoaded)) return Standing::Hosted;
  if (unit.policy->provides(edge.name)) return Standing::Provided;
  if (isUnseen(unit.environment, trial, user, edge)) return Standing::Unseen;
  if (edge.optional) return Standing::Waived;
  const bool ignored = unit.policy->excusesAnything() && unit.policy->excuses(lostLibrary(unit, user, edge));
  return ignored ? Standing::Ignored : Standing::Missing;
}

// A name that the file seeks inside its own package, or that is there out of reach, is lost, not external.
bool isExternal(const Unit& unit, const Node& user, const Edge& edge) {
  if (!unit.environment.selfContained || edge.attemptWith(Outcome::NoLibrary) != nullptr) return false;
  if (unit.environment.searchesOwnDirectory || isAbsolute(edge.name) ||
      edge.attemptWith(Outcome::Outside) != nullptr)
    return true;
  if (findInUnit(unit, user, edge.name) != nullptr) return false;
  const auto isBuilders = [](StringRef path) { return isAbsolute(path) && !isSystemRunPath(path); };
  if (user.image->format == Format::Pe || llvm::any_of(user.image->runPaths(), isBuilders)) return true;
  if (user.image->format == Format::MachO) return !StringRef(edge.name).starts_with("@");
  const bool soughtInside = llvm::any_of(
      edge.attempts, [](const Attempt& attempt) { return attempt.candidate.route == Route::Relative; });
  return !soughtInside || !meansOwnLibrary(unit.store(), user, edge);
}

const Fault& faultOf(const Unit& unit, const Node& user, const Edge& edge) {
  if (edge.attemptWith(Outcome::WrongArch) != nullptr)
    return edge.delayed ? kDelayedOfOtherArch : kLibraryOfOtherArch;
  if (edge.attemptWith(Outcome::WrongPlatform) != nullptr)
    return edge.delayed ? kDelayedOfOtherPlatform : kLibraryOfOtherPlatform;
  if (isExternal(unit, user, edge)) return edge.delayed ? kDelayedNotShipped : kLibraryNotShipped;
  return edge.delayed ? kDelayedMissing : kLibraryMissing;
}

}  // namespace

bool leadsToAbsentPackage(const Environment& environment, const Edge& edge) {
  return !edge.metAFile() && llvm::any_of(environment.absentPackages, [&](const std::string& directory) {
    return llvm::any_of(edge.attempts, [&](const Attempt& attempt) {
      return attempt.candidate.route == Route::Relative &&
             isWithin(foldedPath(attempt.candidate.place.path), directory);
    });
  });
}

void judgeLibraries(const Unit& unit, Trial& trial) {
  for (const Node& node : trial.nodes) {
    for (const Edge& edge : node.edges) {
      if (!edge.node) trial.standings[&edge] = standingOf(unit, trial, node, edge);
    }
  }
}

Finding lostLibrary(const Unit& unit, const Node& user, const Edge& edge) {
  if (const Attempt* corrupt = edge.attemptWith(Outcome::Unreadable))
    return unit.about(kCorrupt, corrupt->candidate.place, "");
  Finding finding = unit.about(faultOf(unit, user, edge), user);
  finding.library = edge.name;
  return finding;
}

const UnitFile* findInUnit(const Unit& unit, const Node& user, StringRef name) {
  for (const UnitFile* entry : unit.filesNamed(fileName(name))) {
    const Image* image = entry->file->binary.slice(user.image->arch);
    if (image != nullptr && (fileName(entry->place.path).equals_insensitive(fileName(name)) ||
                             fileName(image->id) == fileName(name)))
      return entry;
  }
  return nullptr;
}

}  // namespace linkproof
