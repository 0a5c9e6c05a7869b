// A module with a private copy of libpython calls an interpreter that was never started, and crashes.
#include "rules/phrases.h"
#include "rules/rules.h"
#include "verdict/verdict.h"

namespace linkproof {
namespace {

constexpr Fault kOwnPython = {kDuplicateDefinition, Severity::Error,
                              "contains its own copy of Python, and will crash when it is imported"};

}  // namespace

void checkSecondInterpreter(const Verdict& verdict, Findings& findings) {
  const HostKind& python = *hostKindNamed("python");
  for (const auto& [process, node] : verdict.ownImages) {
    const Image& image = *node->image;
    if (image.kind == ImageKind::Executable || runtimeOfEntryPoint(image, node->place.path) != &python)
      continue;
    // ELF sends the calls of an exported copy to the interpreter's own.
    if (image.format == Format::Elf && image.exports("PyErr_Occurred")) continue;
    const auto isPythons = [&](const Import& import) { return python.isMarkedBy(image.format, import.name); };
    // Stripping leaves no symbol of a hidden copy, but it leaves its messages.
    if (llvm::any_of(process->importsOf(*node), isPythons) || !image.bytes.contains("Fatal Python error: ") ||
        needsLibraryOf(python, image))
      continue;
    Finding finding = verdict.about(kOwnPython, *node);
    finding.aspect = "libpython";
    finding.details = {{"found", "a static libpython is linked into it"}};
    finding.fix = finding.group = kLinkAsModule;
    findings.push_back(std::move(finding));
  }
}

}  // namespace linkproof
