// The symbols of a Mach-O image: bind opcodes or chained fixups, the export trie, and the symbol table.
#pragma once

#include <bitset>

#include "image/image.h"

namespace linkproof {

struct MachOTables {
  StringRef binds;
  StringRef lazyBinds;
  StringRef chainedFixups;
  std::optional<StringRef> exportTrie;  ///< absent before Mac OS X 10.6, and in objects
  StringRef symbols;
  StringRef strings;
  uint32_t firstExternal = 0;
  std::bitset<256> writableSections;
  size_t dependencyCount = 0;
  llvm::endianness order = llvm::endianness::little;
  bool wide = true;
  bool object = false;
  bool flatNamespace = false;
};

std::unique_ptr<Symbols> machOSymbols(const MachOTables& tables);

}  // namespace linkproof
