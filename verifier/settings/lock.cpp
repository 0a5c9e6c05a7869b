#include "settings/lock.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

#include "tree/tree.h"

namespace linkproof {

namespace fs = llvm::sys::fs;

// The settings are replaced whole, so the lock is on a file of its own. That is removed afterwards, so a run
// that has waited for it may hold a file that is gone, and then starts again.
SettingsLock::SettingsLock(const std::string& settingsPath)
    : path_(cat(disk().realPath(settingsPath).value_or(settingsPath), ".lock")) {
  while (!fs::openFileForReadWrite(path_, descriptor_, fs::CD_OpenAlways, fs::OF_None)) {
    fs::file_status held;
    fs::file_status named;
    if (fs::lockFile(descriptor_) || fs::status(descriptor_, held)) return;
    if (!fs::status(path_, named) && fs::equivalent(held, named)) return;
    std::ignore = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor_);
  }
  descriptor_ = -1;
}

SettingsLock::~SettingsLock() {
  if (descriptor_ < 0) return;
  std::ignore = fs::remove(path_);
  std::ignore = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor_);
}

}  // namespace linkproof
