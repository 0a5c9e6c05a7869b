// A seeded, random package of native modules, as a shell script that builds and packs it. About half have a
// flaw, and the rest have only what looks like one. Whether it loads is for the real installer and host to
// say.
#pragma once

#include "base/text.h"

namespace linkproof {

enum class Installer : uint8_t { Pip, Npm };

struct NativePackage {
  std::string name;  ///< its own, so that many can be installed together
  std::string archive;
  /// Writes `archive` in the current directory. Its scratch directory is `stage`.
  std::string script;
  /// What a user imports, as paths below the directory that it is installed into.
  Strings modules;
  Strings traits;
  /// None of its traits can keep a module from loading.
  bool sound = true;
};

/// `python` is the version that a wheel is for, as in "311".
NativePackage randomNativePackage(unsigned seed, Installer installer, const std::string& python);

}  // namespace linkproof
