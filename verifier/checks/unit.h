// What is checked as a whole: the named files, one directory, or one package.
#pragma once

#include "finding/policy.h"
#include "loader/simulation.h"
#include "package/package.h"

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

  Claims claims;
  const Build* build = nullptr;
  const Policy* policy = nullptr;

  Environment environment;
  Hosts hosts;
  std::vector<Process> processes;
  mutable std::vector<std::pair<const Process*, const Unbound*>> openImports;

  /// Loads every slice of every file.
  void load();

  const Store& store() const { return *environment.store; }
  /// Where a node's file is, by the name that the user knows it by.
  const Place& placeOf(const Node& node) const;
  /// The CMake target or external project that made a file.
  const BuildTarget* ownerOf(const Place& place) const;

  /// A finding about a file.
  Finding about(Fault fault, const Place& place, StringRef arch, const Strings& words = {}) const;
  Finding about(Fault fault, const Node& node, const Strings& words = {}) const {
    return about(fault, placeOf(node), node.image->arch, words);
  }

  /// Each image that is the user's to mend, once, with the first process that holds it.
  const std::vector<std::pair<const Process*, const Node*>>& ownImages() const { return ownImages_; }

 private:
  llvm::DenseMap<const File*, size_t> indexOfFile_;
  std::vector<std::pair<const Process*, const Node*>> ownImages_;
};

}  // namespace linkproof
