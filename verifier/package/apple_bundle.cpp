#include "package/apple_bundle.h"

#include "base/plist.h"
#include "package/package.h"

namespace linkproof {
namespace {

Place listOf(const Place& bundle) {
  const Place ofMac = bundle / "Contents/Info.plist";
  return ofMac.type() == EntryType::File ? ofMac : bundle / "Info.plist";
}

Platform platformNamed(StringRef name) {
  constexpr std::pair<StringRef, Platform> kNames[] = {
      {"macos macosx", Platform::MacOs},
      {"ios iphoneos", Platform::Ios},
      {"ios-simulator iphonesimulator", Platform::IosSimulator},
      {"ios-maccatalyst", Platform::MacCatalyst},
      {"tvos appletvos", Platform::TvOs},
      {"tvos-simulator appletvsimulator", Platform::TvOsSimulator},
      {"watchos", Platform::WatchOs},
      {"watchos-simulator watchsimulator", Platform::WatchOsSimulator},
      {"xros", Platform::VisionOs},
      {"xros-simulator xrsimulator", Platform::VisionOsSimulator}};
  for (const auto& [names, platform] : kNames) {
    if (inTable(names, name.lower())) return platform;
  }
  return Platform::Unknown;
}

std::string textAt(const llvm::json::Object& object, StringRef key) {
  return object.getString(key).value_or("").str();
}

void readXcframework(const Place& directory, const llvm::json::Object& list, AppleBundle& bundle) {
  const llvm::json::Array* libraries = list.getArray("AvailableLibraries");
  if (libraries == nullptr) return;
  for (const llvm::json::Value& value : *libraries) {
    const llvm::json::Object* library = value.getAsObject();
    if (library == nullptr) continue;
    const std::string name = textAt(*library, "LibraryIdentifier");
    const std::string variant = textAt(*library, "SupportedPlatformVariant");
    Label label{cat("Info.plist's entry ", name),
                {Format::MachO, platformNamed(cat(textAt(*library, "SupportedPlatform"),
                                                  variant.empty() ? "" : "-", variant))}};
    for (const std::string& arch : stringsAt(*library, "SupportedArchitectures"))
      llvm::append_range(label.arches, expandArch(arch));
    const Place file = directory / name / textAt(*library, "LibraryPath");
    bundle.parts.push_back({file, file, std::move(label)});
  }
}

// A Catalyst app says that it is for macOS, and its binaries count in iOS's numbers.
void readApp(const Place& directory, const llvm::json::Object& list, AppleBundle& bundle) {
  const std::string program = textAt(list, "CFBundleExecutable");
  if (program.empty()) return;
  const Place contents = bundle.list.parent();
  const bool forMac = contents != directory;
  const Strings platforms = stringsAt(list, "CFBundleSupportedPlatforms");
  const bool mayBeCatalyst = forMac && list.get("UIDeviceFamily") != nullptr;
  Target system{Format::MachO, mayBeCatalyst ? Platform::Unknown
                               : forMac      ? Platform::MacOs
                                             : platformNamed(platforms.empty() ? "" : platforms.front())};
  if (!mayBeCatalyst)
    system.floor = Version::parse(textAt(list, forMac ? "LSMinimumSystemVersion" : "MinimumOSVersion"))
                       .value_or(Version{});
  const Place file = (forMac ? contents / "MacOS" : contents) / program;
  bundle.parts = {{file, file, {"Info.plist", system}},
                  {contents, contents / "Frameworks", {"Info.plist", system}},
                  {contents, contents, {.source = "Info.plist", .system = system, .tolerated = true}}};
}

class Zipped final : public Package {};

bool isList(StringRef member) {
  return inTable("*.app/Info.plist *.app/Contents/Info.plist *.xcframework/Info.plist", member);
}

Expected<std::unique_ptr<Package>> readZipped(const std::string& /*path*/, const Unpacked& contents) {
  return findMember(contents, isList) != nullptr ? std::make_unique<Zipped>() : nullptr;
}

}  // namespace

const PackageFormat kAppleBundleFormat = {"", "*.xcframework.zip *.app.zip *.ipa", isList, readZipped};

std::optional<Place> bundleAround(const Place& file) {
  for (Place directory = file.parent(); !isRoot(directory.path); directory = directory.parent()) {
    if (inTable("*.app *.xcframework *.appex *.xpc", directory.path)) return directory;
  }
  return std::nullopt;
}

bool isApp(const Place& directory) {
  return directory.path.ends_with(".app") && listOf(directory).type() == EntryType::File;
}

AppleBundle readAppleBundle(const Place& directory) {
  AppleBundle bundle{listOf(directory)};
  if (!inTable("*.app *.xcframework", directory.path) || bundle.list.type() != EntryType::File) return bundle;
  auto bytes = directory.tree->read(bundle.list.path);
  Expected<llvm::json::Object> list = bytes ? parsePlist((*bytes)->getBuffer()) : bytes.takeError();
  if (list) {
    (isApp(directory) ? readApp : readXcframework)(directory, *list, bundle);
  } else {
    bundle.problem = llvm::toString(list.takeError());
  }
  return bundle;
}

}  // namespace linkproof
