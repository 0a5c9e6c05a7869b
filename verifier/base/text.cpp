#include "base/text.h"

namespace linkproof {

std::vector<StringRef> piecesOf(StringRef text, char separator) {
  std::vector<StringRef> pieces;
  for (const StringRef piece : llvm::split(text, separator)) {
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

std::vector<StringRef> lines(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  std::vector<StringRef> found;
  while (!text.empty()) {
    const StringRef line = text.take_front(text.find_first_of("\r\n"));
    text = text.substr(line.size() + 1);
    if (!line.trim().empty()) found.push_back(line.trim());
  }
  return found;
}

std::string counted(size_t count, StringRef noun) {
  return cat(count, " ", noun, count == 1 ? "" : "s");
}

std::string abridged(const Strings& items, size_t shown) {
  if (items.size() <= shown) return llvm::join(items, ", ");
  const auto end = items.begin() + static_cast<std::ptrdiff_t>(shown);
  return cat(llvm::join(items.begin(), end, ", "), " and ", items.size() - shown, " more");
}

bool inTable(StringRef patterns, StringRef text) {
  return llvm::any_of(llvm::split(patterns, ' '), [text](StringRef pattern) {
    if (pattern.empty() || (pattern[0] != '*' && !text.starts_with(pattern.take_front()))) return false;
    const auto [head, tail] = pattern.split('*');
    if (head.size() == pattern.size()) return text == pattern;
    return text.size() >= head.size() + tail.size() && text.starts_with(head) && text.ends_with(tail);
  });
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
