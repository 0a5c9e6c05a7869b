// A dependency that the loader will not get. What the search met on its way decides the rule:
// library-not-found, arch-mismatch, platform-mismatch, external-dependency or file-unreadable.
#include <llvm/Support/Process.h>
#include "base/limits.h"
#include "rules/load/external_dependency.h"
#include "rules/load/refusal_causes.h"
#include "rules/phrases.h"
#include "rules/rules.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

constexpr Fault kLibraryUnseen = {kLibraryNotFound, Severity::Unverified,
                                  "needs {}, which could not be checked: {}"};
constexpr Fault kInterpreterMissing = {
    kLibraryNotFound, Severity::Error,
    "will not start: its dynamic loader \"{}\" is not on the target system"};
constexpr Fault kLibraryWithoutCode = {kLoadRefused, Severity::Error,
                                       "will not load: its library {} is {}, and has no code"};

using Outcome = Attempt::Outcome;

void listSearch(Format format, const Edge& edge, Finding& finding) {
  constexpr size_t kShown = 8;
  Strings places;
  llvm::StringSet<> listed;
  const auto add = [&](std::string place) {
    if (listed.insert(place).second) places.push_back(std::move(place));
  };
  bool system = false;
  for (const auto& [candidate, outcome, file] : edge.attempts) {
    system = system || candidate.route == Route::System;
    if (candidate.route == Route::WorkingDirectory) {
      add(cat(candidate.place.path, " (", candidate.how, "; depends on the working directory)"));
    } else if (candidate.route != Route::System || outcome != Outcome::Absent) {
      const Place folded = {candidate.place.tree, foldedPath(candidate.place.path)};
      const StringRef obstacle = describe(folded.tree->status(candidate.place.path).obstacle, "");
      add(cat(folded.display(), " (", candidate.how, obstacle.empty() ? "" : "; ", obstacle,
              outcome == Outcome::NoLibrary ? "; not a shared library" : "",
              candidate.miscased ? "; the name there differs in upper and lower case" : "", ")"));
    }
  }
  if (places.size() > kShown) {
    places[kShown - 1] = cat("and ", places.size() - kShown + 1, " more places");
    places.resize(kShown);
  }
  if (system) places.emplace_back("the system's library directories");
  if (places.empty())
    places.emplace_back(format == Format::MachO ? "nowhere: it has no run path (LC_RPATH)"
                                                : "nowhere: it has no run path");
  for (const std::string& place : places)
    finding.details.push_back({&place == places.data() ? "tried" : "", place});
}

/// The link in a package that the search would have taken, had the installer made it.
const Member* lostLink(const Package* package, const Edge& edge) {
  if (package == nullptr || package->links() == Links::Kept) return nullptr;
  for (const Member& member : package->contents.members) {
    const auto leadsThere = [&](const Attempt& attempt) {
      return foldedPath(attempt.candidate.place.path) == package->installPath(member.name);
    };
    if ((member.hardLink || member.type == EntryType::Symlink) && llvm::any_of(edge.attempts, leadsThere))
      return &member;
  }
  return nullptr;
}

std::string searchAdvice(const Verdict& verdict, const LoadResult& process, const Node& user,
                         const Edge& edge) {
  const Format format = user.image->format;
  for (const Attempt& attempt : edge.attempts) {
    const Place& place = attempt.candidate.place;
    if (attempt.candidate.route != Route::System &&
        place.tree->status(place.path).obstacle == Obstacle::Permission)
      return cat("give this user permission to enter each directory on the way to ", place.display());
  }
  if (const Member* link = lostLink(verdict.deployment.package, edge))
    return cat("put the library itself into the package as ", link->name,
               ": that is a link now, and the installer does not create links");
  if (const Attempt* blocker = edge.attemptWith(Outcome::NoLibrary); blocker != nullptr) {
    return cat("replace ", blocker->candidate.place.display(), " with the shared library, or remove it");
  }
  const DeployedFile* present = verdict.deployment.findLibrary(*user.image, edge.name);
  if (present != nullptr && !verdict.store().open(present->place.parent() / fileName(edge.name)).ok() &&
      (format != Format::Pe || !fileName(present->place.path).equals_insensitive(edge.name))) {
    return cat("ship ", present->place.display(), " under the name ", fileName(edge.name),
               " too; a symlink may have been lost");
  }
  if (format == Format::Pe && isDebugRuntime(edge.name)) return kShipReleaseBuild.str();
  if (format == Format::Pe)
    return cat("put the DLL beside ", fileName(process.root().place.path), ifProvided(edge.name));
  const StringRef origin = format == Format::MachO ? "@loader_path" : "$ORIGIN";
  if (format == Format::MachO && !StringRef(edge.name).starts_with("@rpath/")) {
    return cat("give the library the install name @rpath/", fileName(edge.name),
               ", and link this file again with a run path to the library's directory");
  }
  if (present != nullptr && present->place.tree == verdict.deployment.placeOf(user).tree) {
    // What follows @rpath may have directories of its own, as a framework's name does.
    StringRef library = present->place.path;
    for (size_t depth = StringRef(edge.name).count('/'); format == Format::MachO && depth > 1; --depth)
      library = parentPath(library);
    return runPathAdvice(runPathBetween(format, verdict.deployment.placeOf(user).path, library));
  }
  if (format == Format::Elf && user.loadedBy && process.nodes[*user.loadedBy].image->elf.runpaths) {
    return "install the library, and add its directory to this file's own run path: the DT_RUNPATH of the "
           "file that loads it does not apply";
  }
  return cat("install the library, and add its directory to this file's run path, relative to ", origin,
             ifProvided(edge.name));
}

