// Which releases of Python and Node have a name, and which release a module was built for.
#pragma once

#include "target/hosts.h"

namespace linkproof {

class HostApi {
 public:
  /// `claim` says which build of the host is meant. Its releases play no part.
  HostApi(const HostKind& kind, Format format, const Claim& claim);

  /// Those that the tables know, oldest first.
  const std::vector<Version>& releases() const { return releases_; }
  /// Those of them that lack a name, or do not promise it.
  std::vector<Version> lacking(StringRef symbol) const;
  /// Its C++ names that are `symbol` but for the standard library's namespace and the widths of integers,
  /// where a system differs in those from 64-bit Linux.
  Strings otherSpellings(StringRef symbol, StringRef arch) const;

 private:
  Format format_;
  std::vector<const Table*> tables_;
  std::vector<Version> releases_;
};

/// What a module's suffix, or for Node its entry point, says of the host that it is for.
std::optional<Claim> claimOfModule(const HostKind& kind, const Image& image, StringRef path);

/// The release of a host's own file, which holds the suffix or the entry point that it looks for.
std::optional<Claim> claimOfHost(const HostKind& kind, const Image& image);

/// Whether a module is for an implementation that the tables do not describe, such as PyPy or Electron.
bool isForOtherImplementation(StringRef path);

/// The one Python that has a DLL such as python312.dll.
std::optional<Claim> claimOfDll(StringRef name);

}  // namespace linkproof
