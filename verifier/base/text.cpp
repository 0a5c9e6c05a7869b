#include "base/text.h"

#include <llvm/Support/ConvertUTF.h>

namespace linkproof {

std::vector<StringRef> piecesOf(StringRef text, char separator) {
  std::vector<StringRef> pieces;
  for (const StringRef piece : llvm::split(text, separator)) {
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

std::vector<StringRef> lines(StringRef text) {
  std::vector<StringRef> found;
  while (!text.empty()) {
    const StringRef line = text.take_front(text.find_first_of("\r\n"));
    text = text.substr(line.size() + 1);
    if (!line.trim().empty()) found.push_back(line.trim());
  }
  return found;
}

std::string decodeText(StringRef bytes) {
  bytes.consume_front("\xEF\xBB\xBF");
  std::string text = bytes.str();  // aligned, as the conversion needs
  const llvm::ArrayRef<char> wide(text.data(), text.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(wide) && llvm::convertUTF16ToUTF8String(wide, converted)) return converted;
  return text;
}

std::string counted(size_t count, StringRef noun) {
  return cat(count, " ", noun, count == 1 ? "" : "s");
}

std::string abridged(const Strings& items, size_t shown) {
  if (items.size() <= shown) return llvm::join(items, ", ");
  const auto end = items.begin() + static_cast<std::ptrdiff_t>(shown);
  return cat(llvm::join(items.begin(), end, ", "), " and ", items.size() - shown, " more");
}

// Only a pattern that starts with the text's first letter, or with a star, can match. This runs for
// every unbound import, so those are found by memchr and not by splitting the table.
bool inTable(StringRef patterns, StringRef text) {
  for (const char first : {text.empty() ? '*' : text.front(), '*'}) {
    for (size_t at = patterns.find(first); at != StringRef::npos; at = patterns.find(first, at + 1)) {
      if (at != 0 && patterns[at - 1] != ' ') continue;
      const StringRef pattern = patterns.slice(at, patterns.find(' ', at));
      const auto [head, tail] = pattern.split('*');
      const bool fits =
          text.size() >= head.size() + tail.size() && text.starts_with(head) && text.ends_with(tail);
      if (head.size() == pattern.size() ? text == pattern : fits) return true;
    }
  }
  return false;
}

std::string nearestWord(StringRef mistyped, const Strings& words) {
  std::string best;
  auto bestDistance = static_cast<unsigned>(std::max<size_t>(2, mistyped.size() / 3)) + 1;
  for (const std::string& word : words) {
    const bool abbreviates = mistyped.size() > 3 && StringRef(word).starts_with(mistyped);
    const unsigned distance = abbreviates ? 2 : mistyped.edit_distance_insensitive(word, true, bestDistance);
    if (distance < bestDistance) {
      best = word;
      bestDistance = distance;
    }
  }
  return best;
}

}  // namespace linkproof
