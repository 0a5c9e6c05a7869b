// What this machine's own loader runs. That is a fact about its files: the verifier may be built for another
// C library, or be running under emulation.
#pragma once

#include "image/store.h"
#include "target/target.h"

namespace linkproof {

/// Whether the libraries on this disk are those that a file for `target` would get here. A Mac and Windows
/// never say yes: a Mac's system libraries are on no disk, and the tables stand for both.
bool machineRuns(const Target& target, const Store& store);

/// Where this machine keeps the system's DLLs for a CPU, if it is Windows and runs that CPU's programs.
std::optional<Place> machineDllDirectory(StringRef arch);

}  // namespace linkproof
