#include "plan/goal.h"

namespace linkproof {
namespace {

Strings canonicalArches(const Strings& names) {
  Strings arches;
  for (const std::string& name : names) {
    for (const std::string& arch : expandArch(name)) addOnce(arches, arch);
  }
  return arches;
}

}  // namespace

bool isOpen(const Strings& archNames) {
  return llvm::any_of(archNames, [](StringRef name) { return name.contains('$'); });
}

Goal goalOf(const Build& build, const Store& store) {
  Goal goal{.system = {.floor = Version::parse(build.asked.minOs).value_or(Version{})}};
  const Binary& probe = store.open(onDisk(build.probe)).binary;
  if (!probe.images.empty() && !probe.images.front().arch.empty()) {
    goal.system.format = probe.images.front().format;
    if (goal.system.format == Format::MachO) goal.system.platform = probe.images.front().platform();
  }
  goal.askedByName = !build.asked.arches.empty() && !isOpen(build.asked.arches);
  if (isOpen(build.asked.arches)) return goal;
  // A subproject overwrote the user's choice before anything could note it. The probe was built with it.
  const bool fromProbe = build.asked.arches.empty() || build.asked.arches == Strings{"overwritten"};
  goal.arches = fromProbe ? probe.arches() : canonicalArches(build.asked.arches);
  return goal;
}

}  // namespace linkproof
