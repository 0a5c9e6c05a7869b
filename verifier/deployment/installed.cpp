// Finds what an external project has installed.
#include <set>

#include "deployment/scan.h"

namespace linkproof {
namespace {

/// A prefix may also hold the sources and the build directories.
bool isWorkspace(const Build& build, const std::string& path) {
  return fileName(path) == "CMakeFiles" || llvm::any_of(build.targets, [&](const BuildTarget& target) {
           const Strings& directories = target.directories;
           return directories.size() > 2 &&
                  (isWithin(directories[0], path) || isWithin(directories[2], path));
         });
}

std::optional<std::string> manifestOf(const BuildTarget& project) {
  for (const StringRef name : {"install_manifest.txt", "meson-logs/install-log.txt"}) {
    if (auto text = readText(onDisk(joinPath(project.directories.front(), name)))) return text;
  }
  return std::nullopt;
}

}  // namespace

Scan scanInstalled(const Build& build, const std::vector<const BuildTarget*>& projects, const Store& store) {
  Scan found;
  std::set<std::string> prefixes;
  for (const BuildTarget* project : projects) {
    const Strings& directories = project->directories;
    if (directories.size() < 3) continue;
    const std::optional<std::string> manifest = manifestOf(*project);
    for (const StringRef path : manifest ? lines(*manifest) : std::vector<StringRef>()) {
      const Place place = store.real(onDisk(path)).value_or(onDisk(path));
      if (place.type() != EntryType::File ||
          !looksLikeBinary(llvm::expectedToOptional(disk().head(place.path)).value_or("")))
        continue;
      const File& file = store.open(place);
      if (file.ok() || file.state == File::State::Corrupt) found.files.push_back({place, &file});
    }
    const std::string prefix =
        foldedPath(absolutePath(directories.size() > 3 ? directories[3] : directories[1]));
    if (isWithin(prefix, build.binaryDirectory)) {
      prefixes.insert(prefix);
    } else if (!manifest) {
      found.unreadable.emplace_back(onDisk(prefix),
                                    cat(project->name, " keeps no list of what it installs there"));
    }
  }
  for (const std::string& prefix : prefixes) {
    for (const Entry& entry : entriesOf(onDisk(prefix))) {
      if (entry.type != EntryType::Directory || isWorkspace(build, entry.path)) continue;
      const Scan below = scan(store.real(onDisk(entry.path)).value_or(onDisk(entry.path)), store);
      llvm::append_range(found.files, below.files);
      llvm::append_range(found.unreadable, below.unreadable);
    }
  }
  llvm::sort(found.files, [](const DeployedFile& left, const DeployedFile& right) {
    return left.place.path < right.place.path;
  });
  found.files.erase(
      llvm::unique(found.files, [](const DeployedFile& left,
                                   const DeployedFile& right) { return left.place == right.place; }),
      found.files.end());
  return found;
}

}  // namespace linkproof
