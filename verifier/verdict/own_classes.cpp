#include "verdict/own_classes.h"

namespace linkproof {
namespace {

/// The scope of a member: `2ns1C` for `_ZN2ns1CC2Ev` and for `_ZNK2ns1C3getEv`. Nothing for a template's,
/// which is inline.
StringRef classOf(StringRef symbol, bool anyMember) {
  if (!symbol.consume_front("_ZN")) return {};
  symbol.consume_front("K");
  StringRef rest = symbol;
  StringRef last = rest;
  for (size_t length = 0; !rest.empty() && llvm::isDigit(rest[0]);) {
    last = rest;
    if (rest.consumeInteger(10, length)) return {};
    rest = rest.substr(length);
  }
  if (inTable("C1E* C2E* D1E* D2E*", rest)) return symbol.drop_back(rest.size());
  return anyMember && rest.starts_with("E") ? symbol.drop_back(last.size()) : StringRef();
}

}  // namespace

bool OwnClasses::owns(const Image& image, StringRef symbol) {
  StringRef name = undecorated(image.format, symbol);
  if (!name.consume_front("_ZTV")) return false;
  if (name.consume_front("N")) name.consume_back("E");
  const auto [entry, isNew] = classes_.try_emplace(&image);
  if (isNew) {
    image.symbols->forEach([&, &classes = entry->second](const Symbol& other) {
      // A hidden definition has lost the mark of an inline one.
      const bool isOutOfLine =
          other.defined && !other.weak && (other.exported || image.kind == ImageKind::Object);
      if (isOutOfLine)
        classes.insert(classOf(undecorated(image.format, other.name), image.kind == ImageKind::Object));
    });
  }
  return !name.empty() && entry->second.contains(name);
}

}  // namespace linkproof
