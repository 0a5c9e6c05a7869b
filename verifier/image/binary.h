// A file's images: one, the slices of a universal file or stub, or the members of a static archive.
#pragma once

#include "image/image.h"

namespace linkproof {

struct Binary {
  std::vector<Image> images;
  bool archive = false;
  /// The architectures that a universal file lists. An empty archive has a slice but no image.
  std::vector<StringRef> slices;

  /// The image that a loader or linker would take, the right platform before the wrong.
  const Image* slice(StringRef arch, Platform platform = Platform::Unknown) const;
  Strings arches() const;
  /// Whether it is one image, or slices, of a kind.
  bool holds(ImageKind kind) const { return !archive && !images.empty() && images.front().kind == kind; }
};

/// Fetches a member of a thin archive, which holds only paths. The bytes must outlive the result.
using MemberSource = llvm::function_ref<Expected<StringRef>(StringRef path)>;

/// Whether a file's first bytes may be those of a binary.
bool looksLikeBinary(StringRef head);

/// Nothing if the bytes are no binary; an error if they start as one and are cut short or corrupt.
Expected<std::optional<Binary>> readBinary(StringRef bytes, MemberSource memberSource);

}  // namespace linkproof
