// A class is defined in one library. If an image has its constructor or destructor as a definition that is
// not inline, then the class is its own, and no host or other library will bring the vtable. In the
// object files of a build, any member that is not inline shows the same.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>

#include "image/image.h"

namespace linkproof {

class OwnClasses {
 public:
  /// Whether `symbol` is the vtable of a class that `image` defines.
  bool owns(const Image& image, StringRef symbol);

 private:
  llvm::DenseMap<const Image*, llvm::StringSet<>> classes_;  ///< as they are mangled
};

}  // namespace linkproof
