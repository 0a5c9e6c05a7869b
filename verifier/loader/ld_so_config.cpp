#include "loader/ld_so_config.h"

#include <set>

#include "base/bytes.h"

namespace linkproof {
namespace {

void readConfFile(const Place& file, size_t depth, std::set<std::string>& seen, Strings& directories) {
  if (depth > limits::kIncludeDepth || seen.size() > limits::kIncludedFiles || !seen.insert(file.path).second)
    return;
  const std::string text = readText(file).value_or("");
  for (StringRef line : lines(text)) {
    line = line.split('#').first.trim();
    if (line.starts_with("/")) addOnce(directories, line.str());
    if (!line.consume_front("include")) continue;
    llvm::SmallVector<StringRef> patterns;
    llvm::SplitString(line, patterns);
    for (const StringRef pattern : patterns) {
      const std::string path =
          foldedPath(isAbsolute(pattern) ? pattern.str() : joinPath(parentPath(file.path), pattern));
      for (const Entry& entry : entriesOf({file.tree, parentPath(path).str()})) {
        if (inTable(fileName(path), fileName(entry.path)))
          readConfFile({file.tree, entry.path}, depth + 1, seen, directories);
      }
    }
  }
}

}  // namespace

std::optional<std::vector<std::pair<StringRef, StringRef>>> parseLdSoCache(StringRef bytes) {
  constexpr size_t kHeaderBytes = 48;
  constexpr size_t kEntryBytes = 24;
  // Before glibc 2.32 a table in an older format comes first.
  const size_t start = bytes.find("glibc-ld.so.cache1.1");
  if (start == StringRef::npos) return std::nullopt;
  bytes = bytes.substr(start);
  // The cache is in the target's byte order. Only the right one gives a count that fits.
  for (const llvm::endianness order : {llvm::endianness::little, llvm::endianness::big}) {
    const uint64_t count = Cursor(bytes, 20, order).read<uint32_t>();
    if (!holds(bytes, kHeaderBytes, count * kEntryBytes)) continue;
    std::vector<std::pair<StringRef, StringRef>> entries;
    entries.reserve(count);
    for (uint64_t index = 0; index < count; ++index) {
      Cursor entry(bytes, kHeaderBytes + index * kEntryBytes + 4, order);
      const auto name = stringAt(bytes.substr(entry.read<uint32_t>(), limits::kPathBytes), 0);
      const auto path = stringAt(bytes.substr(entry.read<uint32_t>(), limits::kPathBytes), 0);
      entry.skip(4);
      if (name && path && entry.read<uint64_t>() == 0) entries.emplace_back(*name, *path);
    }
    return entries;
  }
  return std::nullopt;
}

Strings readLdSoConf(const Tree& root) {
  Strings directories;
  std::set<std::string> seen;
  readConfFile({&root, "/etc/ld.so.conf"}, 0, seen, directories);
  return directories;
}

}  // namespace linkproof
