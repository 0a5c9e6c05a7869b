// Names come from users' files. In every report they stay text.
#pragma once

#include "base/text.h"

namespace linkproof {

struct Finding;

/// The text with `\xNN` in place of each byte of invalid UTF-8, and of each character that a
/// terminal, an XML parser or a CI log would act on.
std::string printable(StringRef text);

/// A long C++ name with its deepest template arguments left out.
std::string shortened(StringRef text);

/// The file of a finding, without the directories that the reader knows.
std::string shortName(const Finding& finding);

/// A line of a finding, with paths from the working directory, the top of the sources or the finding's
/// package. A path in quotes, in a CMake call or joined to a flag stays whole, because it is meant to be
/// copied.
std::string withShortPaths(StringRef text, const Finding& finding);

/// A path from the root of the checkout, where a CI service can find it.
std::string workspacePath(StringRef path);

}  // namespace linkproof
