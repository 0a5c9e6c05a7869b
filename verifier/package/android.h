// An .aar, .apk or .aab has a directory for each ABI, and Android searches only the one that suits the
// device.
#pragma once

#include "package/android_manifest.h"
#include "package/package.h"

namespace linkproof {

class AndroidPackage final : public Package {
 public:
  Links links() const override { return Links::WrittenAsText; }
  Promises promises() const override;
  std::optional<Label> labelOf(StringRef member) const override;

  AndroidManifest manifest;
  bool isLibrary = false;    ///< an .aar
  bool isInstalled = false;  ///< an .apk, which a device gets as it is
};

}  // namespace linkproof
