// dyld came to refuse a run path or dylib that is named twice, by the SDK that a file was built with.
#include "loader/refusal.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kCommandRefused = {kDuplicateLoadCommand, Severity::Error,
                                   "lists the {} \"{}\" twice, so it is refused by {}"};
constexpr Fault kCommandRepeated = {
    kDuplicateLoadCommand, Severity::Warning,
    "lists the {} \"{}\" twice: it loads today, but may stop loading when it is built with SDK {} or later"};

void checkLoadCommands(const Verdict& verdict, Findings& findings) {
  for (const auto& [process, node] : verdict.ownImages) {
    const Image& image = *node->image;
    if (!image.macho.layout) continue;
    for (const RepeatedCommand& command : repeatedCommands(image)) {
      const bool runPath = command.check == DyldCheck::RepeatedRunPath;
      const std::optional<Refusers> refusers = command.refusers(image);
      // lld both loads and re-exports a library, so nothing in the project is at fault.
      const bool byLld = !runPath && llvm::any_of(image.dependencies, [&](const Dependency& dependency) {
        return dependency.reexported && dependency.name == command.path;
      });
      if (!refusers && (byLld || !command.compared)) continue;
      Finding finding =
          verdict.about(refusers ? kCommandRefused : kCommandRepeated, *node,
                        {runPath ? "run path" : "library", command.path.str(),
                         refusers ? refusers->describe(image) : firstCheckedSdk(image, command.check).str()});
      finding.aspect = runPath ? "LC_RPATH" : "LC_LOAD_DYLIB";
      finding.library = command.path;
      finding.details = {{"found", cat("two ", finding.aspect, " commands with that path")}};
      if (refusers)
        finding.details.push_back(
            {"", statesNoSdk(image) ? kNoSdk.str() : cat("it is built with SDK ", image.macho.sdk.str())});
      finding.fix = runPath ? "pass that -rpath to the linker only once"
                    : byLld ? "link it with Apple's ld, because lld names a re-exported library twice"
                            : "link that library only once";
      finding.group = cat(refusers ? refusers->describe(image) : "", finding.fix);
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kDuplicateLoadCommand = {
    .name = "duplicate-load-command",
    .severity = "error if a release of macOS refuses the file; warning if the file's SDK is too old for that",
    .meaning =
        "A Mach-O file lists the same run path (`LC_RPATH`) or library twice. macOS 15.4 to 15.7 refuse a "
        "library that repeats a library if it is built with SDK 15.0 or later, and one that repeats a run "
        "path if it is built with SDK 15.4 or later. Later releases refuse any file that repeats either, if "
        "it is built with SDK 26 or later. GCC can write the SDK version 0.0, which counts as the newest.",
    .example = "Both the toolchain's flags and the project's add the same `-rpath`.",
    .fix = "Pass the run path or the library to the linker only once.",
    .check = checkLoadCommands};

}  // namespace linkproof
