// dyld came to refuse a run path or dylib that is named twice, by the SDK that a file was built with.
#include <llvm/ADT/StringMap.h>

#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kCommandRefused = {kDuplicateLoadCommand, Severity::Error, "will not load"};
constexpr Fault kCommandRepeated = {kDuplicateLoadCommand, Severity::Warning,
                                    "is refused by some versions of dyld"};

void checkLoadCommands(const Verdict& verdict, Findings& findings) {
  constexpr Version kFirstStrictSdk = {{26}};  // autumn 2025, on every Apple platform
  for (const auto& [process, node] : verdict.ownImages) {
    const Image& image = *node->image;
    if (image.format != Format::MachO) continue;
    llvm::StringMap<int> counts;
    const auto count = [&, &node = *node](StringRef command, StringRef path, StringRef fix) {
      if (++counts[cat(command, path)] != 2) return;
      const bool refused = image.macho.sdk >= kFirstStrictSdk;
      Finding finding = verdict.about(refused ? kCommandRefused : kCommandRepeated, node);
      finding.aspect = command;
      finding.library = path;
      finding.details = {{"twice", cat(command, " ", path)}};
      finding.fix = fix;
      finding.group = command;
      findings.push_back(std::move(finding));
    };
    for (const StringRef rpath : image.rpaths) {
      count("LC_RPATH", rpath, "pass that -rpath once, or remove one with install_name_tool -delete_rpath");
    }
    for (const Dependency& dependency : image.dependencies) {
      // lld both loads and re-exports a library. Only the strict SDKs mind, and nothing but the linker is at
      // fault.
      if (dependency.reexported && image.macho.sdk < kFirstStrictSdk) continue;
      count("LC_LOAD_DYLIB", dependency.name, "link that library once");
    }
  }
}

}  // namespace

const Rule kDuplicateLoadCommand = {
    .name = "duplicate-load-command",
    .severity = "error if built with SDK 26 or later; warning otherwise",
    .meaning =
        "An `LC_RPATH` or a dylib appears twice. macOS 15.4 refuses a repeated run path in older files too.",
    .example = "Both the toolchain's flags and the project's add the same `-rpath`.",
    .fix = "Pass it once.",
    .check = checkLoadCommands};

}  // namespace linkproof
