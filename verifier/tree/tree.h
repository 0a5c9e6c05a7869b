// Where files live. Loaders search a directory, a sysroot and a wheel through this one interface.
#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <optional>

#include "base/error.h"
#include "base/path.h"

namespace linkproof {

enum class EntryType : uint8_t { Absent, File, Directory, Symlink, Special };

/// The same for all paths that lead to one file.
using FileId = std::pair<uint64_t, uint64_t>;

/// Why a path leads to nothing, though its file may exist.
enum class Obstacle : uint8_t { None, Permission, Loop, Length };

/// The cause in words, or `otherwise`.
StringRef describe(Obstacle obstacle, StringRef otherwise);

struct Status {
  EntryType type = EntryType::Absent;
  FileId id{};
  Obstacle obstacle = Obstacle::None;
};

struct Entry {
  std::string path;
  EntryType type = EntryType::Absent;
};

/// How many leading bytes tell a binary from other files.
constexpr size_t kHeadBytes = 64;

/// Paths are absolute within the tree.
class Tree {
 public:
  virtual ~Tree() = default;

  /// Follows symlinks.
  virtual Status status(const std::string& path) const = 0;
  virtual std::optional<std::string> realPath(const std::string& path) const = 0;
  /// Does not follow symlinks among the entries.
  virtual Expected<std::vector<Entry>> list(const std::string& directory) const = 0;
  /// `path` must be a regular file: a FIFO would block.
  virtual Expected<std::string> head(const std::string& path) const = 0;
  virtual Expected<std::unique_ptr<llvm::MemoryBuffer>> read(const std::string& path) const = 0;
  /// The name that reports use.
  virtual std::string display(const std::string& path) const = 0;
};

struct Place {
  const Tree* tree = nullptr;
  std::string path;

  Place operator/(StringRef name) const { return {tree, joinPath(path, name)}; }
  Place parent() const { return {tree, parentPath(path).str()}; }
  EntryType type() const { return tree->status(path).type; }
  std::string display() const { return tree->display(path); }
  bool isWithin(const Place& directory) const {
    return tree == directory.tree && linkproof::isWithin(path, directory.path);
  }
  auto operator<=>(const Place&) const = default;
};

/// This machine's file system.
const Tree& disk();

inline Place onDisk(StringRef path) {
  return {&disk(), absolutePath(path)};
}

/// A library has one name, whichever link beside it was followed: libv.so.1.0, for libv.so.1.
Place ownNameOf(const Place& place);

/// A directory seen as `/`: absolute symlinks and `..` stay inside it.
std::unique_ptr<Tree> rootedTree(std::string root);

/// A small file, or nothing if it is absent, unreadable or past the limit on text.
std::optional<std::string> readBytes(const Place& place);
/// The same, as UTF-8.
std::optional<std::string> readText(const Place& place);

/// The entries of a directory in order of name, or none if it cannot be read.
std::vector<Entry> entriesOf(const Place& directory);

struct Walk {
  std::vector<Entry> files;                                     ///< regular files and symlinks
  std::vector<std::pair<std::string, std::string>> unreadable;  ///< directory and cause
};

/// Everything below a directory, in order of path. Symlinks to directories are not entered.
Walk walk(const Place& directory);

/// What one path component is, and where it points if it is a symlink.
using Inspect = llvm::function_ref<EntryType(const std::string& path, std::string& target)>;

/// Resolves `path` one component at a time, for trees that the kernel cannot resolve.
std::optional<std::string> followLinks(StringRef path, Inspect inspect);

}  // namespace linkproof
