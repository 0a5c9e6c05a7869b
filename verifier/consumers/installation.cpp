#include "consumers/installation.h"

#include <map>

#include "tree/tree.h"

namespace linkproof {
namespace {

bool isPresent(const std::string& path) {
  return onDisk(path).type() != EntryType::Absent;
}

bool isNamedAfterPackage(StringRef directory, StringRef config) {
  return fileName(directory).starts_with_insensitive(packageOfConfig(config));
}

/// Whether a file lies where packages are kept. Templates and helper modules have such names too.
bool liesAsConfig(StringRef path, StringRef top) {
  const StringRef directory = parentPath(path);
  const auto isCMake = [](StringRef other) { return fileName(other).equals_insensitive("cmake"); };
  if (isNamedAfterPackage(directory, path)) return true;
  if (!isCMake(directory) && !isCMake(parentPath(directory)) && directory != top) return false;
  return llvm::none_of(entriesOf(onDisk(directory)), [&](const Entry& other) {
    return !packageOfConfig(other.path).empty() && isNamedAfterPackage(directory, other.path);
  });
}

/// `<prefix>/lib/<triple>/cmake/<name>` is the deepest of the usual layouts.
std::string prefixOf(StringRef file) {
  StringRef directory = parentPath(file);
  for (int depth = 0; depth < 4 && !isRoot(directory); ++depth, directory = parentPath(directory)) {
    if (inTable("lib lib32 lib64 libx32 libdata share", fileName(directory)))
      return parentPath(directory).str();
  }
  directory = parentPath(file);
  if (fileName(parentPath(directory)).equals_insensitive("cmake")) directory = parentPath(directory);
  return (inTable("cmake pkgconfig", fileName(directory).lower()) ? parentPath(directory) : directory).str();
}

}  // namespace

std::optional<std::string> Installation::staged(StringRef path) const {
  if (!isAbsolute(path)) return std::nullopt;
  const std::string folded = foldedPath(path);
  const StringRef rooted = StringRef(folded).substr(folded.find('/'));  // DESTDIR drops a drive
  Strings places;
  if (isWithin(folded, configuredPrefix))
    places.push_back(joinPath(prefix, folded.substr(configuredPrefix.size())));
  if (!destdir.empty()) places.push_back(joinPath(destdir, rooted));
  // A tree that was staged or unpacked ends with the prefix that it is meant for.
  for (StringRef root = parentPath(prefix); destdir.empty() && !isRoot(root); root = parentPath(root)) {
    if (isWithin(joinPath(root, rooted), prefix)) places.push_back(joinPath(root, rooted));
  }
  const auto place = llvm::find_if(places, isPresent);
  return place == places.end() || foldedPath(*place) == folded ? std::nullopt : std::optional(*place);
}

bool Installation::holds(const std::string& path) const {
  const std::string real = disk().realPath(path).value_or(foldedPath(path));
  if (!files.empty()) return files.contains(real);
  return isWithin(real, prefix) || isWithin(foldedPath(path), prefix) || isWithin(real, destdir);
}

Strings Installation::libraryDirectories() const {
  Strings directories;
  for (const std::string& file : files) {
    if (inTable("*.a *.so *.dylib *.lib", file) || fileName(file).contains(".so."))
      addOnce(directories, parentPath(file));
  }
  for (const std::string& file : llvm::concat<const std::string>(pcFiles, configFiles)) {
    for (StringRef above = parentPath(file); above.size() > prefix.size(); above = parentPath(above)) {
      if (inTable("pkgconfig cmake", fileName(above)) && fileName(parentPath(above)) != "share")
        addOnce(directories, parentPath(above));
    }
  }
  if (isPresent(joinPath(prefix, "lib"))) addOnce(directories, joinPath(prefix, "lib"));
  return directories;
}

StringRef packageOfConfig(StringRef path) {
  StringRef name = fileName(path);
  return name.consume_back("Config.cmake") || name.consume_back("-config.cmake") ? name : "";
}

std::vector<Installation> installationsAmong(const Strings& files, const Installation& common,
                                             StringRef top) {
  std::map<std::string, Installation> byPrefix;
  for (const std::string& file : files) {
    const StringRef directory = parentPath(file);
    const bool isPc = file.ends_with(".pc") && (fileName(directory) == "pkgconfig" || directory == top);
    const bool isConfig = !packageOfConfig(file).empty() && liesAsConfig(file, top);
    if ((!isPc && !isConfig) || onDisk(file).type() != EntryType::File) continue;
    const std::string prefix = isWithin(file, common.prefix) && prefixOf(file).size() < common.prefix.size()
                                   ? common.prefix
                                   : prefixOf(file);
    Installation& installation = byPrefix.try_emplace(prefix, common).first->second;
    installation.prefix = prefix;
    if (isWithin(prefix, common.prefix) && !common.configuredPrefix.empty())
      installation.configuredPrefix = common.configuredPrefix + prefix.substr(common.prefix.size());
    installation.namedItself = installation.namedItself || (isConfig && directory == top && top != prefix);
    addOnce(isPc ? installation.pcFiles : installation.configFiles, file);
  }
  std::vector<Installation> installations;
  installations.reserve(byPrefix.size());
  for (auto& [prefix, installation] : byPrefix) installations.push_back(std::move(installation));
  return installations;
}

}  // namespace linkproof
