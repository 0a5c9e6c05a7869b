#include "consumers/mirror.h"

#include <llvm/Support/FileSystem.h>

#include "build/facts.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

/// Changes the paths that start a quoted argument, or an item of a list in one.
std::string withStagedPaths(StringRef text, const Installation& installation) {
  std::string result;
  while (!text.empty()) {
    const StringRef piece = text.take_front(text.find_first_of("\";\n"));
    const bool startsItem = result.ends_with('"') || result.ends_with(';');
    const std::optional<std::string> staged =
        startsItem && !isRoot(piece) ? installation.staged(piece) : std::nullopt;
    for (const char letter : staged ? StringRef(*staged) : piece) {
      if (staged && StringRef("\\\"$").contains(letter)) result += '\\';
      result += letter;
    }
    result += text.substr(piece.size(), 1);
    text = text.substr(piece.size() + 1);
  }
  return result;
}

using Copies = std::map<std::string, std::string>;

Error mirrorDirectory(const std::string& from, const std::string& to, const Installation& installation,
                      const Copies& copies) {
  if (const std::error_code code = llvm::sys::fs::create_directories(to)) return llvm::errorCodeToError(code);
  for (const Entry& entry : entriesOf(onDisk(from))) {
    const std::string path = joinPath(to, fileName(entry.path));
    const bool leadsToPackage = llvm::any_of(installation.configFiles, [&](StringRef config) {
      return isWithin(config, entry.path) || isWithin(entry.path, parentPath(config));
    });
    const auto copy = copies.find(entry.path);
    if (Error error = copy != copies.end() ? writeStepFile(path, copy->second)
                      : entry.type == EntryType::Directory && leadsToPackage
                          ? mirrorDirectory(entry.path, path, installation, copies)
                          : llvm::errorCodeToError(llvm::sys::fs::create_link(entry.path, path)))
      return error;
  }
  return Error::success();
}

}  // namespace

std::string prefixToSearch(const Installation& installation, const Workspace& workspace) {
  Copies copies;
  bool differs = false;
  // On Windows, LLVM's links are hard ones.
  for (const std::string& config : kOnWindows ? Strings() : installation.configFiles) {
    for (const Entry& entry : walk(onDisk(parentPath(config))).files) {
      const std::optional<std::string> text =
          entry.path.ends_with(".cmake") ? readText(onDisk(entry.path)) : std::nullopt;
      if (text) differs = (copies[entry.path] = withStagedPaths(*text, installation)) != *text || differs;
    }
  }
  const std::string mirror = workspace.newPath("");
  const bool isMade =
      differs && !llvm::errorToBool(mirrorDirectory(installation.prefix, mirror, installation, copies));
  return isMade ? mirror : installation.prefix;
}

}  // namespace linkproof
