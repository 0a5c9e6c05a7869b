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
  bool asNeeded = false;
  bool staticOnly = false;
};

/// A library that a shared input needs, and that the command does not name.
struct IndirectLibrary {
  std::string name;
  const Image* user = nullptr;
  Place userPlace;
  Place place;
  const Image* image = nullptr;  ///< null if the linker does not find it
};

/// Among `Link::notFound`, if the compiler could not be asked for its linker's command.
constexpr StringRef kCompilersOwnLibraries = "the compiler's own libraries";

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
  std::vector<LinkItem> missing;   ///< what `notFound` names, less what is there for another CPU
  std::vector<Place> notBinaries;  ///< the inputs that are no linker scripts either
  Strings directories;             ///< those that -l searches
  Strings frameworkDirectories;

  // Only the explanation of a failure fills these.
  Strings driverCommand;
  std::vector<IndirectLibrary> indirect;
  bool knowsIndirect = false;  ///< so that what its shared libraries import can be judged
};

struct LinkDefaults {
  Strings arches;       ///< if the command names none
  Strings directories;  ///< searched after the command's own
};

Link findInputs(LinkLine line, const LinkDefaults& defaults, const Store& store);

/// The names of the files that a linker takes for an item, in order.
Strings fileNamesFor(const LinkItem& item, Format format);

/// The inputs that a GNU linker script names: INPUT, GROUP and AS_NEEDED.
std::vector<LinkItem> parseLinkerScript(StringRef text);

}  // namespace linkproof
