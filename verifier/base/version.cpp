#include "base/version.h"

namespace linkproof {

std::optional<Version> Version::parse(StringRef text) {
  Version version;
  for (unsigned& part : version.parts) {
    if (text.consumeInteger(10, part)) return std::nullopt;
    if (text.empty()) return version;
    if (!text.consume_front(".")) return std::nullopt;
  }
  return std::nullopt;
}

std::string Version::str() const {
  std::string text = cat(parts[0], ".", parts[1]);
  if (parts[2] != 0 || parts[3] != 0) text += cat(".", parts[2]);
  if (parts[3] != 0) text += cat(".", parts[3]);
  return text;
}

}  // namespace linkproof
