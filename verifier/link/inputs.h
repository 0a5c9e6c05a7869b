// Finds the files of a link as the linker would.
#pragma once

#include "image/store.h"
#include "link/command_line.h"

namespace linkproof {

struct LinkInput {
  Place place;
  const File* file = nullptr;
  bool wholeArchive = false;
  size_t group = 0;
  StringRef onlyFor;
};

struct Link {
  LinkLine line;
  Format format = Format::Elf;
  Strings arches;
  Platform platform = Platform::Unknown;
  std::vector<LinkInput> inputs;
  std::vector<LinkInput> passedOver;  ///< all that -l found, and for another CPU
  Strings notFound;                ///< the compiler driver may know more directories than the command names
  bool lacksLibrary = false;       ///< the linker itself did not find one that -l names
  bool followsDirectives = false;  ///< of objects, which may also give a symbol another name
};

struct LinkDefaults {
  Strings arches;       ///< if the command names none
  Strings directories;  ///< searched after the command's own
};

Link findInputs(LinkLine line, const LinkDefaults& defaults, const Store& store);

/// The inputs that a GNU linker script names: INPUT, GROUP and AS_NEEDED.
std::vector<LinkItem> parseLinkerScript(StringRef text);

}  // namespace linkproof
