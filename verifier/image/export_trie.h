// Mach-O's prefix tree of exports. LLVM can only list one; binding needs to look names up in it.
#pragma once

#include "image/image.h"

namespace linkproof {

std::optional<Export> findInTrie(StringRef trie, StringRef name);

/// The names given to `visit` last only for the call.
void forEachInTrie(StringRef trie, SymbolVisitor visit);

}  // namespace linkproof
