// One assembly file without a note makes its whole library ask for an executable stack.
#include "link/resolution.h"
#include "plan/opening.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kStackOfModule = {
    kExecutableStack, Severity::Error,
    "asks for an executable stack, so glibc 2.41 and later refuse to dlopen it"};
constexpr Fault kStackOfLibrary = {
    kExecutableStack, Severity::Warning,
    "asks for an executable stack, so glibc 2.41 and later refuse to dlopen it"};

Strings objectsToBlame(const Unit& unit, const Place& place) {
  Strings names;
  if (unit.build == nullptr) return names;
  for (const std::string& path : recordedLinkInputs(*unit.build, place.path)) {
    for (const Image& image : unit.store().open(onDisk(path)).binary.images) {
      if (image.kind == ImageKind::Object && image.elf.executableStack)
        names.push_back(objectName(onDisk(path), image));
    }
  }
  return names;
}

void checkStacks(const Unit& unit, Findings& findings) {
  for (const auto& [trial, node] : unit.ownImages()) {
    const Image& image = *node->image;
    if (!image.elf.executableStack || image.kind != ImageKind::Library || !image.runsOn(Platform::Glibc))
      continue;
    const bool inModule = llvm::any_of(unit.trials, [&](const Trial& other) {
      return other.nodeOfImage.contains(&image) && isOpenedAtRunTime(unit, other);
    });
    Finding finding =
        unit.about(inModule || unit.package != nullptr ? kStackOfModule : kStackOfLibrary, *node);
    const Strings objects = objectsToBlame(unit, unit.placeOf(*node));
    if (!objects.empty()) finding.details = {{"from", abridged(objects)}};
    finding.fix = "give each assembly file a .note.GNU-stack section, or link with -Wl,-z,noexecstack";
    if (objects.empty()) finding.group = "stack";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

const Rule kExecutableStack = {
    .name = "executable-stack",
    .severity = "error for a module or in a package; warning otherwise",
    .meaning = "A library asks for an executable stack, so glibc 2.41 and later refuse to `dlopen` it.",
    .example = "One assembly file has no `.note.GNU-stack` section.",
    .fix = "Add the section, or link with `-Wl,-z,noexecstack`.",
    .check = checkStacks};

}  // namespace linkproof
