// Python imports a module only if the end of its file's name is one of those that it was built to look for.
#include "package/wheel.h"
#include "rules/package/wheel_platform.h"
#include "rules/rules.h"
#include "target/python_module.h"

namespace linkproof {
namespace {

constexpr Fault kPythonTagBroken = {kWheelTagMismatch, Severity::Error,
                                    "cannot be imported by every Python that installs a {} wheel: {}"};

bool abiFits(const WheelTag& tag, StringRef abi) {
  // Before Python 3.8 the tag had an `m` that Windows modules' names lack.
  const auto plain = [](StringRef name) { return name.rtrim("mu"); };
  return plain(tag.abi) == plain(abi) || (tag.abi == "none" && tag.python == plain(abi));
}

/// Patterns for the platform in the names of a Python's modules, the usual one first.
Strings platformsInNames(const WheelTag& tag, const WheelPlatform& platform, StringRef abi) {
  const Target& system = platform.system;
  if (system.format == Format::Pe) return {tag.platform};
  if (system.format == Format::MachO)
    return {system.platform == Platform::MacOs ? "darwin"
            : system.platform == Platform::Ios ? "iphoneos"
                                               : "iphonesimulator"};
  const StringRef cpu = kernelArch(platform.arches.front());
  const auto triple = [&](StringRef library) {
    return cat(cpu, "-linux-", library, cpu == "arm" ? "eabi*" : "");
  };
  if (system.platform == Platform::Android)
    return {triple("android"), cpu == "i386" ? "i686-linux-android" : triple("android")};
  if (system.platform == Platform::Glibc) return {triple("gnu")};
  // Before 3.11 Python called musl gnu, unless its distribution had patched it.
  const bool knowsMusl = abi.starts_with("abi3") ||
                         (abi.substr(3).take_while(llvm::isDigit).size() > 1 && !abi.starts_with("cp310"));
  return system.platform == Platform::Musl && knowsMusl ? Strings{triple("musl")}
                                                        : Strings{triple("musl"), triple("gnu")};
}

struct Miss {
  std::string found;
  std::string fix;
};

/// A module says which stable ABI it is for by its name, and on Windows by the DLL that it links.
std::optional<Miss> missOfStableAbi(const WheelTag& tag, const PythonSuffix& suffix, const Image& image) {
  const auto links = [&](StringRef dll) {
    return llvm::any_of(image.dependencies,
                        [&](const Dependency& library) { return library.name.equals_insensitive(dll); });
  };
  const Claim python = pythonOf(tag).value_or(Claim{});
  if (python.freeThreaded && (suffix.abi == "abi3" || links("python3.dll"))) {
    return Miss{cat(suffix.abi == "abi3" ? "its file name is for abi3" : "it links python3.dll",
                    ", which free-threaded Python does not support"),
                python.stableAbi
                    ? "build it for abi3t, with -DPy_TARGET_ABI3T=0x030f0000, or drop abi3t from "
                      "the wheel's tag"
                    : "build it without Py_LIMITED_API for that Python"};
  }
  // A tag that names no CPython is installed by every release.
  if (python.releases.first >= kPython315) return std::nullopt;
  const std::string retag = cat("tag the wheel cp315-abi3", suffix.abi == "abi3" ? "" : ".abi3t");
  if (links("python3t.dll") && !python.freeThreaded)
    return Miss{"it links python3t.dll, which a Python with the GIL has only from 3.15", retag};
  if (!suffix.since()) return std::nullopt;
  return Miss{"Python looks for this file name suffix only from 3.15",
              cat(retag, suffix.abi == "abi3" ? ", or end the name with .abi3.so" : "")};
}

std::optional<Miss> missOf(const WheelTag& tag, const DeployedFile& entry) {
  const StringRef name = fileName(entry.place.path);
  const std::optional<PythonSuffix> suffix = pythonSuffixOf(name);
  if (!suffix) return std::nullopt;
  const StringRef abi = suffix->abi;
  if (!abi.empty() && !suffix->isStable() && !abiFits(tag, abi)) {
    return Miss{cat("its file name is for ", abi, " only"),
                cat("build it with the Python that the tag names, or tag the wheel ",
                    abi.starts_with("cp") ? cat(abi.rtrim("dmtu"), "-") : "", abi)};
  }
  const Image& image = entry.file->binary.images.front();
  if (std::optional<Miss> miss = missOfStableAbi(tag, *suffix, image)) return miss;

  const std::optional<WheelPlatform> platform = parsePlatformTag(tag.platform);
  if (!platform || image.format != platform->system.format) return std::nullopt;
  const bool windows = image.format == Format::Pe;
  const PythonEntryPoints entries = pythonEntryPoints(image, entry.place.path);
  if (abi.empty() && !entries.init && !entries.exportHook) return std::nullopt;
  if (windows != (suffix->extension == "pyd") || (windows && suffix->isStable()))
    return Miss{cat("Python does not look for this file name suffix on ", image.systemName()),
                cat("name it ", fileStem(name), windows ? ".pyd" : ".so")};
  const Strings known = platformsInNames(tag, *platform, abi);
  if (suffix->platform.empty() || inTable(llvm::join(known, " "), suffix->platform)) return std::nullopt;
  return Miss{cat("its file name is for ", suffix->platform, " only"),
              cat("put ", llvm::join(llvm::split(known.front(), '*'), "hf"),
                  " in its file name, as in the EXT_SUFFIX of Python on the target system")};
}

}  // namespace

// A wheel may hold one build of a module for each Python that its tags name.
void checkWheelModules(const Verdict& verdict, Findings& findings) {
  const auto* wheel = dynamic_cast<const Wheel*>(verdict.deployment.package);
  if (wheel == nullptr) return;
  std::map<std::string, std::vector<const DeployedFile*>> buildsOfModule;
  for (const DeployedFile* entry : loadableFiles(verdict))
    buildsOfModule[joinPath(parentPath(entry->place.path), fileStem(entry->place.path))].push_back(entry);
  for (const auto& [module, builds] : buildsOfModule) {
    for (const WheelTag& tag : wheel->tags()) {
      const std::optional<Miss> miss = tag.platform == "any" ? std::nullopt : missOf(tag, *builds.front());
      if (!miss || llvm::any_of(builds, [&](const DeployedFile* entry) { return !missOf(tag, *entry); }))
        continue;
      Finding finding = about(kPythonTagBroken, builds.front()->place, "", {tag.str(), miss->found});
      finding.aspect = cat(tag.python, "-", tag.abi);
      finding.fix = finding.group = miss->fix;
      findings.push_back(std::move(finding));
      break;
    }
  }
}

}  // namespace linkproof
