#include "consumers/install_record.h"

namespace linkproof {
namespace {

/// Where CMake has put what it lists as `path`.
std::string belowDestdir(const std::string& destdir, StringRef path) {
  const std::string absolute = foldedPath(absolutePath(path.empty() ? "/" : path));
  return destdir.empty() ? absolute : joinPath(destdir, StringRef(absolute).substr(absolute.find('/')));
}

std::string resolved(const std::string& path) {
  return disk().realPath(path).value_or(foldedPath(path));
}

}  // namespace

Expected<InstallRecord> readInstallRecord(const Build& build, StringRef config, const std::string& list,
                                          const std::string& stage) {
  std::string text;
  for (const std::string& path : {joinPath(build.factsDirectory, "install.facts"), list}) {
    const std::optional<std::string> part = path.empty() ? "" : readText(onDisk(path));
    if (!part) return failure(path, ": cannot be read; run CMake again to write it");
    text += *part;
  }
  InstallRecord record{.isTest = list.empty()};
  if (record.isTest) record.whole.destdir = resolved(stage);
  Installation& whole = record.whole;
  Strings& arguments = record.tools.cmake.arguments;
  Strings listed;
  for (const StringRef line : piecesOf(text, '\n')) {
    const auto [key, value] = line.rtrim('\r').split('\t');
    if (key == "cmake") record.tools.cmake.program = value;
    if (key == "argument") arguments.push_back(value.str());
    if (key == "pkg-config") record.tools.pkgConfig = value;
    if (key == "prefix-path") llvm::append_range(record.tools.prefixPath, listItems(value));
    if (key == "configured-prefix") whole.configuredPrefix = foldedPath(value);
    if (key == "prefix") whole.prefix = value;
    if (key == "destdir" && !value.empty()) whole.destdir = resolved(absolutePath(fromNativePath(value)));
    if (key == "component") whole.partial = !value.empty();
    if (key == "file") listed.push_back(value.str());
  }
  if (!config.empty()) {
    arguments.push_back(cat("-DCMAKE_BUILD_TYPE=", config));
    arguments.push_back(cat("-DCMAKE_CONFIGURATION_TYPES=", config));
  }
  whole.prefix = resolved(belowDestdir(whole.destdir, record.isTest ? whole.configuredPrefix : whole.prefix));
  for (std::string& name : listed) name = belowDestdir(whole.destdir, name);
  // All that is in a test's directory is the project's, whichever rule put it there.
  for (Entry& entry : record.isTest ? walk(onDisk(whole.destdir)).files : std::vector<Entry>())
    listed.push_back(std::move(entry.path));
  for (const std::string& place : listed) {
    // A later rule may have removed or renamed it.
    if (onDisk(place).type() != EntryType::File) continue;
    record.files.push_back(joinPath(resolved(parentPath(place).str()), fileName(place)));
    whole.files.insert(resolved(place));
  }
  record.tools.areOptional = !record.isTest;
  return record;
}

}  // namespace linkproof
