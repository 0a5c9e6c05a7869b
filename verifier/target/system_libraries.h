// Which libraries each system provides, and where the exports of each are listed.
#pragma once

#include "target/stand_in.h"

namespace linkproof {

struct SystemLibrary {
  StringRef names;                  ///< patterns
  StringRef table;                  ///< empty if its exports are not known
  Runtime runtime = Runtime::None;  ///< whose releases its table counts in
  StringRef brings;                 ///< the libraries that it loads
  bool cxxRuntime = false;
  bool versioned = false;
  StringRef like;      ///< with no table of its own, those of its counterparts on other systems
  StringRef prefixes;  ///< patterns that all its exports match, and no other library's

  /// Its table, if it has one for the target's CPU.
  const Table* tableFor(const Target& target) const;
  /// For one that has no table: whether a name is known to be of its kind, and so is assumed to be in it.
  bool isAssumedToExport(StringRef symbol) const;
  /// Then an import without a version was not found there at link time.
  bool versionsEverySymbol() const {
    return versioned || runtime == Runtime::Glibc || runtime == Runtime::Libstdcxx;
  }
};

/// `name` is a soname, an install name, or a DLL's name in lower case.
const SystemLibrary* findSystemLibrary(const Target& target, StringRef name);

/// The C++ library that an Android app brings, if that is what a name means.
const SystemLibrary* findAppLibrary(StringRef name);

/// Whether a run path names a directory that the target has too.
inline bool isSystemRunPath(StringRef path) {
  return inTable("/usr/lib /usr/lib/* /usr/lib64 /lib /lib64 /System/*", path);
}

/// Whether a path is that of a library which macOS has had for years.
bool isOnEveryMac(StringRef path);

/// Whether a C name, or an Objective-C class's, is formed as those of Apple's frameworks are.
bool isNamedAsFrameworksAre(StringRef name);

/// One of musl's files that are named for the CPU: `/lib/ld-musl-x86_64.so.1`.
std::string muslFile(StringRef prefix, StringRef arch, StringRef suffix);

/// Whether a DLL comes from the Visual C++ redistributable, which is no part of Windows.
bool isRedistributable(StringRef name);

/// Whether a DLL is the debug build of one of those, or of the C runtime. Only Visual Studio installs them.
bool isDebugRuntime(StringRef name);

/// Whether a mangled name belongs to the C++ standard library or its ABI support.
bool isStandardCxx(StringRef symbol);

}  // namespace linkproof
