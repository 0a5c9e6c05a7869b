// What each target system provides, and roughly what those libraries export.
#pragma once

#include "target/target.h"

namespace linkproof {

struct SystemLibrary {
  Format format;
  StringRef names;
  /// Patterns for its C names. They only narrow what an unseen library could be exporting: a match is
  /// reported as unverified, never as bound.
  StringRef exports = "*";
  bool cxxRuntime = false;
  bool versionsEverySymbol = false;
  bool inMuslWheels = false;

  bool mayExport(StringRef symbol) const;
};

/// `name` is a soname, an install name, or a DLL's name in lower case.
const SystemLibrary* findSystemLibrary(const Target& target, StringRef name);

/// One of musl's files that are named for the CPU: `/lib/ld-musl-x86_64.so.1`.
std::string muslFile(StringRef prefix, StringRef arch, StringRef suffix);

/// Whether musl gained a function after 1.2.0. It has no symbol versions to say so.
bool isRecentInMusl(StringRef symbol);

/// Whether a DLL comes from the Visual C++ redistributable, which is no part of Windows.
bool isRedistributable(StringRef name);

/// Whether a mangled name belongs to the C++ standard library or its ABI support.
bool isStandardCxx(StringRef symbol);

}  // namespace linkproof
