// One model of a binary for every format. Its strings point into the mapped file.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <memory>

#include "base/error.h"
#include "image/macho_layout.h"
#include "image/platform.h"

namespace linkproof {

enum class ImageKind : uint8_t {
  Executable,
  Library,
  Bundle,  ///< a Mach-O plugin, which nothing can link
  Object,
  Inert,  ///< never given to a loader: debug files, core dumps, GPU and firmware code
};

struct Dependency {
  StringRef name;
  bool optional = false;  ///< a weak dylib, DT_AUXILIARY
  bool reexported = false;
  bool delayed = false;  ///< a delay-loaded DLL
  bool filter = false;   ///< DT_FILTER or DT_AUXILIARY
};

struct Import {
  /// Values of `library` that are no index into the image's dependencies.
  enum Scope : int8_t { kAnywhere = -1, kSelf = -2, kExecutable = -3, kCoalesced = -4 };

  StringRef name;     ///< empty for a PE import by ordinal
  StringRef version;  ///< ELF
  int32_t library = kAnywhere;
  uint32_t key = 0;  ///< ELF: the name's GNU hash. PE: the ordinal
  bool weak = false;
  bool copied = false;  ///< ELF: a copy relocation, so the image's own definition does not count
};

struct Export {
  /// Where a re-export or forwarder leads: a dependency by index (Mach-O), or `DLL.name` (PE).
  int32_t library = Import::kSelf;
  StringRef forwardedName;
};

/// How an ELF loader treats symbol versions.
enum class Versioning : uint8_t { Glibc, DefaultOnly };

struct Symbol {
  StringRef name;
  StringRef version;
  bool defined = true;
  bool external = true;  ///< other objects of one link can use it
  bool exported = true;  ///< other images can use it
  bool weak = false;
  bool hidden = false;  ///< ELF: even a reference says that it is not for the loader
};

using SymbolVisitor = llvm::function_ref<void(const Symbol&)>;

/// What an ELF image asks of its loader, beyond binding names.
struct Demands {
  std::vector<StringRef>
      initialExec;              ///< thread-local variables at a fixed offset. An empty name is one of its own
  bool callsResolvers = false;  ///< a relocation needs one of its own IFUNCs to be run
  std::vector<StringRef> indirectExports;
};

/// An image's symbols, read in place and on demand. Safe to share between threads.
class Symbols {
 public:
  virtual ~Symbols() = default;

  /// What the loader must bind.
  virtual Expected<std::vector<Import>> imports() const { return std::vector<Import>(); }
  /// Looks in the file's own hash table or trie.
  virtual std::optional<Export> find(const Import& import, Versioning versioning) const = 0;
  /// Exports, then whatever the linker's table holds besides. A name may come twice.
  virtual void forEach(SymbolVisitor visit) const = 0;
  /// Exported, writable data that is neither weak nor a copy of another image's.
  virtual std::vector<StringRef> globals() const { return {}; }
  virtual Demands demands() const { return {}; }
};

struct VersionNeed {
  StringRef library;
  StringRef version;
  bool weak = false;
};

struct Segment {
  uint64_t offset = 0;
  uint64_t address = 0;
  uint64_t alignment = 0;
};

struct Image {
  Format format = Format::Elf;
  ImageKind kind = ImageKind::Inert;
  StringRef arch;  ///< canonical; empty if it cannot be told
  std::vector<Platform>
      platforms;  ///< empty if it does not say; two for macOS with Catalyst, or both Linuxes
  Version minOs;  ///< macOS: the deployment target. glibc: the newest version needed. Android: the API level
  StringRef id;   ///< soname or install name
  std::string member;  ///< its name in a static archive
  StringRef bytes;
  std::vector<Dependency> dependencies;
  std::vector<StringRef> rpaths;     ///< LC_RPATH or DT_RPATH: searched for what it loads, too
  std::unique_ptr<Symbols> symbols;  ///< null for an inert image, and for compiler bitcode

  std::vector<StringRef> defaultLibraries;  ///< what a COFF object asks its linker for

  struct Elf {
    std::optional<std::vector<StringRef>> runpaths;
    StringRef interpreter;
    std::vector<VersionNeed> versionNeeds;
    std::vector<StringRef> versions;
    std::vector<Segment> segments;
    uint64_t tlsSize = 0;
    uint64_t tlsAlignment = 0;
    uint8_t isaLevel = 0;            ///< 3 if its note asks for x86-64-v3
    bool softFloat = false;          ///< for 32-bit ARM
    bool packedRelocations = false;  ///< DT_RELR
    bool refusesDlopen = false;
    bool fixedAddress = false;
    bool noDefaultLibraries = false;
    bool executableStack = false;  ///< for an object: it makes its link ask for one
  } elf;

  struct MachO {
    Version sdk;
    std::optional<StringRef> signature;
    std::vector<StringRef> environment;   ///< LC_DYLD_ENVIRONMENT, each as NAME=VALUE
    std::unique_ptr<MachOLayout> layout;  ///< null for a stub and an object
    bool flatNamespace = false;
    bool weakDefinitions = true;  ///< a lookup of a weak definition searches it
    bool debugOnly = false;       ///< the file inside a .dSYM
    bool stub = false;
    bool inlined = false;  ///< a stub's description of a library that it re-exports
  } macho;

  bool onlyData = false;  ///< a DLL with no code and no entry point, such as ICU's tables

  Platform platform() const { return platforms.empty() ? Platform::Unknown : platforms.front(); }
  const std::vector<StringRef>& runPaths() const { return elf.runpaths ? *elf.runpaths : rpaths; }
  bool isLoadable() const { return kind != ImageKind::Object && kind != ImageKind::Inert; }
  /// Whether a process for a CPU takes it. One of 64 bits does not ask what CPU a DLL of data is for.
  bool serves(StringRef cpu) const { return archServes(arch, cpu) || (onlyData && cpu.ends_with("64")); }
  bool runsOn(Platform wanted) const {
    return wanted == Platform::Unknown || platforms.empty() || llvm::is_contained(platforms, wanted);
  }
  /// Whether it exports a symbol by this name, in any default version.
  bool exports(StringRef name) const;
  /// Whether listing its exports once costs less than asking it for each name, where libraries are many.
  bool isCheapToList() const { return format == Format::Elf && bytes.size() <= size_t{128} << 10; }
  /// "macOS", "musl", or the format if the image does not say.
  StringRef systemName() const { return platforms.empty() ? formatName(format) : platformName(platform()); }
};

uint32_t gnuHash(StringRef name);

/// A C name as the symbol tables of a format spell it, and back.
std::string decorated(Format format, StringRef name);
StringRef undecorated(Format format, StringRef symbol);

}  // namespace linkproof
