#include "build/cmake_packages.h"

#include <llvm/Support/Process.h>

#include "base/memo.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

std::string cachedValue(const Build& build, const std::string& name) {
  const auto found = cacheValuesOf(build).find(name);
  return found == cacheValuesOf(build).end() ? "" : found->second;
}

std::optional<std::string> importedTargetIn(const std::string& file, StringRef name) {
  for (const Call& call : callsIn(file)) {
    if (call.command != "add_library" || !llvm::is_contained(call.arguments, "IMPORTED")) continue;
    const StringRef target = call.arguments.front();
    if (target == name || target.substr(target.rfind(':') + 1).equals_insensitive(name)) return target.str();
  }
  return std::nullopt;
}

std::optional<PackageTarget> targetInPackage(const std::string& directory, StringRef name) {
  PackageTarget found;
  for (const Entry& entry : entriesOf(onDisk(directory))) {
    StringRef file = fileName(entry.path);
    if (!file.consume_back(".cmake")) continue;
    if (file.consume_back("Config") || file.consume_back("-config")) found.package = file;
    if (const auto target = found.target.empty() ? importedTargetIn(entry.path, name) : std::nullopt)
      std::tie(found.target, found.file) = std::pair(*target, entry.path);
  }
  return found.package.empty() || found.target.empty() ? std::nullopt : std::optional(found);
}

}  // namespace

const std::map<std::string, std::string>& cacheValuesOf(const Build& build) {
  static const Memo<const Build*, std::map<std::string, std::string>> known;
  return known.get(&build, [&] {
    const std::string text = readText(onDisk(joinPath(build.binaryDirectory, "CMakeCache.txt"))).value_or("");
    std::map<std::string, std::string> values;
    for (const StringRef line : lines(text)) {
      const auto [key, value] = line.split('=');
      if (!inTable("#* //*", line)) values.emplace(key.rsplit(':').first, value);
    }
    return values;
  });
}

Strings prefixesOf(const Build& build) {
  Strings prefixes;
  const std::string cached = cachedValue(build, "CMAKE_PREFIX_PATH");
  const std::string inherited = llvm::sys::Process::GetEnv("CMAKE_PREFIX_PATH").value_or("");
  for (const StringRef prefix : piecesOf(cached, ';')) addOnce(prefixes, prefix);
  for (const StringRef prefix : piecesOf(inherited, kOnWindows ? ';' : ':'))
    addOnce(prefixes, fromNativePath(prefix));
  for (const auto& [name, value] : cacheValuesOf(build)) {
    const auto [prefix, rest] = StringRef(value).rsplit("/lib/cmake/");
    if (name.ends_with("_DIR") && !rest.empty() && !isWithin(prefix, build.binaryDirectory))
      addOnce(prefixes, prefix);
  }
  return prefixes;
}

std::optional<PackageTarget> findPackageTarget(const Build& build, StringRef name) {
  Strings prefixes = prefixesOf(build);
  if (!build.cross) prefixes.insert(prefixes.end(), {"/usr/local", "/usr", "/opt/homebrew"});
  const std::string multiarch = cat("lib/", build.processor, "-linux-gnu/cmake");
  for (const std::string& prefix : prefixes) {
    for (const StringRef leaf : {"lib/cmake", "lib64/cmake", multiarch.c_str(), "share/cmake", "share"}) {
      for (const Entry& entry : entriesOf(onDisk(joinPath(prefix, leaf)))) {
        // A target is named after its package, as `gtest_main` is after GTest.
        const StringRef package = fileName(entry.path).split('-').first;
        if (!name.starts_with_insensitive(package) && !package.starts_with_insensitive(name)) continue;
        for (const std::string& directory : {entry.path, joinPath(entry.path, "cmake")}) {
          if (std::optional<PackageTarget> found = targetInPackage(directory, name)) return found;
        }
      }
    }
  }
  // A module says nothing of what is installed, so only its very name, which is no library's, counts.
  const std::string module = cat(cachedValue(build, "CMAKE_ROOT"), "/Modules/Find", name, ".cmake");
  const std::optional<std::string> target =
      name.lower() == name ? std::nullopt : importedTargetIn(module, name);
  return target ? std::optional(PackageTarget{name.str(), *target, module}) : std::nullopt;
}

}  // namespace linkproof
