// Paths as text, with forward slashes on every host. Only absolutePath asks the system anything.
#pragma once

#include "base/text.h"

namespace linkproof {

inline StringRef fileName(StringRef path) {
  return path.substr(path.rfind('/') + 1);
}

/// The file name up to its first dot: `fast` for `pkg/fast.cpython-312-darwin.so`.
inline StringRef fileStem(StringRef path) {
  return fileName(path).split('.').first;
}

StringRef parentPath(StringRef path);
bool isAbsolute(StringRef path);
std::string joinPath(StringRef directory, StringRef name);

/// Whether `path` is `directory` or lies below it.
bool isWithin(StringRef path, StringRef directory);

/// `path` against the working directory. `..` stays, because it may follow a symlink.
std::string absolutePath(StringRef path);

/// `path` with `.` and `..` folded away.
std::string foldedPath(StringRef path);

}  // namespace linkproof
