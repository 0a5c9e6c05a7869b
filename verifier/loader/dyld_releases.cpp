#include "loader/dyld_releases.h"

namespace linkproof {
namespace {

/// A macOS release or SDK, which stands for those that Apple's other systems had at the same time.
constexpr Version macOs(unsigned major, unsigned minor = 0) {
  return {{major, minor}};
}

constexpr Version kAnySdk = {};
constexpr Version kNewestSdk = macOs(1000);
constexpr Version kNever = macOs(1001);

// dyld-1284 to 1286; dyld-1323 to 1378; and one that is known only from public reports. Those before them
// validate nothing as they load.
constexpr std::array kDyldReleases = {macOs(15, 4), macOs(26), macOs(27)};

/// For each release, the oldest SDK whose files it checks.
using Sdks = std::array<Version, kDyldReleases.size()>;

constexpr Sdks inAll(Version sdk) {
  return {sdk, sdk, sdk};
}
constexpr Sdks from26(Version sdk) {
  return {kNever, sdk, sdk};
}
constexpr Sdks from27(Version sdk) {
  return {kNever, kNever, sdk};
}

struct CheckedSdks {
  DyldCheck check;
  Sdks library;
  Sdks program;
};

// From mach_o/Policy.cpp of each release. The published ones have the checks of __LINKEDIT's tables too, and
// do not make them as they load.
constexpr CheckedSdks kCheckedSdks[] = {
    {DyldCheck::Headers, inAll(kAnySdk), from26(kAnySdk)},
    {DyldCheck::Uuid, inAll(macOs(12)), from26(macOs(26))},
    {DyldCheck::LinkedDylib, inAll(macOs(15, 4)), from26(macOs(15, 4))},
    {DyldCheck::RepeatedDylib, {macOs(15), macOs(26), macOs(26)}, from26(macOs(26))},
    {DyldCheck::RepeatedRunPath, {macOs(15, 4), macOs(26), macOs(26)}, from26(macOs(26))},
    {DyldCheck::TextPermissions, inAll(macOs(10, 15)), from26(macOs(10, 15))},
    {DyldCheck::DataPermissions, inAll(macOs(26)), from26(macOs(26))},
    {DyldCheck::LinkEditPermissions, inAll(macOs(10, 11)), from26(macOs(26))},
    {DyldCheck::SectionEnds, inAll(macOs(11)), from26(macOs(11))},
    {DyldCheck::SegmentOrder, inAll(macOs(10, 15)), from26(macOs(26))},
    {DyldCheck::SegmentNames, from26(macOs(26)), from26(macOs(26))},
    {DyldCheck::LinkEditTables, from27(macOs(10, 14)), inAll(kNever)},
    {DyldCheck::SignatureAlignment, from27(macOs(10, 15)), inAll(kNever)},
    {DyldCheck::StringTableAlignment, from27(macOs(27)), inAll(kNever)},
};

const Sdks& checkedSdks(const Image& image, DyldCheck check) {
  const CheckedSdks& row =
      *llvm::find_if(kCheckedSdks, [&](const CheckedSdks& other) { return other.check == check; });
  return image.kind == ImageKind::Executable ? row.program : row.library;
}

/// How far a system's numbers were ahead of macOS's, until all became 26.
int leadOf(Platform platform) {
  switch (platform) {
    case Platform::MacOs:
    case Platform::Unknown:
      return 0;
    case Platform::WatchOs:
    case Platform::WatchOsSimulator:
      return -4;
    case Platform::VisionOs:
    case Platform::VisionOsSimulator:
      return -13;
    default:
      return 3;
  }
}

Version onPlatform(Version release, Platform platform) {
  if (leadOf(platform) == 0 || release.parts[0] >= 26 || !release) return release;
  const bool tenPoint = release.parts[0] == 10;  // 10.15 came a year before 11
  const int major = static_cast<int>(tenPoint ? release.parts[1] - 5 : release.parts[0]) + leadOf(platform);
  return {{static_cast<unsigned>(std::max(major, 1)), tenPoint ? 0 : release.parts[1]}};
}

/// The SDK as dyld dates it, in Platform.cpp.
Version datedSdk(const Image& image) {
  const Version sdk = image.macho.sdk;
  const Platform platform = image.platform();
  if (statesNoSdk(image)) return kNewestSdk;
  // The betas of 26 went on with each system's own numbers.
  if (sdk >= onPlatform(macOs(16), platform)) return std::max(sdk, macOs(26));
  if (platform != Platform::MacOs || sdk.parts[0] != 10) return sdk;
  // The SDK of a spring update of 10.x is dated two years early, and so before the release a year older.
  const unsigned minor = sdk.parts[2] >= 4 ? std::max(sdk.parts[1], 2U) - 2 : sdk.parts[1];
  return minor > 15 ? macOs(minor - 5) : macOs(10, minor);
}

}  // namespace

std::string Refusers::describe(const Image& image) const {
  const StringRef system = image.platforms.empty() ? "macOS" : image.systemName();
  return until ? cat(system, " ", from.str(), " and later, before ", until.str())
               : cat(system, " ", from.str(), " and later");
}

std::optional<Refusers> refusersOf(const Image& image, DyldCheck check) {
  const Version sdk = datedSdk(image);
  std::optional<Refusers> found;
  for (const auto& [release, oldest] : llvm::zip(kDyldReleases, checkedSdks(image, check))) {
    const bool checks = sdk >= onPlatform(oldest, image.platform());
    const Version number = onPlatform(release, image.platform());
    if (checks && !found) found = Refusers{number, {}};
    if (!checks && found && !found->until) found->until = number;
  }
  return found && found->until && image.minOs >= found->until ? std::nullopt : found;
}

Version firstCheckedSdk(const Image& image, DyldCheck check) {
  return onPlatform(*llvm::min_element(checkedSdks(image, check)), image.platform());
}

// dyld subtracts 10.0 from the number, which wraps round.
bool statesNoSdk(const Image& image) {
  return image.platform() == Platform::MacOs && image.macho.sdk < macOs(10);
}

}  // namespace linkproof
