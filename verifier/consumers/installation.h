// What was installed under one prefix, and how the paths in its files relate to where it lies now.
#pragma once

#include <set>

#include "base/error.h"

namespace linkproof {

struct Installation {
  std::string prefix;  ///< where it lies now
  Strings pcFiles;
  Strings configFiles;
  bool namedItself = false;  ///< the user gave the config file's directory, as `<Package>_DIR` does

  std::string destdir;
  std::string configuredPrefix;  ///< the one in its files, if it was told to go to another
  std::set<std::string> files;   ///< their real paths, if there is a list of them
  bool partial = false;          ///< it is one component of several

  /// Where a path in one of its files leads until it is in its final place, if it holds that path.
  std::optional<std::string> staged(StringRef path) const;
  bool holds(const std::string& path) const;
  Strings libraryDirectories() const;
};

/// `ZLIB` for `ZLIBConfig.cmake`, `zstd` for `zstd-config.cmake`. Empty for any other name.
StringRef packageOfConfig(StringRef path);

/// Sorts the `.pc` files and CMake config files among `files` by their prefixes. Each result starts as
/// `common`. Files directly in `top` count, whatever the name of that directory.
std::vector<Installation> installationsAmong(const Strings& files, const Installation& common,
                                             StringRef top = "");

}  // namespace linkproof
