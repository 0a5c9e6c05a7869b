// Which images define the symbols that are wanted, or names like them. Each image is read once, however many
// files ask, and no deeper than some question needs.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <map>

#include "image/name.h"

namespace linkproof {

/// What stays of a name once the difference that a cause looks for is taken out.
using Form = std::string (*)(const Name&);

/// The names that a Fortran compiler may give to a procedure that C calls `raw`, and the reverse.
Strings fortranSpellingsOf(StringRef raw);

class SymbolIndex {
 public:
  enum class Depth : uint8_t {
    Exports,  ///< of the wanted symbols
    All,      ///< every definition of them
    Near,     ///< every name that shares an identifier with one
  };

  struct Entry {
    const Image* image = nullptr;
    const Name* name = nullptr;
    bool exported = false;
    bool external = false;
  };
  using Entries = std::multimap<std::string, Entry, std::less<>>;

  explicit SymbolIndex(Format format) : format_(format) {}

  /// All that is wanted comes before the first read.
  void want(StringRef raw);
  void want(const Name& name);

  bool isWanted(StringRef raw) const { return wanted_.contains(withoutImportPrefix(raw)); }
  /// In the order of asking.
  const std::vector<StringRef>& wanted() const { return asked_; }

  void readExact(std::vector<const Image*> images, Depth depth);
  /// `withUses` also notes the near names that they refer to.
  void readNear(std::vector<const Image*> images, bool withUses);

  /// Demangles on first use.
  const Name& nameOf(StringRef raw);
  llvm::ArrayRef<Entry> exact(StringRef raw) const;
  /// The definitions that have the key of `name`, in order of their form.
  const Entries& near(const Name& name, Form form);
  /// The images that refer to a near name.
  llvm::ArrayRef<const Image*> usersOf(StringRef raw) const;
  bool isClass(StringRef qualifiedName) const { return classes_.contains(qualifiedName); }

 private:
  struct Wanted {
    uint32_t hash = 0;
    std::vector<Entry> entries;
  };
  struct Selected {
    Symbol symbol;
    std::string name;  ///< a trie's names last only as long as their visit
  };
  struct Read {
    std::optional<Depth> exact;
    bool definitions = false;  ///< of near names
    bool uses = false;
  };
  struct Family {
    std::vector<Entry> entries;
    std::map<Form, Entries> byForm;
  };
  struct Known {
    Name name;
    bool isParsed = false;
    bool isFiled = false;  ///< an image has it, so it may show a class
    Family* family = nullptr;
    std::vector<const Image*> users;
  };

  /// An import library may define `__imp_x` alone.
  StringRef withoutImportPrefix(StringRef raw) const {
    if (format_ == Format::Pe) raw.consume_front("__imp_");
    return raw;
  }
  Known& knownAs(Format format, StringRef raw);
  void file(Known& known);
  void addKey(StringRef key, StringRef scope);
  void addKeysOf(const Name& name, bool inAnyScope);
  bool isNear(Format format, StringRef raw) const;
  /// An image's symbols that matter. Several threads may call these.
  std::vector<Selected> selectExact(const Image& image, Depth depth) const;
  std::vector<Selected> selectNear(const Image& image, bool withUses) const;

  Format format_;
  llvm::StringMap<Wanted> wanted_;
  std::vector<StringRef> asked_;
  llvm::StringMap<Known> known_;
  llvm::StringMap<Family> families_;
  llvm::StringMap<llvm::StringSet<>>
      keys_;  ///< each with the scopes that it is wanted in, or with "" for any
  llvm::StringSet<> heads_;
  llvm::StringSet<> dataScopes_;
  llvm::StringMap<llvm::StringSet<>> outerScopes_;  ///< of each key, where it would be without its qualifier
  bool hasAnyHead_ = false;  ///< a name that a user typed has no symbol to take one from
  bool hasKeys_ = false;
  llvm::StringSet<> classes_;
  llvm::DenseMap<const Image*, Read> read_;
};

}  // namespace linkproof
