#include "plan/installed.h"

#include <set>

#include "plan/scan.h"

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

void addInstalledFiles(const Build& build, const std::vector<const BuildTarget*>& projects, Brief& unit) {
  const Store& store = unit.store();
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
      if (file.ok() || file.state == File::State::Corrupt) unit.files.push_back({place, &file});
    }
    const std::string prefix =
        foldedPath(absolutePath(directories.size() > 3 ? directories[3] : directories[1]));
    if (isWithin(prefix, build.binaryDirectory)) {
      prefixes.insert(prefix);
    } else if (!manifest) {
      unit.unreadable.emplace_back(onDisk(prefix),
                                   cat(project->name, " keeps no list of what it installs there"));
    }
  }
  for (const std::string& prefix : prefixes) {
    for (const Entry& entry : entriesOf(onDisk(prefix))) {
      if (entry.type == EntryType::Directory && !isWorkspace(build, entry.path))
        addFilesBelow(store.real(onDisk(entry.path)).value_or(onDisk(entry.path)), store, unit);
    }
  }
  llvm::sort(unit.files,
             [](const UnitFile& left, const UnitFile& right) { return left.place.path < right.place.path; });
  unit.files.erase(llvm::unique(unit.files, [](const UnitFile& left,
                                               const UnitFile& right) { return left.place == right.place; }),
                   unit.files.end());
}

}  // namespace linkproof
