#include "image/macho_symbols.h"

#include <llvm/BinaryFormat/MachO.h>

#include "base/bytes.h"
#include "image/export_trie.h"
#include "image/macho_fixups.h"

namespace linkproof {
namespace {

namespace macho = llvm::MachO;

struct Nlist {
  uint32_t name;
  uint8_t type;
  uint8_t section;
  uint16_t description;
  bool common;

  bool isDefined() const { return (type & macho::N_TYPE) != macho::N_UNDF || common; }
  bool isExported() const { return isDefined() && (type & (macho::N_EXT | macho::N_PEXT)) == macho::N_EXT; }
  bool isWeak() const { return (description & (isDefined() ? macho::N_WEAK_DEF : macho::N_WEAK_REF)) != 0; }
};

class MachOSymbols final : public Symbols {
 public:
  explicit MachOSymbols(const MachOTables& tables) : tables_(tables) {}

  Expected<std::vector<Import>> imports() const override {
    std::vector<Import> found;
    const bool valid = !tables_.chainedFixups.empty() ? readChainedImports(found)
                       : tables_.exportTrie           ? readBinds(tables_.binds, false, found) &&
                                                  readBinds(tables_.lazyBinds, true, found)
                                            : readUndefinedSymbols(found);
    if (found.size() >= limits::kImports)
      return failure("the file imports more symbols than the limit of ", limits::kImports);
    if (!valid) return failure("the Mach-O file is corrupt: its table of imports cannot be decoded");
    return found;
  }

  std::optional<Export> find(const Import& import, Versioning /*versioning*/) const override {
    if (tables_.exportTrie) return findInTrie(*tables_.exportTrie, import.name);
    bool found = false;
    forEachNlist(tables_.firstExternal, [&](const Nlist& entry) {
      found = found || (entry.isExported() && nameOf(entry) == import.name);
    });
    return found ? std::optional(Export{}) : std::nullopt;
  }

  void forEach(SymbolVisitor visit) const override {
    if (tables_.exportTrie) forEachInTrie(*tables_.exportTrie, visit);
    forEachNlist(0, [&](const Nlist& entry) {
      visit({.name = nameOf(entry),
             .defined = entry.isDefined(),
             .external = (entry.type & macho::N_EXT) != 0,
             .exported = !tables_.exportTrie && entry.isExported(),
             .weak = entry.isWeak()});
    });
  }

  std::vector<StringRef> globals() const override {
    std::vector<StringRef> names;
    forEachNlist(tables_.firstExternal, [&](const Nlist& entry) {
      if (entry.isExported() && !entry.isWeak() && tables_.writableSections[entry.section])
        names.push_back(nameOf(entry));
    });
    return names;
  }

 private:
  StringRef nameOf(const Nlist& entry) const { return stringAt(tables_.strings, entry.name).value_or(""); }

  template <class Visit>
  void forEachNlist(uint64_t first, const Visit& visit) const {
    for (Cursor cursor(tables_.symbols, first * (tables_.wide ? 16 : 12), tables_.order); !cursor.atEnd();) {
      const Nlist entry{
          cursor.read<uint32_t>(), cursor.read<uint8_t>(), cursor.read<uint8_t>(), cursor.read<uint16_t>(),
          (tables_.wide ? cursor.read<uint64_t>() : cursor.read<uint32_t>()) != 0 && tables_.object};
      if ((entry.type & macho::N_STAB) == 0) visit(entry);
    }
  }

  bool add(StringRef name, int64_t ordinal, bool weak, std::vector<Import>& found) const {
    if (ordinal < macho::BIND_SPECIAL_DYLIB_WEAK_LOOKUP ||
        ordinal > static_cast<int64_t>(tables_.dependencyCount)) {
      return false;
    }
    constexpr int32_t kSpecial[] = {Import::kSelf, Import::kExecutable, Import::kAnywhere,
                                    Import::kCoalesced};
    int32_t library = ordinal > 0 ? static_cast<int32_t>(ordinal - 1) : kSpecial[-ordinal];
    if (tables_.flatNamespace && library != Import::kCoalesced) library = Import::kAnywhere;
    const bool repeats =
        !found.empty() && found.back().name.data() == name.data() && found.back().library == library;
    if (!repeats) found.push_back({.name = name, .library = library, .weak = weak});
    return !name.empty() && found.size() < limits::kImports;
  }

  bool readBinds(StringRef opcodes, bool lazy, std::vector<Import>& found) const {
    return forEachBind(opcodes, lazy,
                       [&](const Bind& bind) { return add(bind.name, bind.ordinal, bind.weak, found); });
  }

  bool readChainedImports(std::vector<Import>& found) const {
    Cursor header(tables_.chainedFixups, 8);
    Cursor entries(tables_.chainedFixups, header.read<uint32_t>());
    const StringRef names = tables_.chainedFixups.substr(header.read<uint32_t>());
    const auto count = header.read<uint32_t>();
    const auto format = header.read<uint32_t>();
    const bool compressedNames = header.read<uint32_t>() != 0;
    if (header.failed() || compressedNames || format == 0 || format > macho::DYLD_CHAINED_IMPORT_ADDEND64)
      return false;

    const bool wide = format == macho::DYLD_CHAINED_IMPORT_ADDEND64;
    const unsigned ordinalBits = wide ? 16 : 8;
    const int64_t ordinals = int64_t{1} << ordinalBits;
    for (uint32_t index = 0; index < count; ++index) {
      const uint64_t entry = wide ? entries.read<uint64_t>() : entries.read<uint32_t>();
      if (!entries.skip(wide ? 8 : format == macho::DYLD_CHAINED_IMPORT_ADDEND ? 4 : 0)) return false;
      int64_t ordinal = static_cast<int64_t>(entry) & (ordinals - 1);
      if (ordinal > ordinals - 16) ordinal -= ordinals;
      const StringRef name = stringAt(names, entry >> (wide ? 32 : 9)).value_or("");
      if (!add(name, ordinal, ((entry >> ordinalBits) & 1) != 0, found)) return false;
    }
    return true;
  }

  bool readUndefinedSymbols(std::vector<Import>& found) const {
    bool valid = true;
    forEachNlist(tables_.firstExternal, [&](const Nlist& entry) {
      if (entry.isDefined() || !valid) return;
      int64_t ordinal = macho::GET_LIBRARY_ORDINAL(entry.description);
      if (ordinal >= macho::DYNAMIC_LOOKUP_ORDINAL) ordinal -= 256;
      valid = add(nameOf(entry), ordinal, entry.isWeak(), found);
    });
    return valid;
  }

  MachOTables tables_;
};

}  // namespace

std::unique_ptr<Symbols> machOSymbols(const MachOTables& tables) {
  return std::make_unique<MachOSymbols>(tables);
}

}  // namespace linkproof
