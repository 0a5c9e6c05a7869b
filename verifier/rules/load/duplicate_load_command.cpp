// dyld came to refuse a run path or dylib that is named twice, by the SDK that a file was built with.
#include "loader/refusal.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kCommandRefused = {kDuplicateLoadCommand, Severity::Error, "is refused by {}"};
constexpr Fault kCommandRepeated = {
    kDuplicateLoadCommand, Severity::Warning,
    "loads today, but may stop loading when it is built with SDK {} or later"};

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
          refusers ? verdict.about(kCommandRefused, *node, {refusers->describe(image)})
                   : verdict.about(kCommandRepeated, *node, {firstCheckedSdk(image, command.check).str()});
      finding.aspect = runPath ? "LC_RPATH" : "LC_LOAD_DYLIB";
      finding.library = command.path;
      finding.details = {{"twice", cat(finding.aspect, " ", command.path)}};
      if (refusers)
        finding.details.push_back({"found", statesNoSdk(image)
                                                ? kNoSdk.str()
                                                : cat("it is built with SDK ", image.macho.sdk.str())});
      finding.fix = runPath ? "pass that -rpath once, or remove one with install_name_tool -delete_rpath"
                    : byLld ? "link it with Apple's ld, because lld names a re-exported library twice"
                            : "link that library once";
      finding.group = cat(finding.headline, finding.fix);
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kDuplicateLoadCommand = {
    .name = "duplicate-load-command",
    .severity = "error if a release of dyld refuses it; warning if its SDK is too old for that",
    .meaning =
        "An `LC_RPATH` or a dylib appears twice. macOS 15.4 to 15.7 refuse a library with a repeated dylib "
        "from "
        "SDK 15.0, and with a repeated run path from SDK 15.4. Later releases refuse any file with either "
        "from SDK 26. A file whose SDK is 0.0, as GCC can write it, counts as one of the newest.",
    .example = "Both the toolchain's flags and the project's add the same `-rpath`.",
    .fix = "Pass it once.",
    .check = checkLoadCommands};

}  // namespace linkproof
