// The places in a Mach-O image that dyld writes to. LLVM's iterators visit every patched address, and trust
// counts in the file. Only the names and the segments matter here, so the streams are decoded directly.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "image/macho_layout.h"

namespace linkproof {

struct Bind {
  StringRef name;
  int64_t ordinal = 0;
  uint32_t segment = 0;
  bool weak = false;
};

/// Gives each opcode that binds, until `visit` returns false. False then, and if they cannot be decoded.
bool forEachBind(StringRef opcodes, bool lazy, llvm::function_ref<bool(const Bind&)> visit);

struct Fixup {
  const MachOLayout::Segment* segment = nullptr;
  StringRef symbol;  ///< if a bind opcode names one
};

/// A fixup in a segment that is mapped without permission to write, if there is one.
std::optional<Fixup> findReadOnlyFixup(const MachOLayout& layout);

}  // namespace linkproof
