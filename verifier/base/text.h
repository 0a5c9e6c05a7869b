// Building and taking apart strings.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <type_traits>
#include <vector>

namespace linkproof {

using llvm::StringRef;
using Strings = std::vector<std::string>;

/// Concatenates strings and integers.
template <class... Parts>
std::string cat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part& part) {
    if constexpr (std::is_integral_v<Part>) {
      text += std::to_string(part);
    } else {
      text += std::string_view(StringRef(part));
    }
  };
  (append(parts), ...);
  return text;
}

/// The non-empty pieces of `text`.
std::vector<StringRef> piecesOf(StringRef text, char separator);

/// The trimmed, non-empty lines of a text, whatever its line ends.
std::vector<StringRef> lines(StringRef text);

/// A text file's bytes as UTF-8 with no byte order mark. Windows's tools write such marks, and UTF-16.
std::string decodeText(StringRef bytes);

/// "1 file", "2 files".
std::string counted(size_t count, StringRef noun);

/// "a, b, c and 4 more".
std::string abridged(const Strings& items, size_t shown = 3);

/// Whether `text` matches one of the space-separated patterns of a fact table. A pattern is a
/// literal with at most one `*`.
bool inTable(StringRef patterns, StringRef text);

/// The word most like `mistyped`, or nothing if none is close.
std::string nearestWord(StringRef mistyped, const Strings& words);

template <class Item, class Value>
void addOnce(std::vector<Item>& items, const Value& value) {
  if (!llvm::is_contained(items, value)) items.emplace_back(value);
}

}  // namespace linkproof
