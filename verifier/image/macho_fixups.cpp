#include "image/macho_fixups.h"

#include <llvm/BinaryFormat/MachO.h>

#include "base/bytes.h"

namespace linkproof {
namespace {

namespace macho = llvm::MachO;

constexpr int kThreadedOpcode = 0xD0;  // early arm64e

const MachOLayout::Segment* readOnlySegment(const MachOLayout& layout, size_t index) {
  const bool isIt =
      index < layout.segments.size() && (layout.segments[index].protection & macho::VM_PROT_WRITE) == 0;
  return isIt ? &layout.segments[index] : nullptr;
}

const MachOLayout::Segment* readOnlyInRebases(const MachOLayout& layout) {
  const MachOLayout::Segment* readOnly = nullptr;
  for (Cursor cursor(layout.rebases); !cursor.atEnd();) {
    const auto byte = cursor.read<uint8_t>();
    switch (byte & macho::REBASE_OPCODE_MASK) {
      case macho::REBASE_OPCODE_SET_TYPE_IMM:
      case macho::REBASE_OPCODE_ADD_ADDR_IMM_SCALED:
        break;
      case macho::REBASE_OPCODE_SET_SEGMENT_AND_OFFSET_ULEB:
        readOnly = readOnlySegment(layout, byte & macho::REBASE_IMMEDIATE_MASK);
        [[fallthrough]];
      case macho::REBASE_OPCODE_ADD_ADDR_ULEB:
        cursor.leb128();
        break;
      case macho::REBASE_OPCODE_DO_REBASE_ULEB_TIMES_SKIPPING_ULEB:
        cursor.leb128();
        [[fallthrough]];
      case macho::REBASE_OPCODE_DO_REBASE_ULEB_TIMES:
      case macho::REBASE_OPCODE_DO_REBASE_ADD_ADDR_ULEB:
        cursor.leb128();
        [[fallthrough]];
      case macho::REBASE_OPCODE_DO_REBASE_IMM_TIMES:
        if (readOnly != nullptr) return readOnly;
        break;
      default:
        return nullptr;
    }
  }
  return nullptr;
}

// Each segment has a list of where the chain of each page starts, so no chain need be followed.
const MachOLayout::Segment* readOnlyInChains(const MachOLayout& layout) {
  const StringRef starts = layout.chains.substr(Cursor(layout.chains, 4).read<uint32_t>());
  Cursor offsets(starts);
  const size_t count = std::min<size_t>(offsets.read<uint32_t>(), layout.segments.size());
  for (size_t index = 0; index < count; ++index) {
    const auto offset = offsets.read<uint32_t>();
    const MachOLayout::Segment* readOnly = readOnlySegment(layout, index);
    if (offset == 0 || readOnly == nullptr) continue;
    Cursor pages(starts, uint64_t{offset} + offsetof(macho::dyld_chained_starts_in_segment, page_count));
    for (auto left = pages.read<uint16_t>(); left > 0 && !pages.atEnd(); --left) {
      if (pages.read<uint16_t>() != macho::DYLD_CHAINED_PTR_START_NONE) return readOnly;
    }
  }
  return nullptr;
}

}  // namespace

bool forEachBind(StringRef opcodes, bool lazy, llvm::function_ref<bool(const Bind&)> visit) {
  Bind bind;
  Cursor cursor(opcodes);
  while (!cursor.atEnd()) {
    const auto byte = cursor.read<uint8_t>();
    const int immediate = byte & macho::BIND_IMMEDIATE_MASK;
    switch (byte & macho::BIND_OPCODE_MASK) {
      case macho::BIND_OPCODE_DONE:  // in the lazy stream it ends one entry
        if (!lazy) return true;
        break;
      case macho::BIND_OPCODE_SET_DYLIB_ORDINAL_IMM:
        bind.ordinal = immediate;
        break;
      case macho::BIND_OPCODE_SET_DYLIB_ORDINAL_ULEB:
        bind.ordinal = static_cast<int64_t>(cursor.leb128());
        break;
      case macho::BIND_OPCODE_SET_DYLIB_SPECIAL_IMM:
        bind.ordinal = immediate == 0 ? 0 : immediate - 16;
        break;
      case macho::BIND_OPCODE_SET_SYMBOL_TRAILING_FLAGS_IMM:
        bind.name = cursor.string();
        bind.weak = (immediate & macho::BIND_SYMBOL_FLAGS_WEAK_IMPORT) != 0;
        break;
      case macho::BIND_OPCODE_SET_TYPE_IMM:
        break;
      case macho::BIND_OPCODE_SET_SEGMENT_AND_OFFSET_ULEB:
        bind.segment = static_cast<uint32_t>(immediate);
        [[fallthrough]];
      case macho::BIND_OPCODE_SET_ADDEND_SLEB:
      case macho::BIND_OPCODE_ADD_ADDR_ULEB:
        cursor.leb128();
        break;
      case macho::BIND_OPCODE_DO_BIND_ULEB_TIMES_SKIPPING_ULEB:
        cursor.leb128();
        [[fallthrough]];
      case macho::BIND_OPCODE_DO_BIND_ADD_ADDR_ULEB:
        cursor.leb128();
        [[fallthrough]];
      case macho::BIND_OPCODE_DO_BIND:
      case macho::BIND_OPCODE_DO_BIND_ADD_ADDR_IMM_SCALED:
        if (!visit(bind)) return false;
        break;
      case kThreadedOpcode:
        // Its binds only fill a table, and have no segment.
        if (immediate == 0) cursor.leb128();
        bind.segment = UINT32_MAX;
        break;
      default:
        return false;
    }
  }
  return !cursor.failed();
}

std::optional<Fixup> findReadOnlyFixup(const MachOLayout& layout) {
  Fixup found;
  // A lazy or weak bind only overwrites what a rebase or a plain bind has written.
  forEachBind(layout.binds, /*lazy=*/false, [&](const Bind& bind) {
    found = {readOnlySegment(layout, bind.segment), bind.name};
    return found.segment == nullptr;
  });
  if (found.segment == nullptr) found = {readOnlyInRebases(layout), ""};
  if (found.segment == nullptr && !layout.chains.empty()) found.segment = readOnlyInChains(layout);
  return found.segment != nullptr ? std::optional(found) : std::nullopt;
}

}  // namespace linkproof
