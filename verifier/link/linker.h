// Which linker a link uses, and what that linker does unasked.
#pragma once

#include "link/inputs.h"

namespace linkproof {

enum class Linker : uint8_t { Gnu, Gold, Lld, Mold, Apple, Microsoft };

Linker linkerOf(const Link& link);

/// Whether the linker searches each archive once, where it stands on the line.
bool searchesArchivesInOrder(const Link& link);

/// Whether GCC drives the link.
bool isLinkedByGcc(const Link& link);

/// Whether even the C library comes from an archive.
bool isStaticLink(const Link& link);

/// The directories that the linker searches after those of its command.
Strings builtInDirectories(const Link& link);

/// What the shared inputs of an ELF link need, at any remove, sought as GNU ld seeks it.
std::vector<IndirectLibrary> findIndirectLibraries(const Link& link, const Store& store);

/// The directories in a variable of the environment.
Strings directoriesInEnvironment(StringRef variable);

}  // namespace linkproof
