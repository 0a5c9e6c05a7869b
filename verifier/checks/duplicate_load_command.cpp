// dyld came to refuse a run path or dylib that is named twice, by the SDK that a file was built with.
#include <llvm/ADT/StringMap.h>

#include "checks/checks.h"

namespace linkproof {

void checkLoadCommands(const Unit& unit, Findings& findings) {
  constexpr Version kFirstStrictSdk = {{26}};  // autumn 2025, on every Apple platform
  for (const auto& [trial, node] : unit.ownImages()) {
    const Image& image = *node->image;
    if (image.format != Format::MachO) continue;
    llvm::StringMap<int> counts;
    const auto count = [&, &node = *node](StringRef command, StringRef path, StringRef fix) {
      if (++counts[cat(command, path)] != 2) return;
      const bool refused = image.macho.sdk >= kFirstStrictSdk;
      Finding finding = unit.about(refused ? Fault::CommandRefused : Fault::CommandRepeated, node);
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

}  // namespace linkproof
