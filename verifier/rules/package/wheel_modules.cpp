// Python imports a module only if the end of its file's name is one of those that it was built to look for.
#include "package/wheel.h"
#include "rules/package/wheel_platform.h"
#include "rules/rules.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

constexpr Fault kPythonTagBroken = {kWheelTagMismatch, Severity::Error,
                                    "will not be imported by every Python that installs the wheel"};

/// What a file's name says of the Python that imports it.
struct Suffix {
  std::string abi;  ///< `cp312` for `x.cpython-312-darwin.so`; `abi3`; or empty, for any
  StringRef platform;
  StringRef extension;
};

std::optional<Suffix> suffixOf(StringRef name) {
  if (!inTable("*.so *.pyd", name)) return std::nullopt;
  auto [middle, extension] = name.substr(name.find('.')).rsplit('.');
  middle.consume_front(".");
  if (middle.empty() || middle == "abi3") return Suffix{middle.str(), "", extension};
  if (middle.consume_front("cpython-") || (middle.starts_with("cp3") && middle.consume_front("cp")))
    return Suffix{cat("cp", middle.take_while(llvm::isAlnum)), middle.split('-').second, extension};
  if (!middle.starts_with("pypy3")) return std::nullopt;
  return Suffix{cat(middle.split('-').first, "_", middle.split('-').second.take_while(llvm::isAlnum)), "",
                extension};
}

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
  const bool knowsMusl = abi.substr(3).take_while(llvm::isDigit).size() > 1 && !abi.starts_with("cp310");
  return system.platform == Platform::Musl && knowsMusl ? Strings{triple("musl")}
                                                        : Strings{triple("musl"), triple("gnu")};
}

struct Miss {
  std::string found;
  std::string fix;
};

std::optional<Miss> missOf(const WheelTag& tag, const DeployedFile& entry) {
  const StringRef name = fileName(entry.place.path);
  const std::optional<Suffix> suffix = suffixOf(name);
  if (!suffix) return std::nullopt;
  const StringRef abi = suffix->abi;
  if (!abi.empty() && abi != "abi3" && !abiFits(tag, abi)) {
    return Miss{cat("its name is for ", abi, " only"),
                cat("build it with the Python that the tag names, or tag the wheel ",
                    abi.starts_with("cp") ? cat(abi.rtrim("dmtu"), "-") : "", abi)};
  }
  if (abi == "abi3" && StringRef(tag.abi).starts_with("cp") && StringRef(tag.abi).ends_with("t"))
    return Miss{"its name is for the stable ABI, which a free-threaded Python does not have",
                "build it without Py_LIMITED_API for that Python"};

  const std::optional<WheelPlatform> platform = parsePlatformTag(tag.platform);
  const Image& image = entry.file->binary.images.front();
  if (!platform || image.format != platform->system.format) return std::nullopt;
  const bool windows = image.format == Format::Pe;
  if (abi.empty() && !image.exports(decorated(image.format, cat("PyInit_", moduleName(entry.place.path)))))
    return std::nullopt;
  if (windows != (suffix->extension == "pyd") || (windows && abi == "abi3"))
    return Miss{cat("Python looks for no such name on ", image.systemName()),
                cat("name it ", fileStem(name), windows ? ".pyd" : ".so")};
  const Strings known = platformsInNames(tag, *platform, abi);
  if (suffix->platform.empty() || inTable(llvm::join(known, " "), suffix->platform)) return std::nullopt;
  return Miss{cat("its name is for ", suffix->platform, " only"),
              cat("put ", llvm::join(llvm::split(known.front(), '*'), "hf"),
                  " in its name, as the target's Python has it in EXT_SUFFIX")};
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
      Finding finding = about(kPythonTagBroken, builds.front()->place, "");
      finding.aspect = cat(tag.python, "-", tag.abi);
      finding.details = {{"tag", tag.str()}, {"found", miss->found}};
      finding.fix = finding.group = miss->fix;
      findings.push_back(std::move(finding));
      break;
    }
  }
}

}  // namespace linkproof
