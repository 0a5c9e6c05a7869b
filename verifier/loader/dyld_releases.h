// Which releases of dyld make each check of a file. A release makes most checks only of files that were built
// with a recent SDK, so that old files go on loading.
#pragma once

#include "image/image.h"

namespace linkproof {

enum class DyldCheck : uint8_t {
  Headers,  ///< those that go by no SDK
  Uuid,
  LinkedDylib,
  RepeatedDylib,
  RepeatedRunPath,
  TextPermissions,
  DataPermissions,
  LinkEditPermissions,
  SectionEnds,
  SegmentOrder,
  SegmentNames,
  LinkEditTables,
  SignatureAlignment,
  StringTableAlignment,
};

/// A run of releases of the image's own system.
struct Refusers {
  Version from;
  Version until;  ///< the first that loads it again, if one does

  /// "macOS 15.4 and later", "iOS from 18.4 until 26".
  std::string describe(const Image& image) const;
};

/// The releases that refuse an image which fails a check, if any does.
std::optional<Refusers> refusersOf(const Image& image, DyldCheck check);

/// The oldest SDK of the image's system with which some release would make a check of it.
Version firstCheckedSdk(const Image& image, DyldCheck check);

/// Whether dyld takes the image for one of the newest SDK, because it states none.
bool statesNoSdk(const Image& image);
inline constexpr StringRef kNoSdk = "it states no SDK version, so dyld applies its newest rules";

}  // namespace linkproof
