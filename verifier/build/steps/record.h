// What a check read, and how it ended. It is repeated when that no longer matches the disk, and only then.
#pragma once

#include "build/steps/checks.h"
#include "tree/journal.h"

namespace linkproof {

/// From best to worst.
enum class Freshness : uint8_t {
  Current,
  Changed,      ///< a file that it read, or its options
  LinkedSince,  ///< or an archive that went into the link has changed, or there is no record
};

struct Record {
  Freshness freshness = Freshness::LinkedSince;
  bool isFinal = true;  ///< or else it waits for the rest of the build
  Strings said;         ///< the findings that it has printed
};

class Records {
 public:
  explicit Records(const Requests& requests);

  Record read(const BuildCheck& check);
  Error write(const BuildCheck& check, const Record& record, const Journal& reads, const Build& build) const;
  /// Touching it makes Ninja and Make link a target again.
  std::string triggerOf(StringRef target) const { return cat(directory_, "/", target, ".trigger"); }

 private:
  std::string pathOf(const BuildCheck& check) const;
  std::string fingerprintOf(const BuildCheck& check) const;

  const Requests& requests_;
  std::string directory_;
  std::string common_;                   ///< what every fingerprint covers
  llvm::StringMap<std::string> states_;  ///< most records name the same system libraries
};

/// The same in every step, whichever directory it runs in.
std::string keyOf(const Finding& finding);

}  // namespace linkproof
