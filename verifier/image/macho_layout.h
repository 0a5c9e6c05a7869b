// How a loadable Mach-O image lies in its file. dyld validates this before it looks at any symbol.
#pragma once

#include <optional>

#include "base/text.h"

namespace linkproof {

struct MachOLayout {
  struct Range {
    uint64_t begin = 0;
    uint64_t size = 0;

    uint64_t end() const { return begin + size; }
    bool overlaps(Range other) const {
      return size != 0 && other.size != 0 && begin < other.end() && other.begin < end();
    }
  };
  struct Segment {
    StringRef name;
    Range memory;
    Range file;
    uint32_t protection = 0;
    uint32_t flags = 0;
    StringRef sectionBefore;  ///< one that starts below the segment
    StringRef sectionBeyond;  ///< one that ends above it
  };
  /// One table in __LINKEDIT.
  struct Table {
    StringRef name;
    Range file;
    uint32_t alignment = 1;
  };

  std::vector<Segment> segments;
  std::vector<Table> tables;  ///< those that are not empty
  StringRef rebases;          ///< opcodes
  StringRef binds;
  StringRef chains;
  uint64_t headerSize = 0;   ///< with the load commands
  uint64_t sliceOffset = 0;  ///< in a universal file
  uint32_t pointerSize = 8;
  uint32_t flags = 0;
  uint32_t uuids = 0;
  uint32_t installNames = 0;
  uint32_t entryPoints = 0;
  uint32_t fixupEncodings = 0;  ///< of relocations, opcodes and chains
  bool chainedFixups = false;
  std::string sliceFault;  ///< what is wrong with the list of slices of its universal file
  bool forSharedCache = false;
};

}  // namespace linkproof
