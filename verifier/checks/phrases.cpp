#include "checks/phrases.h"

namespace linkproof {

std::string archList(const Strings& arches) {
  return arches.empty() ? "no architecture" : llvm::join(arches, ", ");
}

std::string describe(const BuildTarget& target) {
  return cat(target.type == "EXTERNAL"   ? "external project "
             : target.type == "IMPORTED" ? "imported target "
                                         : "target ",
             target.name);
}

std::string describe(const Place& place, const BuildTarget* owner) {
  return owner == nullptr ? place.display() : cat(place.display(), " (", describe(*owner), ")");
}

std::string rebuildAdvice(const BuildTarget* owner, StringRef wanted, std::optional<bool> cmakeChild) {
  if (owner == nullptr || owner->type == "IMPORTED") return cat("use a build of it for ", wanted);
  if (owner->type != "EXTERNAL") {
    return cat("build target ", owner->name, " for ", wanted,
               ": remove the setting or compiler flag that overrides the project's in ",
               onDisk(joinPath(owner->directory, "CMakeLists.txt")).display());
  }
  const bool usesCMake = cmakeChild.value_or(
      !owner->directories.empty() &&
      onDisk(joinPath(owner->directories.front(), "CMakeCache.txt")).type() == EntryType::File);
  return cat("call linkproof_forward_toolchain(toolchain_args ", usesCMake ? "CMAKE" : "AUTOTOOLS",
             "), and add ${toolchain_args} to ", usesCMake ? "CMAKE_ARGS" : "CONFIGURE_COMMAND",
             " in ExternalProject_Add(", owner->name, "); then build it afresh");
}

std::string removalAdvice(const SourceLine& line, StringRef variable) {
  return cat("remove the line at ", line.display(), ", or put it inside if(NOT ", variable, ")");
}

Finding unreadableFile(const Place& place, StringRef problem) {
  Finding finding(Fault::Corrupt, place.display(), "");
  finding.details = {{"cause", problem.str()}};
  finding.fix = "build, copy or download it again";
  return finding;
}

}  // namespace linkproof
