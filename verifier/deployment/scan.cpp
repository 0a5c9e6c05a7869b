#include "deployment/scan.h"

#include <llvm/ADT/STLExtras.h>

#include "base/parallel.h"

namespace linkproof {
namespace {

/// Whatever lies in CMakeFiles, and in no target's directory of objects, is CMake's test of a compiler.
bool isProbe(StringRef path) {
  return path.contains("/CMakeFiles/") &&
         !path.split("/CMakeFiles/").second.split('/').first.ends_with(".dir");
}

}  // namespace

void Scan::addTo(Deployment& deployment, const Host& host) && {
  for (DeployedFile& entry : files) deployment.files.emplace_back(std::move(entry)).host = host;
  llvm::append_range(deployment.unreadable, unreadable);
  deployment.together = true;
}

Scan scan(const Place& directory, const Store& store,
          llvm::function_ref<bool(const std::string&)> isExcluded) {
  const auto isLeftOut = [&](const std::string& path) {
    return isProbe(StringRef(path).substr(StringRef(directory.path).rtrim('/').size())) ||
           (isExcluded && isExcluded(path));
  };
  Walk found = walk(directory);
  llvm::erase_if(found.files, [&](const Entry& entry) { return isLeftOut(entry.path); });
  std::vector<const File*> files(found.files.size());
  Strings problems(found.files.size());
  forEachIndex(files.size(), 64, [&](size_t index) {
    const Entry& entry = found.files[index];
    if (entry.type == EntryType::Symlink) {
      const std::optional<Place>& target = store.real({directory.tree, entry.path});
      if (!target || target->isWithin(directory) || target->type() != EntryType::File) return;
    }
    Expected<std::string> head = directory.tree->head(entry.path);
    if (!head) {
      problems[index] = llvm::toString(head.takeError());
    } else if (looksLikeBinary(*head)) {
      files[index] = &store.open({directory.tree, entry.path});
    }
  });
  Scan result;
  for (const auto& [entry, file, problem] : llvm::zip(found.files, files, problems)) {
    if (file != nullptr && (file->ok() || file->state == File::State::Corrupt)) {
      result.files.push_back({{directory.tree, entry.path}, file});
    } else if (!problem.empty() || (file != nullptr && file->state == File::State::Inaccessible)) {
      result.unreadable.emplace_back(Place{directory.tree, entry.path},
                                     file != nullptr ? file->problem : problem);
    } else {
      result.others.push_back(std::move(entry.path));
    }
  }
  for (const auto& [path, problem] : found.unreadable) {
    if (!isLeftOut(path)) result.unreadable.emplace_back(Place{directory.tree, path}, problem);
  }
  return result;
}

bool isPackageFile(const Place& place) {
  if (place.type() != EntryType::File) return false;
  const std::string head = llvm::expectedToOptional(place.tree->head(place.path)).value_or("");
  return !looksLikeBinary(head) &&
         (looksLikePackage(place.path, head) || (!head.empty() && isNamedAsArchive(place.path)));
}

std::vector<Place> directoriesOf(const std::vector<DeployedFile>& files) {
  std::vector<Place> directories;
  std::set<Place> seen;
  for (const DeployedFile& entry : files) {
    if (seen.insert(entry.place.parent()).second) directories.push_back(entry.place.parent());
  }
  return directories;
}

std::vector<Place> dllDirectoriesOf(const Place& top, const std::vector<DeployedFile>& files, bool prefix) {
  std::vector<Place> directories;
  const auto isForWindows = [](const DeployedFile& entry) {
    const std::vector<Image>& images = entry.file->binary.images;
    return !images.empty() && images.front().format == Format::Pe;
  };
  if (llvm::none_of(files, isForWindows)) return directories;
  for (Place above = top; !isRoot(above.path) && directories.empty(); above = above.parent()) {
    if (prefix || (above / "conda-meta").type() == EntryType::Directory)
      directories = {above, above / "Library/bin", above / "Library/mingw-w64/bin"};
  }
  llvm::copy_if(directoriesOf(files), std::back_inserter(directories),
                [](const Place& directory) { return directory.path.ends_with(".libs"); });
  return directories;
}

void findStagedRoot(const Place& top, Deployment& deployment) {
  std::optional<Place>& overlay = deployment.layers.complete.overlay;
  const std::vector<Entry> entries = entriesOf(top);
  const Place root = entries.size() == 1 && fileName(entries.front().path) != "usr"
                         ? Place{top.tree, entries.front().path}
                         : top;
  const auto has = [&](StringRef path) { return (root / path).type() == EntryType::Directory; };
  if (!overlay && !isRoot(root.path) && (has("usr/lib") || has("usr/lib64"))) overlay = root;
}

}  // namespace linkproof
