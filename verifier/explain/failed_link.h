// One architecture of a link that failed, and the library files around it.
#pragma once

#include "build/objects.h"
#include "explain/advice.h"
#include "link/resolution.h"

namespace linkproof {

struct LibraryFile {
  std::string path;
  bool isSearched = false;  ///< by the link
};

class FailedLink {
 public:
  FailedLink(const Link& link, StringRef arch, const Build* build, const Store& store);

  const Origin& originOf(const LinkedImage& object) const {
    return linkproof::originOf(build, object.path, object.image->member);
  }
  /// The target that compiled it, if one of this build did.
  const BuildTarget* compilerOf(const LinkedImage& object) const;
  /// "libx.a(y.c.o) (target x)".
  std::string describe(const LinkedImage& object) const;

  /// Where the link does not search, and a library may be: beside the headers that were used, and in CMake's
  /// prefixes.
  const Strings& directoriesOfPackages() const;
  /// The libraries in those and in the link's own directories, by their names in lower case.
  const std::multimap<std::string, LibraryFile>& libraries() const;
  /// The same for places that are only worth a look when a library is missing, the project's tree among them.
  const std::multimap<std::string, LibraryFile>& remoteLibraries() const;

  /// What the link would take from a file, which may be a linker script.
  std::vector<const Image*> imagesIn(const std::string& path) const;
  /// Whether a file defines a symbol that this link lacks.
  bool isSuppliedBy(const std::string& path) const;

  /// `findArgument` for the target, with a word that is one of `spellings`.
  Fix fixAtWord(std::string text, const Strings& spellings) const;

  const Link& link;
  const StringRef arch;
  const Build* const build;
  const Store& store;
  const BuildTarget* const target;
  const Resolution resolution;

 private:
  Lazy<Strings> directoriesOfPackages_;
  Lazy<std::multimap<std::string, LibraryFile>> libraries_;
  Lazy<std::multimap<std::string, LibraryFile>> remoteLibraries_;
};

/// The target that compiles a file, if one does.
const BuildTarget* compiledOwner(const Build* build, const std::string& path);

/// Moves some items before the others, and otherwise keeps their order.
template <class Item, class Test>
void putFirst(std::vector<Item>& items, const Test& comesFirst) {
  std::vector<Item> first;
  std::vector<Item> rest;
  for (Item& item : items) (comesFirst(item) ? first : rest).push_back(std::move(item));
  llvm::move(rest, std::back_inserter(first));
  items = std::move(first);
}

/// The files below a directory, nearest first, as far as a glance reaches.
Strings filesNear(const std::string& directory);

}  // namespace linkproof
