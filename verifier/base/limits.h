// Every limit on input. docs/limits.md states them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace linkproof::limits {

constexpr size_t kSymlinkHops = 40;
constexpr size_t kIncludeDepth = 16;  // response files, linker scripts, ld.so.conf
constexpr size_t kIncludedFiles = 10'000;
constexpr size_t kDependencies = 8192;  // libraries, or run paths, that one image names
constexpr size_t kGraphImages = 20'000;
constexpr size_t kSearchedPlaces = 500'000;  // for all the libraries of one process
constexpr size_t kSlices = 32;
constexpr size_t kSegments = 1024;
constexpr size_t kImports = 4'000'000;
constexpr size_t kNameBytes = size_t{1} << 20;
constexpr size_t kPathBytes = 4096;
constexpr size_t kDemangledInputBytes = 4096;
constexpr size_t kDemangledNodes = 200'000;
constexpr size_t kTextBytes = size_t{64} << 20;  // .tbd stubs and other text that is parsed
constexpr size_t kTextNesting = 64;
constexpr size_t kPlistValues = 200'000;
constexpr size_t kSettingsBytes = size_t{16} << 20;
constexpr size_t kPackageMembers = 500'000;
constexpr size_t kPackageNesting = 4;
constexpr size_t kZstdWindowBytes = size_t{128} << 20;  // zstd's own, which libarchive cannot raise
constexpr uint64_t kPackageBytes = uint64_t{64} << 30;

}  // namespace linkproof::limits
