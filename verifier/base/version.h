// Releases of systems, hosts and SDKs, which compare by their numbers.
#pragma once

#include <array>
#include <compare>
#include <optional>

#include "base/text.h"

namespace linkproof {

/// A dotted version of macOS, glibc or an SDK. All zero means "not stated".
struct Version {
  std::array<unsigned, 4> parts{};

  static std::optional<Version> parse(StringRef text);
  std::string str() const;
  explicit operator bool() const { return *this != Version{}; }
  auto operator<=>(const Version&) const = default;
};

}  // namespace linkproof
