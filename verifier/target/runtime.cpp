#include "target/runtime.h"

namespace linkproof {
namespace {

struct RuntimeNames {
  StringRef name;
  StringRef beforeNumber;
  bool hasMinor = true;
};

// In the order of the enum.
constexpr RuntimeNames kNames[] = {{"", ""},
                                   {"macos", "macOS "},
                                   {"ios", "iOS "},
                                   {"maccatalyst", "Mac Catalyst "},
                                   {"tvos", "tvOS "},
                                   {"watchos", "watchOS "},
                                   {"visionos", "visionOS "},
                                   {"glibc", "glibc "},
                                   {"libstdc++", "GLIBCXX_"},
                                   {"musl", "musl "},
                                   {"android", "Android API level ", false},
                                   {"windows", "Windows ", false},
                                   {"python", "Python "},
                                   {"node", "Node ", false}};

const RuntimeNames& namesOf(Runtime runtime) {
  return kNames[static_cast<size_t>(runtime)];
}

}  // namespace

StringRef runtimeName(Runtime runtime) {
  return namesOf(runtime).name;
}

std::optional<Runtime> runtimeNamed(StringRef name) {
  for (size_t index = 1; index < std::size(kNames); ++index) {
    if (kNames[index].name == name) return static_cast<Runtime>(index);
  }
  return std::nullopt;
}

std::string releaseNumber(Runtime runtime, Version release) {
  return namesOf(runtime).hasMinor ? release.str() : cat(release.parts[0]);
}

std::string describeRelease(Runtime runtime, Version release) {
  return cat(namesOf(runtime).beforeNumber, releaseNumber(runtime, release));
}

Runtime runtimeOf(Format format, Platform platform) {
  switch (platform) {
    case Platform::Unknown:
      return format == Format::Elf     ? Runtime::Glibc
             : format == Format::MachO ? Runtime::MacOs
                                       : Runtime::Windows;
    case Platform::Glibc:
      return Runtime::Glibc;
    case Platform::Musl:
      return Runtime::Musl;
    case Platform::Android:
      return Runtime::Android;
    case Platform::Windows:
      return Runtime::Windows;
    case Platform::MacOs:
      return Runtime::MacOs;
    case Platform::Ios:
    case Platform::IosSimulator:
      return Runtime::Ios;
    case Platform::MacCatalyst:
      return Runtime::MacCatalyst;
    case Platform::TvOs:
    case Platform::TvOsSimulator:
      return Runtime::TvOs;
    case Platform::WatchOs:
    case Platform::WatchOsSimulator:
      return Runtime::WatchOs;
    case Platform::VisionOs:
    case Platform::VisionOsSimulator:
      return Runtime::VisionOs;
    default:
      return Runtime::None;
  }
}

std::optional<Claim> claimOfPythonTag(StringRef number) {
  unsigned minor = 0;
  if (!number.consume_front("3") || number.consumeInteger(10, minor) || number.contains('d'))
    return std::nullopt;
  return Claim{.releases = {{{3, minor}}, {{3, minor}}}, .freeThreaded = number.starts_with("t")};
}

void widen(Releases& releases, Runtime runtime, const Claim& claim) {
  const auto [entry, isNew] = releases.try_emplace(runtime, claim);
  if (isNew) return;
  Claim& known = entry->second;
  const Span both = known.releases.joined(claim.releases);
  const bool bothStableAbis = known.stableAbi && claim.stableAbi && known.freeThreaded != claim.freeThreaded;
  if (claim.releases.first < known.releases.first ||
      (claim.releases.first == known.releases.first && known.unsure))
    known = claim;
  known.releases = both;
  known.freeThreaded = known.freeThreaded || bothStableAbis;
}

}  // namespace linkproof
