#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kCorrupt = {kFileUnreadable, Severity::Error, "is damaged, and cannot be read"};

/// For an external project, by the build system that left its marks there.
std::string forwardingAdvice(const BuildTarget& project, StringRef wanted, bool cmakeChild) {
  const auto holds = [&](StringRef name) {
    return llvm::any_of(project.directories, [&](const std::string& directory) {
      return onDisk(joinPath(directory, name)).type() != EntryType::Absent;
    });
  };
  const bool usesCMake =
      cmakeChild ||
      (!project.directories.empty() &&
       onDisk(joinPath(project.directories.front(), "CMakeCache.txt")).type() == EntryType::File);
  if (!usesCMake && holds("meson-private"))
    return cat("give meson setup a --cross-file for ", wanted, " in CONFIGURE_COMMAND");
  if (!usesCMake && !holds("config.status") && holds("Cargo.toml"))
    return cat("give cargo the --target for ", wanted,
               " (its output then moves to a directory of that name) in BUILD_COMMAND");
  return cat("call linkproof_forward_toolchain(toolchain_args ", usesCMake ? "CMAKE" : "AUTOTOOLS",
             "), and add ${toolchain_args} to ", usesCMake ? "CMAKE_ARGS" : "CONFIGURE_COMMAND");
}

std::string cleaningAdvice(const BuildTarget& project) {
  const Strings& directories = project.directories;
  const bool holdsSources = directories.size() < 3 || isWithin(directories[2], directories[0]) ||
                            isWithin(project.directory, directories[0]);
  if (holdsSources) return "run its clean command, so that it is built again";
  return cat("delete the contents of ", directories.front(), ", so that it is built again");
}

}  // namespace

std::string archList(const Strings& arches) {
  return arches.empty() ? "no architecture" : llvm::join(arches, ", ");
}

std::string describe(const BuildTarget& target) {
  return cat(target.type == TargetType::External   ? "external project "
             : target.type == TargetType::Imported ? "imported target "
             : target.type == TargetType::Custom   ? "custom target "
                                                   : "target ",
             target.name);
}

std::string describe(const Place& place, const BuildTarget* owner) {
  return owner == nullptr ? place.display() : cat(place.display(), " (", describe(*owner), ")");
}

std::string rebuildAdvice(const BuildTarget* owner, StringRef wanted, StringRef file, bool cmakeChild) {
  if (owner == nullptr || owner->type == TargetType::Imported)
    return cat("replace ", file, " with a build of it for ", wanted);
  if (owner->type == TargetType::Custom) {
    return cat("make the command of custom target ", owner->name, ", at ", definitionOf(*owner).display(),
               ", build for ", wanted,
               ": CMake does not pass its toolchain to a custom command (for Cargo, add --target)");
  }
  if (owner->type != TargetType::External) {
    return cat("build target ", owner->name, " for ", wanted,
               ": remove the setting or compiler flag that gives it something else, in ",
               onDisk(joinPath(owner->directory, "CMakeLists.txt")).display());
  }
  return cat(forwardingAdvice(*owner, wanted, cmakeChild), " in ExternalProject_Add(", owner->name,
             "); then ", cleaningAdvice(*owner));
}

std::string hostToolAdvice(const Build& build, StringRef target, StringRef otherwise) {
  return cat("if it is a tool that runs on the build machine, ",
             build.verifiesAll ? cat("add ", target, " to the cache variable LINKPROOF_HOST_TOOLS")
                               : cat("add HOST_TOOLS ", target, " to verify_arch_propagation()"),
             "; otherwise ", otherwise);
}

std::string ifProvided(StringRef library) {
  return cat("; if your users already have it, say so with --provided ", fileName(library));
}

std::string tooNewCulprit(StringRef file) {
  return cat("minimum version of ", file);
}

std::string runPathBetween(Format format, StringRef user, StringRef library) {
  const std::string to = foldedPath(parentPath(library));
  const std::optional<std::string> path = pathBetween(foldedPath(parentPath(user)), to);
  return path ? cat(format == Format::MachO ? "@loader_path" : "$ORIGIN", *path) : to;
}

std::string runPathAdvice(StringRef runPath) {
  return cat("add the run path ", runPath,
             " to this file (INSTALL_RPATH in CMake, or -Wl,-rpath when linking)");
}

std::string removalAdvice(const SourceLine& line, StringRef variable) {
  return cat("remove the line at ", line.display(), ", or put it inside if(NOT ", variable, ")");
}

Finding unreadableFile(const Place& place, StringRef problem) {
  Finding finding(kCorrupt, place.display(), "");
  finding.details = {{"cause", problem.str()}};
  finding.fix = "build, copy or download it again";
  return finding;
}

}  // namespace linkproof
