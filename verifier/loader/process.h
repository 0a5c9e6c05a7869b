// What a loader would build in memory: the images, how each was found or where it was sought, and what stays
// unbound. It is a record. Whether any of it is a fault is for verdict/ to say.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <deque>

#include "image/store.h"

namespace linkproof {

struct SystemLibrary;
class Loader;

enum class Route : uint8_t { Relative, Absolute, LibraryPath, System, StandIn, WorkingDirectory };

struct Candidate {
  Place place;
  Route route = Route::Absolute;
  StringRef how;                 ///< "DT_RUNPATH", "the library path"
  bool miscased = false;         ///< only a case-blind disk has it, and the target system's need not be one
  std::optional<size_t> loaded;  ///< the image that answers for this path, because that is its name
  bool behindSystem = false;     ///< an earlier run path has led to the system's own library
};

struct Attempt {
  enum class Outcome : uint8_t {
    Absent,
    WrongArch,
    WrongPlatform,
    NoLibrary,
    Unreadable,
    Outside,
    NoCode,
    Refused
  };

  Candidate candidate;
  Outcome outcome = Outcome::Absent;
  const File* file = nullptr;
};

struct Edge {
  std::string name;
  bool optional = false;
  bool delayed = false;
  bool reexported = false;
  const SystemLibrary* system = nullptr;  ///< if the target system has a library of this name

  std::optional<size_t> node;     ///< if it was found
  std::vector<Attempt> attempts;  ///< the candidates that were not taken
  std::optional<Place> hidden;    ///< a library that is not reached, because the system's comes first
  bool stopped = false;           ///< the loader gives up at the last of them
  bool pastLimit = false;         ///< it was not sought

  const Attempt* attemptWith(Attempt::Outcome outcome) const {
    const auto found =
        llvm::find_if(attempts, [&](const Attempt& other) { return other.outcome == outcome; });
    return found == attempts.end() ? nullptr : &*found;
  }
  /// Whether the loader would get as far as the system's own copy.
  bool reachesSystem() const {
    const bool blocked = stopped && attempts.back().candidate.route != Route::System;
    return system != nullptr && !blocked && attemptWith(Attempt::Outcome::Unreadable) == nullptr;
  }
  bool metAFile() const {
    return llvm::any_of(attempts,
                        [](const Attempt& attempt) { return attempt.outcome != Attempt::Outcome::Absent; });
  }
};

struct Node {
  const Image* image = nullptr;
  const File* file = nullptr;  ///< null for an image that stands for something of the target system's
  Place place;
  std::optional<size_t> loadedBy;
  std::optional<size_t> inheritsFrom;  ///< the nearest above it whose run paths are not its own over again
  size_t load = 0;                     ///< the one that mapped it
  StringRef how;
  const SystemLibrary* library = nullptr;  ///< which of the system's known libraries it is
  bool system = false;                     ///< part of the target system
  bool host = false;                       ///< in the process apart from the file under check
  std::vector<Edge> edges;  ///< one for each dependency, then those that Windows forwarders add
};

/// The library that an import names, by its ordinal or by its version.
inline const Edge* namedEdge(const Node& user, const Import& import) {
  return import.library >= 0 ? &user.edges[static_cast<size_t>(import.library)] : nullptr;
}

/// The start of a program, or one dlopen.
struct Load {
  size_t root = 0;
  bool global = false;  ///< other loads can bind to its images
};

struct EdgeId {
  size_t node = 0;
  size_t index = 0;
};

struct Unbound {
  size_t node = 0;
  const Import* import = nullptr;
  std::string library;           ///< the one that should have had it, if the import names one
  std::vector<EdgeId> deadEnds;  ///< libraries that would have been asked, had they been found
  bool ofExecutable = false;     ///< it names the main executable, and the process has none
};

struct MissingVersion {
  size_t node = 0;
  const VersionNeed* need = nullptr;
  size_t provider = 0;
};

struct Process {
  Process() = default;
  Process(Process&&) noexcept = default;
  Process& operator=(Process&&) noexcept = default;

  std::shared_ptr<const Loader> loader;
  std::deque<Node> nodes;
  std::vector<Load> loads;
  llvm::DenseMap<const Image*, size_t> nodeOfImage;
  llvm::StringMap<size_t> nodeOfName;
  size_t placesSearched = 0;

  std::vector<Unbound> unbound;
  std::vector<MissingVersion> missingVersions;

  const Edge& edge(EdgeId id) const { return nodes[id.node].edges[id.index]; }
  const Node* executable() const {
    return nodes.front().image->kind == ImageKind::Executable ? &nodes.front() : nullptr;
  }
};

}  // namespace linkproof
