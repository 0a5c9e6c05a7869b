#include "tree/package.h"

#include "base/json.h"

namespace linkproof {
namespace {

constexpr StringRef kSitePackages = "/lib/python/site-packages";

bool isAtSecondLevel(StringRef name, StringRef pattern) {
  return name.count('/') == 1 && inTable(pattern, name);
}

bool isWheelFile(StringRef name) {
  return isAtSecondLevel(name, "*.dist-info/WHEEL");
}

bool isPackageInit(StringRef name) {
  return name.count('/') <= 2 && inTable("__init__.py _distributor_init.py", fileName(name));
}

Strings stringsAt(const llvm::json::Object& object, StringRef key) {
  Strings values;
  if (const auto single = object.getString(key)) values.push_back(single->str());
  if (const llvm::json::Array* array = object.getArray(key)) {
    for (const llvm::json::Value& value : *array) {
      if (const auto text = value.getAsString()) values.push_back(text->str());
    }
  }
  return values;
}

Error readNpmManifest(StringRef text, Package& package) {
  Expected<llvm::json::Object> manifest = parseJsonObject(text);
  if (!manifest) return manifest.takeError();
  package.kind = PackageKind::Npm;
  package.npm = {manifest->getString("name").value_or("package").take_front(214).str(),
                 stringsAt(*manifest, "os"), stringsAt(*manifest, "cpu"), stringsAt(*manifest, "libc")};
  return Error::success();
}

void readWheelFile(StringRef text, Package& package) {
  package.kind = PackageKind::Wheel;
  for (const StringRef line : lines(text)) {
    const auto [key, value] = line.split(':');
    if (key.trim().equals_insensitive("tag")) package.wheelTags.push_back(value.trim().lower());
  }
}

bool isMetadata(StringRef name) {
  return isWheelFile(name) || isPackageInit(name) || name == "package/package.json";
}

Error readMetadata(const Member& member, Package& package) {
  if (member.name == "info/index.json") package.kind = PackageKind::Conda;
  if (!isMetadata(member.name)) return Error::success();
  auto buffer = member.read();
  if (!buffer) return buffer.takeError();
  const StringRef text = (*buffer)->getBuffer();
  if (isWheelFile(member.name)) {
    readWheelFile(text, package);
  } else if (isPackageInit(member.name)) {
    package.addsDllDirectories |= text.contains("add_dll_directory") || text.contains("WinDLL");
  } else if (package.kind == PackageKind::Plain) {
    return readNpmManifest(text, package);
  }
  return Error::success();
}

std::string wheelInstallPath(StringRef member) {
  const auto [top, below] = member.split('/');
  if (!top.ends_with(".data")) return joinPath(kSitePackages, member);
  const auto [scheme, rest] = below.split('/');
  if (scheme == "purelib" || scheme == "platlib") return joinPath(kSitePackages, rest);
  return joinPath(scheme == "scripts" ? "/bin" : scheme == "headers" ? "/include" : "/", rest);
}

}  // namespace

std::string Package::installPath(StringRef member) const {
  switch (kind) {
    case PackageKind::Wheel:
      return foldedPath(wheelInstallPath(member));
    case PackageKind::Npm:
      return foldedPath(cat("/node_modules/", npm.name, "/", member.split('/').second));
    default:
      return foldedPath(joinPath("/package", member));
  }
}

Expected<Package> readPackage(const std::string& path, llvm::function_ref<bool(StringRef head)> isBinary) {
  Package package;
  package.path = path;
  const auto keep = [&](StringRef name, StringRef head) { return isBinary(head) || isMetadata(name); };
  if (Error error = unpack(path, keep).moveInto(package.contents)) return inFile(path, std::move(error));
  for (const Member& member : package.contents.members) {
    if (Error error = readMetadata(member, package))
      return inFile(cat(path, "!", member.name), std::move(error));
  }
  if (StringRef(path).ends_with_insensitive(".whl")) package.kind = PackageKind::Wheel;
  return package;
}

}  // namespace linkproof
