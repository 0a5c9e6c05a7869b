// Names come from users' files. In every report they stay text.
#pragma once

#include "base/text.h"

namespace linkproof {

/// The text with `\xNN` in place of each byte of invalid UTF-8, and of each character that a
/// terminal, an XML parser or a CI log would act on.
std::string printable(StringRef text);

/// A long C++ name with its deepest template arguments left out.
std::string shortened(StringRef text);

/// A path from the root of the checkout, where a CI service can find it.
std::string workspacePath(StringRef path);

}  // namespace linkproof
