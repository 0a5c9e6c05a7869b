#include "package/version_range.h"

namespace linkproof {
namespace {

Version takeNumber(StringRef& text) {
  Version version;
  for (unsigned& part : version.parts) {
    if (text.consumeInteger(10, part) || !text.consume_front(".")) break;
  }
  text = text.drop_until(
      [](char letter) { return letter == ' ' || letter == ',' || letter == '<' || letter == '>'; });
  return version;
}

Version firstParts(Version version, size_t parts) {
  std::fill(version.parts.begin() + static_cast<std::ptrdiff_t>(parts), version.parts.end(), 0);
  return version;
}

/// One alternative, all of whose comparisons hold.
Span spanOfAll(StringRef text, size_t parts) {
  Span span;
  while (text.find_if(llvm::isDigit) != StringRef::npos) {
    const StringRef comparison = text.take_until(llvm::isDigit);
    text = text.substr(comparison.size());
    const Version whole = takeNumber(text);
    Version release = firstParts(whole, parts);
    if (comparison.contains('!')) continue;
    if (comparison.contains('<') || comparison.contains(" - ")) {
      const bool excluded = comparison.contains('<') && !comparison.contains('=') && release == whole;
      if (excluded && release.parts[parts - 1] == 0) {
        release = {};  // `<4.0` says nothing of the last 3.x
      } else if (excluded) {
        --release.parts[parts - 1];
      }
      span.last = release;
    } else {
      span = {release, comparison.contains('>') ? span.last : release};
    }
  }
  return span;
}

}  // namespace

std::optional<Span> spanOfRange(StringRef range, size_t parts) {
  std::optional<Span> all;
  for (const StringRef alternative : piecesOf(range, '|')) {
    const Span span = spanOfAll(alternative, parts);
    all = all ? all->joined(span) : span;
  }
  return all && all->first ? all : std::nullopt;
}

}  // namespace linkproof
