// What is checked as a whole: the named files, one directory, or one package.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "finding/policy.h"
#include "package/package.h"
#include "plan/environment.h"
#include "plan/trial.h"

namespace linkproof {

struct UnitFile {
  Place place;
  const File* file = nullptr;
};

struct HostFile {
  Place place;
  const File* file = nullptr;
  bool required = true;  ///< false for the libraries of a whole directory or package
};

/// What a unit is given, before anything is loaded.
struct Brief {
  /// Whether a library is judged by what loads it here, and may have a host that is unknown.
  bool together = false;
  const Package* package = nullptr;
  std::vector<UnitFile> files;
  std::vector<std::pair<Place, std::string>> unreadable;  ///< could not be opened, and why

  Claims claims;
  Strings usualArches;  ///< those of the build, where none is claimed
  std::vector<HostFile> hosts;
  std::map<const File*, std::vector<HostFile>> linkedHosts;  ///< those of one file alone
  llvm::DenseSet<const File*> published;  ///< libraries that any program may link, so they can count on none
  Environment environment;
  const Build* build = nullptr;
  const Policy* policy = nullptr;

  const Store& store() const { return *environment.store; }
};

/// An import that is not plainly bound, in the trial where it fared worst.
struct OpenImport : RuledImport {
  const Trial* trial = nullptr;
  std::vector<const Acceptance*> acceptedBy;

  const Node& user() const { return trial->nodes[node]; }
};

class Unit : public Brief {
 public:
  explicit Unit(Brief brief) : Brief(std::move(brief)) {}

  /// Loads every slice of every file, and gives each import its fate.
  void load();

  std::vector<Trial> trials;
  std::vector<OpenImport> openImports;

  /// Each image that is the user's to mend, once, with the first trial that holds it.
  const std::vector<std::pair<const Trial*, const Node*>>& ownImages() const { return ownImages_; }

  /// The unit's own entry for a node's file. A hard link is a file of its own, as a copy would be.
  const UnitFile* entryOf(const Node& node) const;
  /// The files whose name, or the id of one of whose images, is this one in any case.
  std::vector<const UnitFile*> filesNamed(StringRef name) const { return filesByName_.lookup(name.lower()); }
  /// What tells one image of one file from another, in whichever trial.
  std::pair<const UnitFile*, const Image*> keyOf(const Node& node) const {
    return {entryOf(node), node.image};
  }
  /// Where a node's file is, by the name that the user knows it by.
  const Place& placeOf(const Node& node) const;
  /// The CMake target or external project that made a file.
  const BuildTarget* ownerOf(const Place& place) const;

  /// A finding about a file.
  Finding about(const Fault& fault, const Place& place, StringRef arch, const Strings& words = {}) const;
  Finding about(const Fault& fault, const Node& node, const Strings& words = {}) const {
    return about(fault, placeOf(node), node.image->arch, words);
  }

 private:
  std::vector<Subject> subjects() const;
  void listOwnImages();

  llvm::DenseMap<const File*, llvm::SmallVector<const UnitFile*, 1>> entriesOfFile_;
  llvm::StringMap<std::vector<const UnitFile*>> filesByName_;
  std::vector<std::pair<const Trial*, const Node*>> ownImages_;
};

}  // namespace linkproof
