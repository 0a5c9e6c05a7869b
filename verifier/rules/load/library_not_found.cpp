// A dependency that the loader will not get. What the search met on its way decides the rule:
// library-not-found, arch-mismatch, platform-mismatch, external-dependency or file-unreadable.
#include <llvm/Support/xxhash.h>

#include "base/limits.h"
#include "plan/standing.h"
#include "rules/phrases.h"
#include "rules/rules.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

constexpr Fault kLibraryUnseen = {kLibraryNotFound, Severity::Unverified,
                                  "needs a library that the target may have, and that is not at hand"};
constexpr Fault kInterpreterMissing = {kLibraryNotFound, Severity::Error, "will not start"};

using Outcome = Attempt::Outcome;

constexpr StringRef kIfProvided = "; if the target has it, as it has a driver, name it with --provided";

void listSearch(Format format, const Edge& edge, Finding& finding) {
  constexpr size_t kShown = 8;
  Strings places;
  bool system = false;
  for (const auto& [candidate, outcome, file] : edge.attempts) {
    system = system || candidate.route == Route::System;
    if (candidate.route == Route::WorkingDirectory) {
      addOnce(places, cat(candidate.place.path, " (", candidate.how, "; depends on the working directory)"));
    } else if (candidate.route != Route::System || outcome != Outcome::Absent) {
      const Place folded = {candidate.place.tree, foldedPath(candidate.place.path)};
      const StringRef obstacle = describe(folded.tree->status(candidate.place.path).obstacle, "");
      addOnce(places, cat(folded.display(), " (", candidate.how, obstacle.empty() ? "" : "; ", obstacle,
                          outcome == Outcome::NoLibrary ? "; not a shared library" : "",
                          candidate.miscased ? "; it is there in another case" : "", ")"));
    }
  }
  if (places.size() > kShown) {
    places[kShown - 1] = cat("and ", places.size() - kShown + 1, " more places");
    places.resize(kShown);
  }
  if (system) places.emplace_back("the system's library directories");
  if (places.empty())
    places.emplace_back(format == Format::MachO ? "nowhere: no LC_RPATH applies"
                                                : "nowhere: no run path applies");
  for (const std::string& place : places)
    finding.details.push_back({&place == places.data() ? "looked" : "", place});
}

std::string searchAdvice(const Unit& unit, const Trial& trial, const Node& user, const Edge& edge) {
  const Format format = user.image->format;
  for (const Attempt& attempt : edge.attempts) {
    const Place& place = attempt.candidate.place;
    if (attempt.candidate.route != Route::System &&
        place.tree->status(place.path).obstacle == Obstacle::Permission)
      return cat("let this user enter each directory on the way to ", place.display());
  }
  if (const Attempt* blocker = edge.attemptWith(Outcome::NoLibrary); blocker != nullptr) {
    return cat("replace or remove ", blocker->candidate.place.display());
  }
  const UnitFile* present = findInUnit(unit, user, edge.name);
  if (present != nullptr && fileName(present->place.path) != fileName(edge.name) &&
      (format != Format::Pe || !fileName(present->place.path).equals_insensitive(edge.name))) {
    return cat("ship ", present->place.display(), " under the name ", fileName(edge.name),
               " too; a symlink may have been lost");
  }
  if (format == Format::Pe) return cat("put the DLL beside ", fileName(trial.root().place.path), kIfProvided);
  const StringRef origin = format == Format::MachO ? "@loader_path" : "$ORIGIN";
  if (format == Format::MachO && !StringRef(edge.name).starts_with("@rpath/")) {
    return cat("put the library at that path, or link it with the install name @rpath/", fileName(edge.name),
               " and add a run path");
  }
  if (present != nullptr && present->place.tree == unit.placeOf(user).tree) {
    return runPathAdvice(runPathBetween(format, unit.placeOf(user).path, present->place.path));
  }
  if (format == Format::Elf && user.loadedBy && trial.nodes[*user.loadedBy].image->elf.runpaths) {
    return "install the library, or give this file a run path to it: the DT_RUNPATH of what loads it is not "
           "inherited";
  }
  return cat("install the library, or add a run path to it, relative to ", origin,
             " (INSTALL_RPATH in CMake)", kIfProvided);
}

void describeExternal(const Node& user, const Edge& edge, Finding& finding) {
  if (const Attempt* outside = edge.attemptWith(Outcome::Outside)) {
    finding.details.push_back(
        {"found", cat(outside->candidate.place.display(), ", which users will not have")});
  }
  if (user.image->format == Format::Pe) {
    finding.fix = "ship the DLL beside this file, or link it statically";
    finding.fix += kIfProvided;
    if (isRedistributable(edge.name)) {
      finding.fix =
          "it comes from the Visual C++ redistributable, not from Windows: link it statically (/MT), "
          "ship the DLL beside this file, or if your users must install it, name it with --provided";
    }
  } else {
    finding.fix = cat("ship the library and load it relative to ",
                      user.image->format == Format::MachO ? "@loader_path (delocate" : "$ORIGIN (auditwheel",
                      " does both for a wheel), or link it statically", kIfProvided);
  }
}

void describeLimit(const Edge& edge, Finding& finding) {
  const bool isLong = edge.name.size() > limits::kPathBytes;
  finding.details.push_back(
      {"looked", isLong ? cat("nowhere: its name is past the limit of ", limits::kPathBytes, " bytes")
                        : cat("nowhere: the process is at the limit of ", limits::kGraphImages, " images")});
  finding.fix =
      isLong ? "give the library a shorter name, and link it again" : "check fewer libraries at once";
}

