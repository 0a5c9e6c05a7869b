// Reads a zip file, a tar file or a .deb through libarchive, keeping only the members that a check can need.
#pragma once

#include <atomic>

#include "tree/extent.h"
#include "tree/spool.h"
#include "tree/tree.h"

namespace linkproof {

struct Member {
  std::string name;  ///< with forward slashes, and no `.` or `..`
  EntryType type = EntryType::File;
  std::string linkTarget;
  bool hardLink = false;
  std::string head;
  const Spool* spool = nullptr;  ///< null if only the head was kept
  uint64_t offset = 0;
  uint64_t size = 0;
  std::optional<uint64_t> storedAt;  ///< in a zip file, if it is not compressed

  Expected<std::unique_ptr<llvm::MemoryBuffer>> read() const;
};

struct Unpacked {
  std::vector<Member> members;
  std::shared_ptr<Spools> spools;
};

/// What a package and all the packages inside it have come to. The limits are on the sum.
struct Budget {
  std::atomic<size_t> members = 0;
  std::atomic<uint64_t> bytes = 0;

  Error spend(uint64_t size);
  bool isSpent() const;
};

/// Whether a member is needed whole.
using Keep = llvm::function_ref<bool(StringRef name, StringRef head)>;

/// Whether a file starts as a zip file, a .deb or a compressed stream, or is named as a plain tar file, or as
/// a zip file that a script launches.
bool looksLikePackage(StringRef name, StringRef head);

/// Only one thread may call these at a time.
Expected<Unpacked> unpack(const Extent& file, Keep keep, Budget& budget);
Expected<Unpacked> unpack(const std::string& path, Keep keep, Budget& budget);

}  // namespace linkproof
