// What an image takes from its system and its host, and since which release those have it. The tables say so
// whether they or the real files were loaded.
#pragma once

#include "target/host_api.h"
#include "verdict/load_result.h"

namespace linkproof {

struct SystemNeed {
  Runtime runtime = Runtime::None;
  Version since;
  Span known;                      ///< what the table covers
  const Import* import = nullptr;  ///< null for an ELF version that no symbol has
  StringRef library;
  StringRef version;
  bool optional = false;
  Version lackedBy;  ///< the last release that is known to lack it, if those between are not known

  /// Whether all that is known is that it came after the table's end.
  bool isPastTable() const { return since > known.last && !inTable("GLIBC_2* GLIBCXX_3*", version); }
};

/// `hostIsOpen`: a program that is not known may have loaded more of the system.
std::vector<SystemNeed> systemNeeds(const LoadResult& process, const Node& node, bool hostIsOpen);

/// The hosts of a process that have releases, whether a table or the real one is loaded.
std::vector<const HostKind*> hostsWithReleases(const LoadResult& process);

/// Sets the releases of its hosts that a process's target has.
void claimHostReleases(const Claims& claims, LoadResult& process);

struct HostNeed {
  const Import* import = nullptr;
  std::vector<Version> lacking;  ///< not empty
};

/// The imports that an image takes from a host, and that some release lacks.
std::vector<HostNeed> hostNeeds(const LoadResult& process, const Node& node, const HostKind& host,
                                const Claim& claim);

}  // namespace linkproof
