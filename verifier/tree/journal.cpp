#include "tree/journal.h"

#include <llvm/Support/FileSystem.h>
#include <sys/stat.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "base/text.h"

namespace linkproof {
namespace {

std::atomic<bool> isKept = false;
std::mutex journalMutex;
Journal journal;

}  // namespace

std::string stateOf(const std::string& path) {
#ifdef _WIN32
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status)) return "absent";
  if (is_directory(status) && !path.ends_with('/')) return "directory";
  return cat(status.getSize(), ",", status.getLastModificationTime().time_since_epoch().count(), ",",
             status.getUniqueID().getFile());
#else
  // Unlike the time of its contents, that of a file's last change cannot be set back by `cp -p` or `tar`.
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "absent";
  if (S_ISDIR(status.st_mode) && !path.ends_with('/')) return cat("directory,", status.st_ino);
#ifdef __APPLE__
  const timespec changed = status.st_ctimespec;
#else
  const timespec changed = status.st_ctim;
#endif
  return cat(status.st_size, ",", changed.tv_sec, ".", changed.tv_nsec, ",", status.st_ino);
#endif
}

void startJournal() {
  journal.clear();
  isKept = true;
}

void noteInJournal(const std::string& path) {
  if (!isKept) return;
  const std::lock_guard lock(journalMutex);
  if (const auto [entry, isNew] = journal.try_emplace(path); isNew) entry->second = stateOf(path);
}

Journal stopJournal() {
  isKept = false;
  return std::exchange(journal, {});
}

}  // namespace linkproof
