#include "package/android.h"

namespace linkproof {
namespace {

bool isAndroidManifest(StringRef member) {
  return member == "AndroidManifest.xml" || member == "base/manifest/AndroidManifest.xml";
}

Expected<std::unique_ptr<Package>> readAndroid(const std::string& path, const Unpacked& contents) {
  const Member* manifest = findMember(contents, isAndroidManifest);
  // Alpine's packages are named .apk too, and are no zip files with a directory for each ABI.
  const bool hasAbis = findMember(contents, [](StringRef name) {
                         return inTable("lib/armeabi* lib/arm64-v8a/* lib/x86/* lib/x86_64/*", name);
                       }) != nullptr;
  if (!inTable(kAndroidFormat.sharedSuffixes, path) ||
      (path.ends_with(".apk") && manifest == nullptr && !hasAbis))
    return nullptr;
  auto package = std::make_unique<AndroidPackage>();
  package->isLibrary = path.ends_with(".aar");
  package->isInstalled = path.ends_with(".apk");
  if (manifest == nullptr) return package;
  Expected<std::string> bytes = textOf(path, *manifest);
  if (!bytes) return bytes.takeError();
  package->manifest = readAndroidManifest(*bytes);
  return package;
}

}  // namespace

const PackageFormat kAndroidFormat = {"", "*.aar *.apk *.aab", isAndroidManifest, readAndroid};

Promises AndroidPackage::promises() const {
  return {.platform = Platform::Android,
          .partOfApp = isLibrary,
          .othersMayBringAny = isLibrary,
          .searchesOwnDirectory = true};
}

std::optional<Label> AndroidPackage::labelOf(StringRef member) const {
  // Each with the first API level that runs it.
  constexpr std::tuple<StringRef, StringRef, unsigned> kAbis[] = {
      {"arm64-v8a", "arm64", 21}, {"x86_64", "x86_64", 21}, {"riscv64", "riscv64", 35},
      {"armeabi-v7a", "arm", 0},  {"armeabi", "arm", 0},    {"x86", "i386", 0}};
  StringRef abi = fileName(parentPath(member));
  const StringRef above = parentPath(parentPath(member));
  const bool ofPrefab = inTable("prefab/modules/*/libs", above) && abi.consume_front("android.");
  if (!ofPrefab &&
      !(isLibrary ? above == "jni" : fileName(above) == "lib" && above.count('/') == (isInstalled ? 0U : 1U)))
    return std::nullopt;
  for (const auto& [name, arch, oldest] : kAbis) {
    const Version floor = {{manifest.minSdk == 0 ? 0 : std::max(manifest.minSdk, oldest)}};
    if (name == abi)
      return Label{parentPath(member).str(),
                   {.format = Format::Elf, .platform = Platform::Android, .floor = floor},
                   {arch.str()}};
  }
  return std::nullopt;
}

}  // namespace linkproof
