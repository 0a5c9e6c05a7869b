// What became of each library and each import that the loader did not find.
#pragma once

#include <map>

#include "target/runtime.h"

namespace linkproof {

enum class LibraryStatus : uint8_t {
  Found,
  Missing,
  InPartialLayer,
  InSystem,  ///< the target system is known to have it, and its exports are not known
  InHost,    ///< the host has loaded it
  Optional,
};

enum class ImportStatus : uint8_t {
  Bound,    ///< to null, to the host's table, or under another name
  Assumed,  ///< it names a library of the system or the host that has no table. The linker saw it there
  // Each of these names the unseen thing that may supply it.
  InAbsentLibrary,
  InFramework,  ///< a framework in the process loads others, which no SDK lists
  InLaterRelease,
  InUnseenHost,
  InPartialLayer,
  LeftToProgram,
  // With each of these it does not load.
  VersionMissing,  ///< the version's finding speaks for it
  TooNew,          ///< the system has it only from a release above the minimum version
  HostLacks,       ///< a release of the host that the file claims has no such name
  NotExported,
  NotWeak,    ///< dyld seeks a weak definition, and not in the library that has the name
  Incurable,  ///< no other file can define it
};

/// What reports count, from best to worst. An import has the worst of its fates in all processes.
enum class Fate : uint8_t { Bound, Assumed, Accepted, Unverified, Missing };

inline constexpr std::pair<Fate, StringRef> kFateNames[] = {{Fate::Bound, "bound"},
                                                            {Fate::Missing, "missing"},
                                                            {Fate::Accepted, "accepted"},
                                                            {Fate::Assumed, "assumed"},
                                                            {Fate::Unverified, "unverified"}};

using ImportCounts = std::map<Fate, size_t>;

Fate fateOf(ImportStatus status);

/// The first release that has what is too new, or the first claimed release of a host that lacks a name.
struct Release {
  Runtime runtime = Runtime::None;
  Version number;
  bool after = false;  ///< it came at some time after that release
};

}  // namespace linkproof