void describeLimit(const LoadResult& process, const Edge& edge, Finding& finding) {
  std::string limit;
  if (edge.name.size() > limits::kPathBytes) {
    limit = cat("its name is longer than LinkProof's limit of ", limits::kPathBytes, " bytes");
    finding.fix = "give the library a shorter name, and link it again";
  } else if (process.nodes.size() >= limits::kGraphImages) {
    limit = cat("the process is at LinkProof's limit of ", limits::kGraphImages, " libraries");
    finding.fix = "check fewer libraries at once";
  } else {
    limit = cat("the search is at the limit of ", limits::kSearchedPlaces, " places");
    finding.fix = "fix the other libraries that are not found, or remove the run paths that are not used";
    finding.group = limit;
  }
  finding.details.push_back({"tried", cat("nowhere: ", limit)});
}

const Attempt* misfitAttempt(const Edge& edge) {
  const Attempt* wrong = edge.attemptWith(Outcome::WrongArch);
  return wrong != nullptr ? wrong : edge.attemptWith(Outcome::WrongPlatform);
}

/// "x86_64, not arm64".
std::string misfitOf(const Node& user, const Attempt& wrong) {
  const Binary& binary = wrong.file->binary;
  return wrong.outcome == Outcome::WrongArch
             ? cat(archList(binary.arches()), ", not ", user.image->arch)
             : cat(binary.images.front().systemName(), ", not ", user.image->systemName());
}

void describeMisfit(const Verdict& verdict, const Node& user, const Attempt& wrong, Finding& finding) {
  const Place& place = wrong.candidate.place;
  const Place folded = {place.tree, foldedPath(place.path)};
  const BuildTarget* owner = verdict.deployment.ownerOf(place);
  finding.culprit = folded.display();
  finding.details.push_back({"found", describe(folded, owner)});
  finding.fix =
      rebuildAdvice(owner, wrong.outcome == Outcome::WrongArch ? user.image->arch : user.image->systemName(),
                    fileName(place.path));
  finding.group += finding.arch;
}

// The variable plays no part in the verdict, but it is why the file works in this user's shell.
void describeSearchVariable(const Verdict& verdict, const Node& user, const Edge& edge, Finding& finding) {
  const StringRef variable = user.image->format == Format::Elf ? "LD_LIBRARY_PATH" : "DYLD_LIBRARY_PATH";
  const std::string value = llvm::sys::Process::GetEnv(variable).value_or("");
  for (const StringRef directory : piecesOf(value, ':')) {
    const Place place = onDisk(directory) / fileName(edge.name);
    if (verdict.deployment.layers.isShipped() ||
        verdict.store().open(place).binary.slice(user.image->arch) == nullptr)
      continue;
    finding.details.push_back({"found", cat(place.display(), ", but only through ", variable)});
    finding.fix = cat("add a run path to that directory; or, if it will always be on ", variable,
                      ", add library-path = [\"", place.parent().path, "\"] to linkproof.toml");
    return;
  }
}

Finding libraryWithoutCode(const Verdict& verdict, const Node& user, const Edge& edge, const Attempt& empty) {
  const bool debugOnly = empty.file->binary.images.front().macho.debugOnly;
  Finding finding =
      verdict.about(kLibraryWithoutCode, user,
                    {empty.candidate.place.display(),
                     debugOnly ? "debug information from a .dSYM" : "a .tbd stub for the linker"});
  finding.library = finding.group = edge.name;
  finding.details = {{"needs", edge.name}};
  addRefusalCause("not-a-loadable-file", finding);
  return finding;
}