const Attempt* misfitAttempt(const Edge& edge) {
  const Attempt* wrong = edge.attemptWith(Outcome::WrongArch);
  return wrong != nullptr ? wrong : edge.attemptWith(Outcome::WrongPlatform);
}

void describeMisfit(const Unit& unit, const Node& user, const Attempt& wrong, Finding& finding) {
  const bool arch = wrong.outcome == Outcome::WrongArch;
  const Binary& binary = wrong.file->binary;
  const BuildTarget* owner = unit.ownerOf(wrong.candidate.place);
  finding.details.push_back(
      {"found", cat(describe(wrong.candidate.place, owner), ", built for ",
                    arch ? archList(binary.arches()) : binary.images.front().systemName().str())});
  finding.fix = rebuildAdvice(owner, arch ? user.image->arch : user.image->systemName());
  finding.group += finding.arch;
}

Finding missingLibrary(const Unit& unit, const Trial& trial, const Node& user, const Edge& edge) {
  if (const Attempt* corrupt = edge.attemptWith(Outcome::Unreadable)) {
    return unreadableFile(corrupt->candidate.place, corrupt->file->problem);
  }
  Finding finding = lostLibrary(unit, user, edge);
  finding.group = edge.name;
  finding.details = {{"needs", edge.name}};
  if (edge.pastLimit) {
    describeLimit(edge, finding);
  } else if (const Attempt* wrong = misfitAttempt(edge)) {
    describeMisfit(unit, user, *wrong, finding);
  } else if (finding.rule == &kExternalDependency) {
    describeExternal(user, edge, finding);
  } else {
    listSearch(user.image->format, edge, finding);
    finding.fix = searchAdvice(unit, trial, user, edge);
  }
  return finding;
}

/// The libraries that one file lacks, and that have one fix, are one entry. Other files that lack the same
/// join it.
void groupByFix(llvm::MutableArrayRef<Finding> ofFile) {
  llvm::StringMap<std::string> groups;
  const auto joins = [](const Finding& finding) {
    return finding.severity != Severity::Unverified && !finding.group.empty();
  };
  for (const Finding& finding : llvm::make_filter_range(ofFile, joins)) groups[finding.fix] += finding.group;
  for (auto& entry : groups) entry.second = llvm::utohexstr(llvm::xxh3_64bits(entry.second));
  for (Finding& finding : llvm::make_filter_range(ofFile, joins)) finding.group = groups[finding.fix];
}

Finding unseenLibrary(const Unit& unit, const Node& user, const Edge& edge) {
  Finding finding = unit.about(kLibraryUnseen, user);
  finding.library = edge.name;
  finding.details = {{"needs", edge.name}};
  finding.fix = inTable("@* *.exe", StringRef(edge.name).lower()) && !unit.environment.dependenciesComeLater
                    ? "name the executable that loads it with --host, or its directory with --library-path"
                    : "give the target's files with --sysroot or --library-path";
  if (leadsToAbsentPackage(unit.environment, edge))
    finding.fix = "name the packages that this one depends on with it";
  finding.group = finding.fix;
  return finding;
}

void checkLibraries(const Unit& unit, Findings& findings) {
  for (const Trial& trial : unit.trials) {
    for (const Node& node : trial.nodes) {
      if (!trial.judges(node)) continue;
      if (trial.judgesSystem && trial.loader->lacksInterpreter(*node.image)) {
        Finding finding = unit.about(kInterpreterMissing, node);
        finding.library = node.image->elf.interpreter;
        finding.details = {{"needs", cat("the program interpreter ", finding.library)}};
        finding.fix = "link it with the target's own toolchain, or correct --dynamic-linker";
        findings.push_back(std::move(finding));
      }
      const size_t first = findings.size();
      for (const Edge& edge : node.edges) {
        // One that the settings accept is still counted.
        if (trial.isLost(edge) &&
            (trial.standingOf(edge) == Standing::Missing || !unit.policy->accepted.empty()))
          findings.push_back(missingLibrary(unit, trial, node, edge));
        if (trial.standingOf(edge) == Standing::Unseen && edge.system == nullptr)
          findings.push_back(unseenLibrary(unit, node, edge));
      }
      groupByFix(llvm::MutableArrayRef(findings).drop_front(first));
    }
  }
}

}  // namespace

const Rule kLibraryNotFound = {
    .name = "library-not-found",
    .severity = "error; warning for a delay-loaded DLL",
    .meaning = "The loader will not find a library. Its symbols are then not reported one by one.",
    .example =
        "A module needs `@rpath/libx.dylib` and has no `LC_RPATH`, or its `$ORIGIN` is one level off after "
        "install.",
    .fix = "Ship the library, and give the file that needs it a run path to it.",
    .check = checkLibraries};

const Rule kExternalDependency = {
    .name = "external-dependency",
    .severity = "error; warning for a delay-loaded DLL",
    .meaning = "What should be self-contained needs a file outside it that is no system library.",
    .example = "A wheel's extension loads `/Users/runner/build/libx.dylib`, which only the builder has.",
    .fix = "Ship the library and load it by a relative path, or link it statically."};

}  // namespace linkproof
