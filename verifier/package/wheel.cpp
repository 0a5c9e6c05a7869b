#include "package/wheel.h"

#include "target/python_module.h"

namespace linkproof {
namespace {

constexpr StringRef kSitePackages = "/lib/python/site-packages";

bool isWheelFile(StringRef member) {
  return member.count('/') == 1 && member.ends_with(".dist-info/WHEEL");
}

bool isProjectFile(StringRef member) {
  return member.count('/') == 1 && member.ends_with(".dist-info/METADATA");
}

bool isPackageInit(StringRef member) {
  return member.count('/') <= 2 && inTable("__init__.py _distributor_init.py", fileName(member));
}

bool isMetadata(StringRef member) {
  return isWheelFile(member) || isProjectFile(member) || isPackageInit(member);
}

Expected<std::unique_ptr<Package>> readWheel(const std::string& path, const Unpacked& contents) {
  if (!StringRef(path).ends_with_insensitive(".whl") &&
      llvm::none_of(contents.members, [](const Member& member) { return isWheelFile(member.name); }))
    return nullptr;
  auto wheel = std::make_unique<Wheel>();
  wheel->namedTags = tagsInFileName(fileName(path));
  for (const Member& member : contents.members) {
    if (!isMetadata(member.name)) continue;
    Expected<std::string> text = textOf(path, member);
    if (!text) return text.takeError();
    if (isWheelFile(member.name)) {
      wheel->recordedTags = tagsInWheelFile(*text);
    } else if (isProjectFile(member.name)) {
      wheel->requiresOthers = llvm::any_of(lines(*text), [](StringRef line) {
        return line.starts_with_insensitive("Requires-Dist:") && !line.contains("extra ==");
      });
    } else if (StringRef(*text).contains("add_dll_directory") || StringRef(*text).contains("WinDLL")) {
      wheel->addsDllDirectories = true;
    }
  }
  return wheel;
}

}  // namespace

const PackageFormat kWheelFormat = {"*.whl", "", isMetadata, readWheel};

std::string Wheel::installPath(StringRef member) const {
  const auto [top, below] = member.split('/');
  if (!top.ends_with(".data")) return foldedPath(joinPath(kSitePackages, member));
  const auto [scheme, rest] = below.split('/');
  const StringRef directory = scheme == "purelib" || scheme == "platlib" ? kSitePackages
                              : scheme == "scripts"                      ? "/bin"
                              : scheme == "headers"                      ? "/include"
                                                                         : "/";
  return foldedPath(joinPath(directory, rest));
}

// No name with a dot in it can be imported, and a plain lib*.so is for the linker.
bool Wheel::isModule(StringRef member) const {
  const std::string path = installPath(member);
  const StringRef name = fileName(member);
  return isWithin(path, kSitePackages) && !parentPath(path).contains('.') &&
         (hasPythonSuffix(name) ||
          (name.ends_with(".so") && name.count('.') == 1 && !name.starts_with("lib")));
}

// Its Python code is read only once a symbol is missing. That of a wheel inside another package cannot be.
bool Wheel::opensLibrariesGlobally() const {
  return opensGlobally_.get([&] {
    Budget budget;
    const auto isPython = [](StringRef name, StringRef /*head*/) { return name.ends_with(".py"); };
    const std::optional<Unpacked> code = llvm::expectedToOptional(unpack(path, isPython, budget));
    return !code || llvm::any_of(code->members, [&](const Member& member) {
      return isPython(member.name, "") &&
             StringRef(llvm::expectedToOptional(textOf(path, member)).value_or("")).contains("RTLD_GLOBAL");
    });
  });
}

Promises Wheel::promises() const {
  Promises promises{.bareMusl = true, .host = hostKindNamed("python"), .requiresOthers = requiresOthers};
  promises.isPure =
      !tags().empty() && llvm::all_of(tags(), [](const WheelTag& tag) { return tag.platform == "any"; });
  for (const WheelTag& tag : tags()) {
    if (const std::optional<Claim> python = pythonOf(tag)) widen(promises.releases, Runtime::Python, *python);
    const std::optional<WheelPlatform> platform = parsePlatformTag(tag.platform);
    if (!platform) continue;
    if (const Platform libc = platform->system.platform; libc == Platform::Android || libc == Platform::Musl)
      promises.platform = libc;
    for (const std::string& arch : platform->arches) addOnce(promises.onlyFor, arch);
    if (const Target& system = platform->system; system.floor)
      widen(promises.releases, runtimeOf(*system.format, system.platform),
            {.releases = {system.floor}, .byTag = true});
  }
  return promises;
}

}  // namespace linkproof
