// Files as they will be used: on which system, in which host, and among which libraries. Each kind of input
// has one constructor, in constructors.h. All that comes after reads this value alone.
#pragma once

#include "build/facts.h"
#include "deployment/layers.h"
#include "package/package.h"
#include "target/hosts.h"

namespace linkproof {

struct HostFile {
  Place place;
  const File* file = nullptr;
  bool required = true;  ///< false for the libraries of a whole directory or package
};

/// The one program that loads a file.
struct Host {
  enum class Kind : uint8_t { None, Program, Runtime, Unknown };

  Kind kind = Kind::None;
  const HostKind* runtime = nullptr;  ///< an unknown program may embed one too
  std::optional<Claim> release;       ///< of the runtime, if the input knows it
  std::vector<HostFile> files;
  bool assumed = false;  ///< the file shows no sign of it, so it may be meant for something else in the input

  bool isKnown() const { return kind == Kind::Program || kind == Kind::Runtime; }
};

/// What the user says is in the process already.
struct Preloaded {
  std::vector<HostFile> files;
  std::vector<const HostKind*> runtimes;
  bool sanitizers = false;
};

struct DeployedFile {
  Place place;
  const File* file = nullptr;
  Host host;  ///< as far as the input tells. The file itself may show another
  RunPaths runPaths = RunPaths::Work;
  bool linkable = false;  ///< any program may link it, so it can count only on what loads it
  bool plugin = false;    ///< it was made to be opened at run time
};

class Deployment {
 public:
  Claims system;
  Preloaded preloaded;
  Layers layers;
  std::vector<DeployedFile> files;
  bool together = false;       ///< the files may load each other, and a library is judged in those that do
  std::vector<Place> modules;  ///< a host will open these because of their names, whatever they hold
  std::vector<std::pair<Place, std::string>> unreadable;  ///< could not be opened, and why

  // Sources of more facts, and of whom to blame. Either may be null.
  const Package* package = nullptr;
  const Build* build = nullptr;

  const Store& store() const { return *layers.complete.store; }
  /// The CMake target or external project that made a file.
  const BuildTarget* ownerOf(const Place& place) const;
  Strings linkInputsOf(const Place& place) const;

  /// Makes the lookups below work. The list of files must not change afterwards.
  void index();
  /// The entry for a node's file. A hard link is a file of its own, as a copy would be.
  const DeployedFile* entryOf(const Node& node) const;
  /// Where a node's file is, by the name that the user knows it by.
  const Place& placeOf(const Node& node) const;
  /// What tells one image of one file from another, in whichever process.
  using ImageKey = std::pair<const DeployedFile*, const Image*>;
  ImageKey keyOf(const Node& node) const { return {entryOf(node), node.image}; }
  /// A file for the same system as `user` that has a library's name, or has it as its soname or install name.
  const DeployedFile* findLibrary(const Image& user, StringRef name) const;

 private:
  llvm::DenseMap<const File*, llvm::SmallVector<const DeployedFile*, 1>> entriesOfFile_;
  llvm::StringMap<std::vector<const DeployedFile*>> filesByName_;
};

}  // namespace linkproof
