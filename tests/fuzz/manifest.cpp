// What packages and projects say of themselves: property lists, Android's manifests, labels, ranges, SPECs
// and CMake code.
#include "base/plist.h"
#include "build/listfile.h"
#include "fuzz.h"
#include "package/android_manifest.h"
#include "package/label.h"
#include "package/version_range.h"
#include "package/wheel_tags.h"
#include "target/spec.h"

void linkproof::fuzzOne(StringRef bytes) {
  llvm::consumeError(parsePlist(bytes).takeError());
  readAndroidManifest(bytes);
  nodeLabels(bytes);
  spanOfRange(bytes, 2);
  for (const WheelTag& tag : parseTagSet(bytes)) whyNeverPicked(tag);
  Claims claims;
  llvm::consumeError(addSpec(bytes, claims));
  callsIn(inputFile(bytes, "CMakeLists.txt"));
}
