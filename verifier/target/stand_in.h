// A loader sees a table as one more image, as it sees a .tbd stub. The image exports what any known release
// does. Whether the releases that a file claims have each name is asked afterwards.
#pragma once

#include "target/table.h"
#include "target/target.h"

namespace linkproof {

/// `tables` and `libraries` are names with spaces between. The same arguments give the same image.
const Image& standIn(const Target& target, StringRef tables, StringRef libraries);

/// The CPU as the tables name it.
StringRef tableArch(StringRef arch);

}  // namespace linkproof
