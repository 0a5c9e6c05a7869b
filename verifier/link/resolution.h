// Works out from a link's inputs what it loads, and which symbols it leaves undefined or defines twice. The
// linker's wording is never read.
#pragma once

#include "link/linker.h"

namespace linkproof {

/// An object file, an archive's member or a shared library.
struct LinkedImage {
  std::string path;
  const Image* image = nullptr;

  std::string name() const;
};

struct Undefined {
  std::string symbol;
  std::vector<LinkedImage> users;  ///< none for the entry point
  bool mustBeLocal = false;        ///< it is declared hidden, so the loader may not supply it
  bool isDllImport = false;
  bool ofLibrary = false;  ///< only shared libraries refer to it
};

struct Duplicate {
  std::string symbol;
  std::vector<LinkedImage> definers;
};

struct Resolution {
  std::vector<LinkedImage> objects;  ///< those that are loaded
  std::vector<Undefined> undefined;
  std::vector<Duplicate> duplicates;
  bool sawEverySymbol = true;  ///< of the inputs that were found
  bool complete = true;  ///< every input was seen, so what is undefined here is undefined for the linker
};

Resolution resolveLink(const Link& link, StringRef arch);

/// Whether the link may succeed with symbols undefined.
bool allowsUndefined(const Link& link);

/// `libx.a(y.o)` for a member, else the file's name.
std::string objectName(const Place& place, const Image& image);

/// Whether an image is one that a link for `arch` takes symbols from.
bool takesPartIn(Format format, StringRef arch, const Image& image);

}  // namespace linkproof