Finding missingLibrary(const Verdict& verdict, const LoadResult& process, const Node& user,
                       const Edge& edge) {
  if (const Attempt* corrupt = edge.attemptWith(Outcome::Unreadable))
    return unreadableFile(corrupt->candidate.place, corrupt->file->problem);
  const Attempt* wrong = misfitAttempt(edge);
  if (const Attempt* empty = edge.attemptWith(Outcome::NoCode); empty != nullptr && wrong == nullptr)
    return libraryWithoutCode(verdict, user, edge, *empty);
  const bool external = wrong == nullptr && isExternal(verdict.deployment, user, edge);
  const Rule& rule = external                               ? kExternalDependency
                     : wrong == nullptr                     ? kLibraryNotFound
                     : wrong->outcome == Outcome::WrongArch ? kArchMismatch
                                                            : kPlatformMismatch;
  const std::string problem = external           ? "is not shipped with it, and is not a system library"
                              : wrong == nullptr ? "was not found"
                                                 : cat("is built for ", misfitOf(user, *wrong));
  Finding finding = verdict.about(
      edge.delayed
          ? Fault{rule, Severity::Warning, "will fail at its first call into the delay-loaded {}, which {}"}
          : Fault{rule, Severity::Error,
                  external ? "will not load on other machines: {} {}" : "will not load: the library {} {}"},
      user, {fileName(edge.name).str(), problem});
  finding.library = finding.group = edge.name;
  finding.details = {{"needs", edge.name}};
  if (edge.pastLimit) {
    describeLimit(process, edge, finding);
  } else if (wrong != nullptr) {
    describeMisfit(verdict, user, *wrong, finding);
  } else if (external) {
    describeExternal(verdict.deployment, user, edge, finding);
  } else {
    listSearch(user.image->format, edge, finding);
    if (const DeployedFile* present = verdict.deployment.findLibrary(*user.image, edge.name))
      finding.details.push_back({"found", cat(present->place.display(), ", which the loader does not try")});
    finding.fix = searchAdvice(verdict, process, user, edge);
    describeSearchVariable(verdict, user, edge, finding);
  }
  // A copy of the host that is shipped, or linked statically, would be a second interpreter.
  const HostKind* host = process.host.runtime;
  if (host != nullptr && runtimeOfEntryPoint(*user.image, user.place.path) == host &&
      inTable(host->embeddingLibraries, fileName(edge.name)))
    finding.fix = kLinkAsModule;
  return finding;
}

Finding unseenLibrary(const Verdict& verdict, const Node& user, const Edge& edge, const std::string& doubt,
                      StringRef fix) {
  Finding finding = verdict.about(kLibraryUnseen, user, {fileName(edge.name).str(), doubt});
  finding.library = edge.name;
  finding.culprit = cat("the absence of ", edge.name);
  finding.details = {{"needs", edge.name}};
  finding.fix = fix;
  finding.group = doubt;
  return finding;
}

std::optional<Finding> checkEdge(const Verdict& verdict, const LoadResult& process, const Node& user,
                                 const Edge& edge) {
  const auto [status, layer] = process.absent.lookup(&edge);
  if (status == LibraryStatus::Missing) return missingLibrary(verdict, process, user, edge);
  if (status == LibraryStatus::InPartialLayer)
    return unseenLibrary(verdict, user, edge, cat("it was not found, but may come from ", layer->name),
                         layer->fix);
  // This machine's copy has shown what is missing. Whether the target system has one is another question.
  const std::string& system = verdict.deployment.system.name;
  const Node* library = edge.node ? &process.nodes[*edge.node] : nullptr;
  if (system.empty() || library == nullptr || user.system || !library->system ||
      library->library != nullptr || library->place.tree != &disk())
    return std::nullopt;
  Finding finding = unseenLibrary(verdict, user, edge, cat("this machine has it, but ", system, " may not"),
                                  cat("ship the library with this file", ifProvided(edge.name)));
  finding.details.push_back({"found", library->place.display()});
  finding.setting = "runs-on";
  return finding;
}

bool lacksInterpreter(const Layers& layers, const LoadResult& process, const Image& image) {
  // Systems keep their loaders in a few places. Any other path is the build machine's, or the package's own.
  const StringRef path = image.elf.interpreter;
  const bool isSystems = inTable("/lib* /usr/lib* /system/*", path);
  if (!isSystems && layers.selfContained && !layers.complete.overlay && layers.complete.root == nullptr)
    return image.kind == ImageKind::Executable && isAbsolute(path);
  return (process.judgesSystem || (!isSystems && layers.isShipped())) &&
         process.loader->lacksInterpreter(image);
}

void checkLibraries(const Verdict& verdict, Findings& findings) {
  for (const LoadResult& process : verdict.processes) {
    for (const Node& node : process.nodes) {
      if (!process.judges(node)) continue;
      if (lacksInterpreter(verdict.deployment.layers, process, *node.image)) {
        Finding finding = verdict.about(kInterpreterMissing, node, {node.image->elf.interpreter.str()});
        finding.library = node.image->elf.interpreter;
        finding.details = {{"needs", cat("the program interpreter ", finding.library)}};
        finding.fix =
            "link it with a toolchain for the target system, and remove any -Wl,--dynamic-linker flag";
        findings.push_back(std::move(finding));
      }
      for (const Edge& edge : node.edges) {
        if (std::optional<Finding> finding = checkEdge(verdict, process, node, edge))
          findings.emplace_back(std::move(*finding)).edge = &edge;
      }
    }
  }
}

}  // namespace

const Rule kLibraryNotFound = {.name = "library-not-found",
                               .severity =
                                   "error; warning for a delay-loaded DLL; warning if an installed file "
                                   "loads the system's copy of a library that was installed with it",
                               .meaning =
                                   "The linker or the loader will not find a library. The symbols from that "
                                   "library are then not reported one by one.",
                               .example =
                                   "A module needs `@rpath/libx.dylib` and has no run path, or its `$ORIGIN` "
                                   "run path points to the wrong directory after the install.",
                               .fix = "Ship the library, and give the file that needs it a run path to it.",
                               .check = checkLibraries};

}  // namespace linkproof
