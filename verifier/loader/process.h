// What a loader would build in memory: the images, how each was found, and what stays unbound.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include <deque>

#include "image/store.h"

namespace linkproof {

struct HostKind;
struct SystemLibrary;
class Loader;

enum class Route : uint8_t { Relative, Absolute, LibraryPath, System, LinkedFrom, WorkingDirectory };

struct Candidate {
  Place place;
  Route route = Route::Absolute;
  StringRef how;  ///< "DT_RUNPATH", "the library path"
};

struct Attempt {
  enum class Outcome : uint8_t { Absent, WrongArch, WrongPlatform, NoLibrary, Unreadable, Outside };

  Candidate candidate;
  Outcome outcome = Outcome::Absent;
  const File* file = nullptr;
};

struct Edge {
  enum class State : uint8_t {
    Found,
    Missing,
    Unseen,  ///< expected on the target, and not at hand
    Waived,  ///< optional, and absent
  };

  std::string name;
  bool delayed = false;
  bool reexported = false;
  State state = State::Missing;
  size_t node = 0;
  const SystemLibrary* system = nullptr;  ///< for an unseen library that the target is known to have
  std::vector<Attempt> attempts;          ///< the candidates that were passed over

  bool metAFile() const {
    return llvm::any_of(attempts,
                        [](const Attempt& attempt) { return attempt.outcome != Attempt::Outcome::Absent; });
  }
};

struct Node {
  const Image* image = nullptr;
  const File* file = nullptr;
  Place place;
  std::optional<size_t> loadedBy;
  StringRef how;
  bool system = false;      ///< part of the target system
  bool host = false;        ///< in the process before the file under check
  std::vector<Edge> edges;  ///< one for each dependency, then those that Windows forwarders add
};

struct Unbound {
  enum class Reason : uint8_t {
    NotExported,
    LibraryUnseen,
    HostUnseen,
  };

  size_t node = 0;
  const Import* import = nullptr;
  Reason reason = Reason::NotExported;
  std::string library;  ///< where it was expected, if the import or the search says
};

struct MissingVersion {
  size_t node = 0;
  const VersionNeed* need = nullptr;
  size_t provider = 0;
};

struct Process {
  std::shared_ptr<const Loader> loader;
  std::deque<Node> nodes;
  size_t root = 0;
  llvm::DenseMap<const Image*, size_t> nodeOfImage;
  llvm::StringMap<size_t> nodeOfName;

  std::vector<const HostKind*> hostKinds;
  bool hostKnown = false;
  std::vector<Place> hostsWithoutSlice;
  std::vector<Unbound> unbound;
  std::vector<MissingVersion> missingVersions;

  const Image& rootImage() const { return *nodes[root].image; }
  const Node* executable() const {
    return nodes.front().image->kind == ImageKind::Executable ? &nodes.front() : nullptr;
  }
};

}  // namespace linkproof
