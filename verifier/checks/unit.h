// What is checked as a whole: the named files, one directory, or one package.
#pragma once

#include "checks/policy.h"
#include "loader/simulation.h"

namespace linkproof {

struct UnitFile {
  Place place;
  const File* file = nullptr;
};

struct Unit {
  /// Whether a library is judged by what loads it here, and may have a host that is unknown.
  bool together = false;
  const Package* package = nullptr;
  std::vector<UnitFile> files;
  std::vector<std::pair<Place, std::string>> unreadable;  ///< could not be opened, and why

  Strings arches;  ///< slices that must be there
  Version minOs;
  const Build* build = nullptr;
  const Policy* policy = nullptr;

  Environment environment;
  Hosts hosts;
  std::vector<Process> processes;

  /// Loads every slice of every file.
  void load();

  const Store& store() const { return *environment.store; }
  /// Where a node's file is, by the name that the user knows it by.
  const Place& placeOf(const Node& node) const;
  /// The CMake target or external project that made a file.
  const BuildTarget* ownerOf(const Place& place) const;

  /// A finding about a file.
  Finding about(StringRef rule, const Place& place, StringRef arch) const;
  Finding about(StringRef rule, const Node& node) const {
    return about(rule, placeOf(node), node.image->arch);
  }

  /// Each image that is the user's to mend, once, with the first process that holds it.
  const std::vector<std::pair<const Process*, const Node*>>& ownImages() const { return ownImages_; }

 private:
  llvm::DenseMap<const File*, size_t> indexOfFile_;
  std::vector<std::pair<const Process*, const Node*>> ownImages_;
};

}  // namespace linkproof
