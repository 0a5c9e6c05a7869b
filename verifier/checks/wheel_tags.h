// The tags of a wheel: what its file name and WHEEL promise.
#pragma once

#include "image/target.h"
#include "tree/package.h"

namespace linkproof {

struct WheelTag {
  std::string python;
  std::string abi;
  std::string platform;

  std::string str() const { return cat(python, "-", abi, "-", platform); }
  auto operator<=>(const WheelTag&) const = default;
};

/// Expands a compressed set such as `py2.py3-none-any`, in order.
std::vector<WheelTag> parseTagSet(StringRef text);

/// The tags in a file name, or none if it is no wheel's name. A browser's ` (1)` is passed over.
std::vector<WheelTag> tagsInFileName(StringRef name);
std::vector<WheelTag> tagsInWheelFile(const Package& wheel);

/// Those of the file name, by which installers choose, or else those of WHEEL.
std::vector<WheelTag> promisedTags(const Package& wheel);

struct WheelPlatform {
  Format format = Format::Elf;
  Platform platform = Platform::Unknown;  ///< unknown for plain `linux_*`
  Version version;
  Strings arches;
};

/// Nothing for `any`, and for platforms that have no table here.
std::optional<WheelPlatform> parsePlatformTag(StringRef tag);

/// Every CPU that the wheel can be installed on.
Strings wheelArches(const Package& wheel);

}  // namespace linkproof
