#include "target/machine.h"

#include <llvm/Support/Process.h>

#include "target/system_libraries.h"

namespace linkproof {

bool machineRuns(const Target& target, const Store& store) {
  if (target.format != Format::Elf || !isLinux(target.platform)) return false;
  if (target.platform == Platform::Musl)
    return onDisk(muslFile("/lib/", target.arch, ".so.1")).type() == EntryType::File;
  // The shell may be static, as BusyBox is, and then does not say.
  for (const char* witness : {"/bin/sh", "/usr/bin/env", "/usr/bin/getconf"}) {
    const std::vector<Image>& images = store.open({&disk(), witness}).binary.images;
    if (!images.empty() && images.front().platform() != Platform::Unknown)
      return images.front().platform() == Platform::Glibc && images.front().arch == target.arch;
  }
  return false;
}

std::optional<Place> machineDllDirectory(StringRef arch) {
  const std::optional<std::string> windows =
      kOnWindows ? llvm::sys::Process::GetEnv("SystemRoot") : std::nullopt;
  if (!windows || (arch != machineArch() && arch != "i386")) return std::nullopt;
  return onDisk(*windows) / (arch == machineArch() ? "System32" : "SysWOW64");
}

}  // namespace linkproof
