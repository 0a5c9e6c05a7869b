#include "cli/stamp.h"

#include <llvm/Support/FileSystem.h>

#include <set>

#include "settings/settings.h"

namespace linkproof {
namespace {

std::string stateOf(StringRef path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status)) return "";
  return cat(status.getLastModificationTime().time_since_epoch().count(), " ", status.getSize());
}

std::string forMake(StringRef path) {
  std::string word;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') word += '\\';
    if (letter == '$') word += '$';
    word += letter;
  }
  return word;
}

}  // namespace

std::optional<Strings> unchangedFiles(const Options& options) {
  if (options.stamp.empty() || options.record.empty()) return std::nullopt;
  const std::optional<std::string> text = readText(onDisk(options.record));
  if (!text) return std::nullopt;
  Strings files;
  for (const StringRef line : piecesOf(*text, '\n')) {
    const auto [state, path] = line.split('\t');
    if (state != stateOf(path)) return std::nullopt;
    files.push_back(path.str());
  }
  return files;
}

Strings filesBehind(const Session& session) {
  std::set<std::string> paths;
  for (const Verdict& verdict : session.verdicts) {
    for (const DeployedFile& entry : verdict.deployment.files) {
      if (entry.place.tree == &disk()) paths.insert(entry.place.path);
    }
    for (const LoadResult& process : verdict.processes) {
      for (const Node& node : process.nodes) {
        if (node.file == nullptr || node.place.tree != &disk()) continue;
        if (!paths.insert(foldedPath(node.place.path)).second || node.system ||
            verdict.deployment.entryOf(node) != nullptr)
          continue;
        // Ninja must know before it builds that a file will change, so it needs its own name for it.
        if (const BuildTarget* owner = verdict.deployment.ownerOf(node.place))
          paths.insert(owner->files.begin(), owner->files.end());
      }
    }
  }
  Strings files;
  llvm::copy_if(paths, std::back_inserter(files),
                [](StringRef path) { return !path.contains('\n') && !stateOf(path).empty(); });
  return files;
}

void removeStamp(const Options& options) {
  for (const std::string& path : {options.stamp, options.record}) {
    if (!path.empty()) std::ignore = llvm::sys::fs::remove(path);
  }
}

void askForNewLink(const Session& session, const std::string& output) {
  const BuildTarget* owner = session.build ? session.build->ownerOf(absolutePath(output)) : nullptr;
  if (owner != nullptr)
    llvm::consumeError(
        writeStepFile(cat(session.build->factsDirectory, "/links/retry-", owner->name), "failed\n"));
}

Error writeStamp(const Options& options, const Strings& loaded) {
  // A settings file that is not there may come.
  const Strings settings =
      options.settingsDirectory.empty() ? Strings() : settingsPathsIn(options.settingsDirectory);
  Strings files = settings;
  llvm::copy_if(loaded, std::back_inserter(files),
                [&](const std::string& path) { return !llvm::is_contained(settings, path); });
  if (!options.record.empty()) {
    std::string text;
    for (const std::string& path : files) text += cat(stateOf(path), "\t", path, "\n");
    if (Error error = writeStepFile(options.record, text)) return error;
  }
  if (options.stamp.empty()) return Error::success();
  std::string rule = cat(forMake(options.stamp), ": ", forMake(joinPath(options.build, "project.facts")));
  for (const std::string& path : files) {
    if (!stateOf(path).empty()) rule += cat(" \\\n ", forMake(path));
  }
  // Its coming changes its directory. So does each step of a build in the source directory.
  if (!settings.empty() && stateOf(settings.front()).empty() &&
      parentPath(parentPath(options.build)) != options.settingsDirectory)
    rule += cat(" \\\n ", forMake(options.settingsDirectory));
  if (Error error = writeStepFile(cat(options.stamp, ".d"), cat(rule, "\n"))) return error;
  return writeStepFile(options.stamp, "passed\n");
}

}  // namespace linkproof
