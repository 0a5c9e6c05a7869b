// A wheel, npm, conda or plain archive: its members, what it promises, and where it installs.
#pragma once

#include "tree/unpack.h"

namespace linkproof {

enum class PackageKind : uint8_t { Plain, Wheel, Npm, Conda };

struct NpmManifest {
  std::string name;
  Strings os;
  Strings cpu;
  Strings libc;
};

struct Package {
  std::string path;  ///< as the user gave it
  PackageKind kind = PackageKind::Plain;
  Unpacked contents;
  Strings wheelTags;                ///< the Tag lines of WHEEL
  bool addsDllDirectories = false;  ///< its Python code extends the Windows search path
  NpmManifest npm;

  /// Where a member lands, so that run paths between packages resolve as they will for the user.
  std::string installPath(StringRef member) const;
};

Expected<Package> readPackage(const std::string& path, llvm::function_ref<bool(StringRef head)> isBinary);

/// Packages as they lie once installed together. Nothing in it leads to the disk.
std::unique_ptr<Tree> installedTree(const std::vector<const Package*>& packages);

}  // namespace linkproof
