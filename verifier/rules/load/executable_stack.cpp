// One assembly file without a note makes its whole library ask for an executable stack.
#include "link/resolution.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kStackOfModule = {
    kExecutableStack, Severity::Error,
    "asks for an executable stack, so glibc 2.41 and later refuse to dlopen it"};
constexpr Fault kStackOfLibrary = {
    kExecutableStack, Severity::Warning,
    "asks for an executable stack: a program can link it, but glibc 2.41 and later refuse to dlopen it"};

Strings objectsToBlame(const Verdict& verdict, const Place& place) {
  Strings names;
  for (const std::string& path : verdict.deployment.linkInputsOf(place)) {
    for (const Image& image : verdict.store().open(onDisk(path)).binary.images) {
      if (image.kind == ImageKind::Object && image.elf.executableStack)
        names.push_back(objectName(onDisk(path), image));
    }
  }
  return names;
}

void checkStacks(const Verdict& verdict, Findings& findings) {
  for (const auto& [process, node] : verdict.ownImages) {
    const Image& image = *node->image;
    if (!image.elf.executableStack || image.kind != ImageKind::Library || !image.runsOn(Platform::Glibc))
      continue;
    const bool inModule = llvm::any_of(verdict.processes, [&](const LoadResult& other) {
      return other.nodeOfImage.contains(&image) && other.isOpened();
    });
    Finding finding = verdict.about(
        inModule || verdict.deployment.layers.isShipped() ? kStackOfModule : kStackOfLibrary, *node);
    const Strings objects = objectsToBlame(verdict, verdict.deployment.placeOf(*node));
    if (!objects.empty()) finding.details = {{"from", abridged(objects)}};
    finding.details.push_back({"cause", "usually an assembly file that has no .note.GNU-stack section"});
    finding.fix = "link it with -Wl,-z,noexecstack";
    if (objects.empty()) finding.group = "stack";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

const Rule kExecutableStack = {
    .name = "executable-stack",
    .severity = "error for a plugin or in a package; warning otherwise",
    .meaning = "A library asks for an executable stack, so glibc 2.41 and later refuse to `dlopen` it.",
    .example = "One assembly file has no `.note.GNU-stack` section.",
    .fix = "Link with `-Wl,-z,noexecstack`, or add that section to the assembly file.",
    .check = checkStacks};

}  // namespace linkproof
