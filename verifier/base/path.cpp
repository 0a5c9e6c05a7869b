#include "base/path.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace linkproof {

StringRef parentPath(StringRef path) {
  const size_t slash = path.rfind('/');
  if (slash == StringRef::npos) return ".";
  return path.take_front(std::max<size_t>(slash, 1));
}

bool isAbsolute(StringRef path) {
  return path.starts_with("/") || (path.size() > 2 && llvm::isAlpha(path[0]) && path.substr(1, 2) == ":/");
}

std::string joinPath(StringRef directory, StringRef name) {
  return cat(directory.rtrim('/'), "/", name.ltrim('/'));
}

bool isWithin(StringRef path, StringRef directory) {
  return !directory.empty() && path.consume_front(directory.rtrim('/')) && (path.empty() || path[0] == '/');
}

std::string absolutePath(StringRef path) {
  llvm::SmallString<256> absolute(path);
  if (llvm::sys::fs::make_absolute(absolute)) return path.str();
  llvm::sys::path::remove_dots(absolute);
  return llvm::sys::path::convert_to_slash(absolute);
}

std::string foldedPath(StringRef path) {
  llvm::SmallString<256> folded(path);
  llvm::sys::path::remove_dots(folded, /*remove_dot_dot=*/true, llvm::sys::path::Style::posix);
  return folded.str().str();
}

}  // namespace linkproof
