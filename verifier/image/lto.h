// Objects for link-time optimisation hold a compiler's own code, and a table of symbols for the linker.
#pragma once

#include "image/object.h"

namespace linkproof {

enum class LtoKind : uint8_t {
  None,  ///< machine code, which a "fat" LTO object has too
  Gcc,
  Llvm,
};

LtoKind ltoKindOf(const Image& object);

bool isBitcode(StringRef bytes);
/// With no symbols if the bitcode has no table of them.
Image readBitcode(StringRef bytes);
/// The CPU in its target triple. Empty for any other file.
StringRef bitcodeArch(StringRef bytes);
StringRef bitcodeDirectives(StringRef bytes);

constexpr StringRef kGccLtoSymbolSection = ".gnu.lto_.symtab";

/// Gives an object of GCC's the symbols in its sections of that name, unless it has machine code.
void addGccLtoSymbols(Image& object, const std::vector<Section>& sections);

std::vector<StringRef> strongDefinitionsOfLto(const Image& object);

}  // namespace linkproof
