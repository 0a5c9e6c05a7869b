// Where the zip archive lies in a file that has a script before it, or a long comment after it.
#pragma once

#include "tree/extent.h"

namespace linkproof {

/// From the first member to the end record, or nothing if no end record with its comment ends the file.
Expected<std::optional<Extent>> zipBounds(const Extent& file);

}  // namespace linkproof
