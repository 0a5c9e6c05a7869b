// Which one program will load a file, told from the user's word, the file itself and its input. Its name is
// no evidence.
#pragma once

#include "verdict/load_result.h"

namespace linkproof {

/// Before binding: by what is loaded already, and by the file's entry point.
void findHost(const Deployment& deployment, LoadResult& process);

/// After binding, if that showed no runtime: by what stays unbound, or else by the input. Returns whether the
/// process has more images now.
bool findHostByImports(const Deployment& deployment, LoadResult& process);

/// Whether one of a process's images is such a host itself.
bool holdsHost(const LoadResult& process, const HostKind& kind, bool amongHosts = false);

}  // namespace linkproof
