// glibc's two records of where a system keeps its libraries.
#pragma once

#include <llvm/ADT/StringMap.h>

#include "tree/tree.h"

namespace linkproof {

/// The soname and path of each entry of ld.so.cache, less those that need a special CPU. Nothing if
/// the bytes are no cache: the loader ignores such a file.
std::optional<std::vector<std::pair<StringRef, StringRef>>> parseLdSoCache(StringRef bytes);

/// The directories of /etc/ld.so.conf and the files that it includes.
Strings readLdSoConf(const Tree& root);

}  // namespace linkproof
