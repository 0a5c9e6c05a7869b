#include "build/requested_archs.h"

#include "link/command_line.h"

namespace linkproof {
namespace {

Strings canonicalArches(const Strings& names) {
  Strings arches;
  for (const std::string& name : names) {
    for (const std::string& arch : expandArch(name)) addOnce(arches, arch);
  }
  return arches;
}

void readSystemName(const Build& build, RequestedArchs& requested) {
  const StringRef system = build.asked.system;
  if (inTable("Darwin iOS tvOS watchOS visionOS", system)) {
    requested.system.format = Format::MachO;
    const std::string sdk = fileName(build.asked.sysroot).lower();
    if (system == "Darwin" && (sdk.empty() || sdk.starts_with("macosx")))
      requested.system.platform = Platform::MacOs;
    if (!build.asked.arches.empty()) return;
    const Strings byFlags = archesInFlags({build.request.archFlags});
    requested.arches =
        byFlags.empty() ? archesOfCondaPlatform(build.request.condaPlatform, Format::MachO) : byFlags;
    if (!requested.arches.empty()) requested.onlyAskedBy = byFlags.empty() ? "target_platform" : "ARCHFLAGS";
  } else if (build.cross && inTable("Windows Linux Android FreeBSD", system)) {
    requested.system.format = system == "Windows" ? Format::Pe : Format::Elf;
    StringRef arch = canonicalArch(build.processor);
    for (const StringRef triple : build.compilers) {
      if (arch.empty()) arch = canonicalArch(fileName(triple).split('-').first);
    }
    requested.byProcessor = !arch.empty() && !areKin(arch, machineArch());
    if (requested.byProcessor) requested.arches = {arch.str()};
  }
}

}  // namespace

Strings archesOfCondaPlatform(StringRef platform, std::optional<Format> format) {
  const auto [system, cpu] = platform.split('-');
  // A recipe may build for yet another system, as that of a cross compiler's runtime does.
  if (!format || system != (format == Format::MachO ? "osx" : format == Format::Pe ? "win" : "linux"))
    return {};
  return expandArch(cpu == "64" ? "x86_64" : cpu == "32" ? "i386" : cpu);
}

bool areKin(StringRef arch, StringRef other) {
  const auto family = [](StringRef name) { return name == "i386" ? "x86" : name.take_front(3); };
  return family(arch) == family(other);
}

bool isOpen(const Strings& archNames) {
  return llvm::any_of(archNames, [](StringRef name) { return name.contains('$'); });
}

RequestedArchs requestedArchs(const Build& build, const Store& store) {
  RequestedArchs requested{.system = {.floor = Version::parse(build.asked.minOs).value_or(Version{})}};
  const Binary& probe = store.open(onDisk(build.probe)).binary;
  if (!probe.images.empty() && !probe.images.front().arch.empty()) {
    requested.system.format = probe.images.front().format;
    if (requested.system.format == Format::MachO) requested.system.platform = probe.images.front().platform();
  } else if (build.probe.empty()) {
    readSystemName(build, requested);
    if (!requested.arches.empty()) return requested;
  }
  requested.askedByName = !build.asked.arches.empty() && !isOpen(build.asked.arches);
  if (isOpen(build.asked.arches)) return requested;
  // A subproject overwrote the user's choice before anything could note it. The probe was built with it.
  const bool fromProbe = build.asked.arches.empty() || build.asked.arches == Strings{"overwritten"};
  requested.arches = fromProbe ? probe.arches() : canonicalArches(build.asked.arches);
  return requested;
}

}  // namespace linkproof
