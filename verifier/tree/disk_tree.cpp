// This machine's file system, where the kernel follows the symlinks.
#include <llvm/Support/FileSystem.h>

#include "tree/hazards.h"
#include "tree/journal.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

namespace fs = llvm::sys::fs;

EntryType entryType(fs::file_type type) {
  switch (type) {
    case fs::file_type::regular_file:
      return EntryType::File;
    case fs::file_type::directory_file:
      return EntryType::Directory;
    case fs::file_type::symlink_file:
      return EntryType::Symlink;
    default:
      return EntryType::Special;
  }
}

Error troubleWith(const std::string& path, std::error_code code) {
  stopIfExhausted(code, path);
  return llvm::errorCodeToError(code);
}

class DiskTree final : public Tree {
 public:
  Status status(const std::string& path) const override {
    noteInJournal(path);
    fs::file_status status;
    if (const std::error_code code = fs::status(path, status)) {
      stopIfExhausted(code, path);
      if (code == std::errc::permission_denied) return {.obstacle = Obstacle::Permission};
      if (code == std::errc::filename_too_long) return {.obstacle = Obstacle::Length};
      return {.obstacle = code == std::errc::too_many_symbolic_link_levels ? Obstacle::Loop : Obstacle::None};
    }
    return {entryType(status.type()), {status.getUniqueID().getDevice(), status.getUniqueID().getFile()}};
  }

  std::optional<std::string> realPath(const std::string& path) const override {
    noteInJournal(path);
    llvm::SmallString<256> real;
    const std::error_code code = fs::real_path(path, real);
    stopIfExhausted(code, path);
    return code ? std::nullopt : std::optional(fromNativePath(real));
  }

  Expected<std::vector<Entry>> list(const std::string& directory) const override {
    noteInJournal(cat(directory, "/"));
    std::vector<Entry> entries;
    std::error_code code;
    for (fs::directory_iterator entry(directory, code, /*follow_symlinks=*/false), end; !code && entry != end;
         entry.increment(code)) {
      entries.push_back({fromNativePath(entry->path()), entryType(entry->type())});
    }
    if (code) return troubleWith(directory, code);
    return entries;
  }

  Expected<std::string> head(const std::string& path) const override {
    Expected<fs::file_t> file = fs::openNativeFileForRead(path);
    if (!file) return troubleWith(path, llvm::errorToErrorCode(file.takeError()));
    std::string bytes(kHeadBytes, '\0');
    Expected<size_t> size = fs::readNativeFile(*file, {bytes.data(), bytes.size()});
    const std::error_code closed = fs::closeFile(*file);
    if (!size) return size.takeError();
    if (closed) return llvm::errorCodeToError(closed);
    bytes.resize(*size);
    return bytes;
  }

  Expected<std::unique_ptr<llvm::MemoryBuffer>> read(const std::string& path) const override {
    auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!buffer) return troubleWith(path, buffer.getError());
    if ((*buffer)->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
      noteMapping((*buffer)->getBuffer(), path);
    return std::move(*buffer);
  }

  std::string display(const std::string& path) const override {
    static const std::string here = joinPath(absolutePath("."), "");
    return !isRoot(here) && path.starts_with(here) ? path.substr(here.size()) : path;
  }
};

}  // namespace

const Tree& disk() {
  static const DiskTree tree;
  return tree;
}

}  // namespace linkproof
