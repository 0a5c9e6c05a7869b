// The tags of a wheel: what its file name and WHEEL promise.
#pragma once

#include "target/target.h"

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
/// The tags in the text of a WHEEL file.
std::vector<WheelTag> tagsInWheelFile(StringRef text);

struct WheelPlatform {
  Target system;  ///< its platform is unknown for plain `linux_*`
  Strings arches;
};

/// Nothing for `any`, and for platforms that have no table here.
std::optional<WheelPlatform> parsePlatformTag(StringRef tag);

/// The releases of CPython that install a wheel with a tag, if it names one.
std::optional<Claim> pythonOf(const WheelTag& tag);

/// A CPU as the tags of Linux and of Android spell it.
StringRef linuxArchTag(StringRef arch);
StringRef androidAbiTag(StringRef arch);

/// Why no installer on any machine takes a tag, if none does.
std::optional<std::string> whyNeverPicked(const WheelTag& tag);

}  // namespace linkproof
