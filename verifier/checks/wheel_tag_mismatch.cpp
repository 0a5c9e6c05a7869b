// A wheel is held to its tags: they must agree with each other, with its modules' names, and with each
// binary.
#include "checks/checks.h"
#include "checks/wheel_platform.h"
#include "package/wheel.h"

namespace linkproof {
namespace {

std::string tagList(const std::vector<WheelTag>& tags) {
  Strings names;
  for (const WheelTag& tag : tags) names.push_back(tag.str());
  return names.empty() ? "no tag" : abridged(names, 4);
}

void checkNames(const Wheel& wheel, Findings& findings) {
  const std::vector<WheelTag>& named = wheel.namedTags;
  const std::vector<WheelTag>& recorded = wheel.recordedTags;
  if (named == recorded && !named.empty()) return;
  const bool renamed = named.empty() && !recorded.empty();
  Finding finding(renamed ? Fault::NotNamedAsWheel : Fault::TagsDisagree, wheel.path, "");
  finding.details = {{"name", tagList(named)}, {"WHEEL", tagList(recorded)}};
  finding.fix = renamed ? "name it DISTRIBUTION-VERSION-PYTHON-ABI-PLATFORM.whl"
                        : "change tags with `wheel tags`, which rewrites both, and not by renaming the file";
  findings.push_back(std::move(finding));
}

/// The ABI tag of the only Python that imports a module of this name: `cp312` for `x.cpython-312-darwin.so`.
std::optional<std::string> abiOfModule(StringRef name) {
  StringRef suffix = name.split('.').second;
  if (!inTable("*.so *.pyd", name)) return std::nullopt;
  if (suffix.consume_front("cpython-") || (suffix.starts_with("cp3") && suffix.consume_front("cp"))) {
    return cat("cp", suffix.take_while(llvm::isAlnum));
  }
  if (suffix.starts_with("pypy3"))
    return cat(suffix.split('-').first, "_", suffix.split('-').second.take_while(llvm::isAlnum));
  return std::nullopt;
}

bool abiFits(const WheelTag& tag, StringRef abi) {
  // Before Python 3.8 the tag had an `m` that Windows modules' names lack.
  const auto plain = [](StringRef name) { return name.rtrim("mu"); };
  return plain(tag.abi) == plain(abi) || (tag.abi == "none" && tag.python == plain(abi));
}

// A wheel may hold one build of a module for each Python that its tags name.
void checkModuleNames(const Unit& unit, const std::vector<WheelTag>& tags, Findings& findings) {
  std::map<std::string, std::vector<const UnitFile*>> buildsOfModule;
  for (const UnitFile* entry : loadableFiles(unit)) {
    buildsOfModule[joinPath(parentPath(entry->place.path), fileStem(entry->place.path))].push_back(entry);
  }
  for (const auto& [module, builds] : buildsOfModule) {
    const auto unserved = llvm::find_if(tags, [&, &builds = builds](const WheelTag& tag) {
      return llvm::none_of(builds, [&](const UnitFile* entry) {
        const std::optional<std::string> abi = abiOfModule(fileName(entry->place.path));
        return !abi || abiFits(tag, *abi);
      });
    });
    if (unserved == tags.end() || unserved->platform == "any") continue;
    const std::string abi = abiOfModule(fileName(builds.front()->place.path)).value_or("");
    Finding finding = unit.about(Fault::PythonTagBroken, builds.front()->place, "");
    finding.aspect = cat(unserved->python, "-", unserved->abi);
    finding.details = {{"tag", finding.aspect}, {"found", cat("its name is for ", abi, " only")}};
    finding.fix = cat("build it with the Python that the tag names, or tag the wheel ",
                      abi.starts_with("cp") ? cat(StringRef(abi).rtrim("dmtu"), "-") : "", abi);
    finding.group = finding.fix;
    findings.push_back(std::move(finding));
  }
}

void checkPlatformTag(const Unit& unit, const std::string& tag, const Lazy<std::string>& advice,
                      Findings& findings) {
  const std::optional<WheelPlatform> platform = parsePlatformTag(tag);
  if (!platform && tag != "any") {
    Finding& finding = findings.emplace_back(Fault::PlatformTagUnknown, unit.package->path, "", Strings{tag});
    finding.aspect = tag;
    finding.fix = "check the tag by hand";
    return;
  }
  for (const UnitFile* entry : loadableFiles(unit)) {
    // Pure wheels carry launchers for other systems, as pip and setuptools do. Those are data.
    const Image& first = entry->file->binary.images.front();
    const bool launcher = first.kind == ImageKind::Executable && first.format == Format::Pe &&
                          (!platform || platform->system.format != Format::Pe);
    for (const std::string& arch : platform ? platform->arches : Strings{""}) {
      const auto broken = platform ? brokenPromise(unit, *entry, *platform, arch)
                                   : cat("it is a binary for ", first.systemName());
      if (!broken) continue;
      Finding finding =
          unit.about(launcher ? Fault::ForeignLauncher : Fault::PlatformTagBroken, entry->place, arch);
      finding.aspect = tag;
      finding.details = {{"tag", tag}, {"found", *broken}};
      finding.fix = advice.get([&] {
        const std::optional<std::string> best = bestPlatformTag(unit);
        return best ? cat("build it for that tag, or use the best tag that is true: ", *best)
                    : "no one tag is true of all its binaries: build them for one platform";
      });
      finding.group = cat(unit.package->path, tag);
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

void checkWheelTags(const Unit& unit, Findings& findings) {
  const auto* wheel = dynamic_cast<const Wheel*>(unit.package);
  if (wheel == nullptr) return;
  checkNames(*wheel, findings);
  const std::vector<WheelTag>& tags = wheel->tags();
  checkModuleNames(unit, tags, findings);
  Strings platforms;
  for (const WheelTag& tag : tags) addOnce(platforms, tag.platform);
  const Lazy<std::string> advice;
  for (const std::string& platform : platforms) checkPlatformTag(unit, platform, advice, findings);
}

}  // namespace linkproof
