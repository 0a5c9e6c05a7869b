// How CPython finds an extension module: by the end of its file's name, and then by its entry point.
#pragma once

#include "image/image.h"

namespace linkproof {

/// It came with abi3t, with a platform in the suffixes of both stable ABIs, and with `PyModExport_`.
inline constexpr Version kPython315 = {{3, 15}};

/// What a file's name says of the Python that imports it.
struct PythonSuffix {
  std::string abi;  ///< `cp312` for `x.cpython-312-darwin.so`; `abi3`; `abi3t`; or empty, for any
  StringRef platform;
  StringRef extension;

  bool isStable() const { return inTable("abi3 abi3t", abi); }
  /// For the stable ABI, the first Python that looks for it, unless all do.
  Version since() const {
    return abi == "abi3t" || (isStable() && !platform.empty()) ? kPython315 : Version{};
  }
};

/// Nothing for a name that no Python looks for.
std::optional<PythonSuffix> pythonSuffixOf(StringRef path);

/// Whether only a Python module would be named so.
bool hasPythonSuffix(StringRef path);

/// The entry points that a file exports for the module that its name calls for.
struct PythonEntryPoints {
  bool init = false;        ///< `PyInit_NAME`
  bool exportHook = false;  ///< `PyModExport_NAME`, which a Python that knows it prefers
};
PythonEntryPoints pythonEntryPoints(const Image& image, StringRef path);

}  // namespace linkproof
