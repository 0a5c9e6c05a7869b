#include "tree/tree.h"

#include "base/limits.h"
#include "base/parallel.h"

namespace linkproof {
namespace {

void sortByPath(std::vector<Entry>& entries) {
  llvm::sort(entries, [](const Entry& left, const Entry& right) { return left.path < right.path; });
}

}  // namespace

StringRef describe(Obstacle obstacle, StringRef otherwise) {
  switch (obstacle) {
    case Obstacle::Permission:
      return "no permission to enter one of its parent directories";
    case Obstacle::Loop:
      return "no such file: its symlinks form a loop";
    case Obstacle::Length:
      return "its name is too long for the file system";
    default:
      return otherwise;
  }
}

std::optional<std::string> readBytes(const Place& place) {
  if (place.type() != EntryType::File) return std::nullopt;
  const auto buffer = llvm::expectedToOptional(place.tree->read(place.path));
  if (!buffer || (*buffer)->getBufferSize() > limits::kTextBytes) return std::nullopt;
  return (*buffer)->getBuffer().str();
}

std::optional<std::string> readText(const Place& place) {
  const std::optional<std::string> bytes = readBytes(place);
  return bytes ? std::optional(decodeText(*bytes)) : std::nullopt;
}

std::vector<Entry> entriesOf(const Place& directory) {
  auto entries =
      llvm::expectedToOptional(directory.tree->list(directory.path)).value_or(std::vector<Entry>());
  sortByPath(entries);
  return entries;
}

Walk walk(const Place& directory) {
  Walk found;
  for (Strings level = {directory.path}; !level.empty();) {
    std::vector<std::vector<Entry>> listings(level.size());
    Strings problems(level.size());
    forEachIndex(level.size(), 32, [&](size_t index) {
      if (Error error = directory.tree->list(level[index]).moveInto(listings[index])) {
        problems[index] = llvm::toString(std::move(error));
      }
    });
    Strings below;
    for (size_t index = 0; index < level.size(); ++index) {
      if (!problems[index].empty()) found.unreadable.emplace_back(level[index], problems[index]);
      for (Entry& entry : listings[index]) {
        if (entry.type == EntryType::Directory) {
          below.push_back(std::move(entry.path));
        } else if (entry.type == EntryType::File || entry.type == EntryType::Symlink) {
          found.files.push_back(std::move(entry));
        }
      }
    }
    level = std::move(below);
  }
  sortByPath(found.files);
  llvm::sort(found.unreadable);
  return found;
}

std::optional<std::string> followLinks(StringRef path, Inspect inspect) {
  std::string resolved;
  std::string rest = path.str();
  for (size_t hops = 0; !rest.empty();) {
    const auto [first, others] = StringRef(rest).split('/');
    const std::string component = first.str();
    rest = others.str();
    if (component.empty() || component == ".") continue;
    if (component == "..") {
      resolved.resize(resolved.empty() ? 0 : resolved.rfind('/'));
      continue;
    }
    std::string target;
    std::string next = cat(resolved, "/", component);
    const EntryType type = inspect(next, target);
    if (type == EntryType::Absent) return std::nullopt;
    if (type != EntryType::Symlink) {
      resolved = std::move(next);
      continue;
    }
    if (++hops > limits::kSymlinkHops) return std::nullopt;
    if (StringRef(target).starts_with("/")) resolved.clear();
    rest = cat(target, "/", rest);
  }
  return resolved.empty() ? "/" : resolved;
}

Place ownNameOf(const Place& place) {
  const std::optional<std::string> real = place.tree->realPath(place.path);
  const bool isBeside = real && parentPath(*real) == place.tree->realPath(place.parent().path);
  return isBeside ? place.parent() / fileName(*real) : place;
}

}  // namespace linkproof
