// Works out from a link's inputs which symbols it leaves undefined. The linker's wording is never read.
#pragma once

#include "link/inputs.h"

namespace linkproof {

/// An object file or archive member that refers to a symbol.
struct SymbolUser {
  std::string name;
  std::string path;
};

struct Undefined {
  std::string symbol;
  std::vector<SymbolUser> users;
  bool mustBeLocal = false;  ///< it is declared hidden, so the loader may not supply it
};

struct Resolution {
  std::vector<Undefined> undefined;
  bool complete = true;  ///< every input was seen, so what is undefined here is undefined for the linker
};

Resolution resolveLink(const Link& link, StringRef arch);

/// Whether the link may succeed with symbols undefined.
bool allowsUndefined(const Link& link);

/// Whether the linker searches each archive once, where it stands on the line.
bool searchesArchivesInOrder(const Link& link);

/// `libx.a(y.o)` for a member, else the file's name.
std::string objectName(const Place& place, const Image& image);

}  // namespace linkproof
