#include "plan/own_classes.h"

namespace linkproof {
namespace {

/// The scope of a constructor or destructor: `2ns1C` for `_ZN2ns1CC2Ev`. Nothing for a template's, which is
/// inline.
StringRef constructedClass(StringRef symbol) {
  if (!symbol.consume_front("_ZN")) return {};
  StringRef rest = symbol;
  for (size_t length = 0; !rest.empty() && llvm::isDigit(rest[0]) && !rest.consumeInteger(10, length);)
    rest = rest.substr(length);
  return inTable("C1E* C2E* D1E* D2E*", rest) ? symbol.drop_back(rest.size()) : StringRef();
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
      if (isOutOfLine) classes.insert(constructedClass(undecorated(image.format, other.name)));
    });
  }
  return !name.empty() && entry->second.contains(name);
}

}  // namespace linkproof
