// The symbols of an ELF image: its hash tables, version tables and relocations.
#pragma once

#include <llvm/Object/ELF.h>

#include "base/bytes.h"
#include "image/elf_relocations.h"
#include "image/image.h"

namespace linkproof {

/// Where the tables are. One whose length the file does not state runs to the end of its segment.
struct ElfTables {
  struct Relocations {
    StringRef bytes;
    bool addends = false;
  };
  struct VersionName {
    StringRef name;
    int32_t library = Import::kAnywhere;
  };
  struct Range {
    uint64_t begin = 0;
    uint64_t size = 0;
    bool contains(uint64_t address) const { return address - begin < size; }
  };

  StringRef file;
  uint16_t machine = 0;
  bool executable = false;
  StringRef symbols;
  StringRef strings;
  StringRef gnuHash;
  StringRef sysvHash;
  StringRef symbolVersions;
  std::vector<VersionName> versionNames;  ///< by the index in `symbolVersions`
  std::vector<Relocations> relocations;
  Range mipsGotSymbols;  ///< bound through the GOT, with no relocation
  std::vector<Range> writable;
  Range readOnlyAfterLoad;
};

template <class Elf>
class ElfSymbols final : public Symbols {
 public:
  explicit ElfSymbols(ElfTables tables) : tables_(std::move(tables)) {}

  // An undefined symbol that no relocation uses is never looked up, so it is no import.
  Expected<std::vector<Import>> imports() const override {
    Uses uses;
    if (!findUses(uses))
      return failure(
          "the ELF file is corrupt: a relocation refers to a symbol that is not in the symbol table");
    std::vector<Import> found;
    for (size_t index = 1; index < uses.size(); ++index) {
      if (uses[index] == Use::None) continue;
      const Sym& symbol = dynamicSymbols()[index];
      if (!symbol.isExternal() || (!symbol.isUndefined() && uses[index] != Use::Copy)) continue;
      const std::optional<StringRef> name = stringAt(tables_.strings, symbol.st_name);
      if (!name && isLongName(tables_.strings, symbol.st_name)) return longName();
      if (!name) return failure("the ELF file is corrupt: a symbol's name is outside its table");
      if (found.size() == limits::kImports)
        return failure("the file imports more symbols than the limit of ", limits::kImports);
      const ElfTables::VersionName version = versionName(index);
      found.push_back({.name = *name,
                       .version = version.name,
                       .library = version.library,
                       .key = gnuHash(*name),
                       .weak = symbol.getBinding() == llvm::ELF::STB_WEAK,
                       .copied = uses[index] == Use::Copy});
    }
    return found;
  }

  std::optional<Export> find(const Import& import, Versioning versioning) const override {
    const auto accepts = [&](size_t index) { return defines(index, import, versioning); };
    const bool found =
        tables_.gnuHash.empty() ? searchSysv(import.name, accepts) : searchGnu(import.key, accepts);
    return found ? std::optional(Export{}) : std::nullopt;
  }

  void forEach(SymbolVisitor visit) const override {
    for (size_t index = 1, count = dynamicCount(); index < count; ++index) {
      const Sym& symbol = dynamicSymbols()[index];
      if (!isExport(symbol)) continue;
      visit({.name = stringAt(tables_.strings, symbol.st_name).value_or(""),
             .version = versionName(index).name,
             .weak = symbol.getBinding() != llvm::ELF::STB_GLOBAL});
    }
    forEachLinkerSymbol(visit);
  }

  std::vector<StringRef> globals() const override {
    Uses uses;
    if (tables_.executable) findUses(uses);  // only an executable has copies
    std::vector<StringRef> names;
    for (size_t index = 1, count = dynamicCount(); index < count; ++index) {
      const Sym& symbol = dynamicSymbols()[index];
      if (symbol.getType() != llvm::ELF::STT_OBJECT || symbol.getBinding() != llvm::ELF::STB_GLOBAL ||
          symbol.st_size == 0 || !isExport(symbol) || !isWritable(symbol.st_value)) {
        continue;
      }
      const bool copied = index < uses.size() && uses[index] == Use::Copy;
      if (copied || !versionName(index).name.empty()) continue;  // a version keeps it apart
      if (const auto name = stringAt(tables_.strings, symbol.st_name)) names.push_back(*name);
    }
    return names;
  }

  Demands demands() const override {
    Demands found;
    const RelocationTypes types = relocationTypesOf(tables_.machine);
    const auto nameOf = [&](const Sym& symbol) {
      return stringAt(tables_.strings, symbol.st_name).value_or("");
    };
    const auto isIndirect = [](const Sym& symbol) {
      return symbol.getType() == llvm::ELF::STT_GNU_IFUNC && !symbol.isUndefined();
    };
    bool hasIndirect = false;
    for (const Sym& symbol : dynamicSymbols().take_front(dynamicCount())) {
      if (!isIndirect(symbol)) continue;
      hasIndirect = true;
      if (isExport(symbol)) found.indirectExports.push_back(nameOf(symbol));
    }
    allRelocations([&](uint32_t type, uint32_t index) {
      if (index >= dynamicSymbols().size()) return false;
      const Sym& symbol = dynamicSymbols()[index];
      if (llvm::is_contained(types.initialExec, type))
        found.initialExec.push_back(symbol.isExternal() ? nameOf(symbol) : "");
      found.callsResolvers =
          found.callsResolvers || type == types.resolver || (hasIndirect && isIndirect(symbol));
      return true;
    });
    return found;
  }

 private:
  using Sym = typename Elf::Sym;
  using Word = typename Elf::Word;
  enum class Use : uint8_t { None, Reference, Copy };
  using Uses = std::vector<Use>;

  llvm::ArrayRef<Sym> dynamicSymbols() const { return recordsIn<Sym>(tables_.symbols); }

  static bool isExport(const Sym& symbol) {
    const bool visible = symbol.getVisibility() == llvm::ELF::STV_DEFAULT ||
                         symbol.getVisibility() == llvm::ELF::STV_PROTECTED;
    return !symbol.isUndefined() && symbol.isExternal() && visible;
  }

  bool isWritable(uint64_t address) const {
    return !tables_.readOnlyAfterLoad.contains(address) &&
           llvm::any_of(tables_.writable, [&](const auto& range) { return range.contains(address); });
  }

  uint16_t versionEntry(size_t index) const {
    const auto entries = recordsIn<typename Elf::Half>(tables_.symbolVersions);
    return index < entries.size() ? uint16_t{entries[index]} : uint16_t{llvm::ELF::VER_NDX_GLOBAL};
  }

  ElfTables::VersionName versionName(size_t index) const {
    const size_t version = versionEntry(index) & llvm::ELF::VERSYM_VERSION;
    return version < tables_.versionNames.size() ? tables_.versionNames[version] : ElfTables::VersionName{};
  }

  bool defines(size_t index, const Import& import, Versioning versioning) const {
    if (index >= dynamicSymbols().size() || !isExport(dynamicSymbols()[index])) return false;
    const StringRef text = tables_.strings.substr(dynamicSymbols()[index].st_name, import.name.size() + 1);
    if (text.size() <= import.name.size() || text.back() != '\0' || !text.starts_with(import.name))
      return false;

    const bool isDefault = (versionEntry(index) & llvm::ELF::VERSYM_HIDDEN) == 0;
    if (versioning == Versioning::DefaultOnly) return isDefault;
    // glibc lets an import from before the library had versions bind to its first one.
    if (import.version.empty()) return isDefault || (versionEntry(index) & llvm::ELF::VERSYM_VERSION) <= 2;
    const StringRef version = versionName(index).name;
    return version == import.version || (version.empty() && isDefault);
  }

  struct GnuTable {
    uint32_t firstSymbol = 0;
    uint32_t bloomShift = 0;
    llvm::ArrayRef<typename Elf::Off> bloom;
    llvm::ArrayRef<Word> buckets;
    llvm::ArrayRef<Word> chains;
  };

  GnuTable readGnuTable() const {
    const auto header = recordsIn<Word>(tables_.gnuHash);
    if (header.size() < 4 || header[2] == 0) return {};
    const uint64_t bloomBytes = uint64_t{header[2]} * sizeof(typename Elf::Off);
    const auto words = recordsIn<Word>(tables_.gnuHash.substr(16 + bloomBytes));
    if (words.size() < header[0]) return {};
    return {header[1], header[3] % 32, recordsIn<typename Elf::Off>(tables_.gnuHash.substr(16, bloomBytes)),
            words.take_front(header[0]), words.drop_front(header[0])};
  }

  template <class Accepts>
  bool searchGnu(uint32_t hash, const Accepts& accepts) const {
    if (gnu_.buckets.empty()) return false;
    constexpr uint32_t kBits = sizeof(typename Elf::Off) * 8;
    const uint64_t filter = gnu_.bloom[(hash / kBits) & (gnu_.bloom.size() - 1)];
    if (((filter >> (hash % kBits)) & (filter >> ((hash >> gnu_.bloomShift) % kBits)) & 1) == 0) return false;
    const uint32_t first = gnu_.buckets[hash % static_cast<uint32_t>(gnu_.buckets.size())];
    if (first == 0 || first < gnu_.firstSymbol) return false;
    for (size_t link = first - gnu_.firstSymbol; link < gnu_.chains.size(); ++link) {
      const uint32_t entry = gnu_.chains[link];
      if ((entry | 1) == (hash | 1) && accepts(link + gnu_.firstSymbol)) return true;
      if ((entry & 1) != 0) break;
    }
    return false;
  }

  template <class Accepts>
  bool searchSysv(StringRef name, const Accepts& accepts) const {
    const auto words = recordsIn<Word>(tables_.sysvHash);
    if (words.size() < 2 || words[0] == 0 || words.size() - 2 < uint64_t{words[0]} + words[1]) return false;
    const auto chains = words.slice(size_t{2} + words[0], words[1]);
    size_t index = words[2 + llvm::object::hashSysV(name) % words[0]];
    for (size_t steps = 0; index != 0 && index < chains.size() && steps < chains.size(); ++steps) {
      if (accepts(index)) return true;
      index = chains[index];
    }
    return false;
  }

  // Only the hash tables tell how long the table is: section headers may be stripped.
  size_t dynamicCount() const {
    size_t count = 0;
    if (const auto words = recordsIn<Word>(tables_.sysvHash); gnu_.buckets.empty() && words.size() >= 2) {
      count = words[1];
    }
    // Buckets are in the order of their symbols, so the last chain ends the table.
    const auto last = llvm::find_if(llvm::reverse(gnu_.buckets), [](uint32_t first) { return first != 0; });
    if (last != gnu_.buckets.rend() && *last >= gnu_.firstSymbol) {
      size_t link = *last - gnu_.firstSymbol;
      while (link < gnu_.chains.size() && (gnu_.chains[link] & 1) == 0) ++link;
      count = link + gnu_.firstSymbol + 1;
    }
    return std::min(count, dynamicSymbols().size());
  }

  /// Calls `visit` with each type and symbol index, for as long as it returns true.
  template <class Visit>
  bool allRelocations(const Visit& visit) const {
    const bool mips64el =
        tables_.machine == llvm::ELF::EM_MIPS && Elf::Is64Bits && Elf::Endianness == llvm::endianness::little;
    const auto visitAll = [&](auto relocations) {
      return llvm::all_of(relocations, [&](const auto& relocation) {
        const uint32_t type = relocation.getType(mips64el);
        return type == 0 || visit(type, relocation.getSymbol(mips64el));
      });
    };
    return llvm::all_of(tables_.relocations, [&](const ElfTables::Relocations& table) {
      return table.addends ? visitAll(recordsIn<typename Elf::Rela>(table.bytes))
                           : visitAll(recordsIn<typename Elf::Rel>(table.bytes));
    });
  }

  bool findUses(Uses& uses) const {
    const auto note = [&](uint64_t index, Use use) {
      if (index >= dynamicSymbols().size()) return index == 0;
      if (index >= uses.size()) uses.resize(index + 1);
      uses[index] = std::max(uses[index], use);
      return true;
    };
    for (uint64_t entry = 0; entry < tables_.mipsGotSymbols.size; ++entry) {
      if (!note(tables_.mipsGotSymbols.begin + entry, Use::Reference)) return false;
    }
    const uint32_t copy = relocationTypesOf(tables_.machine).copy;
    return allRelocations([&](uint32_t type, uint32_t index) {
      return note(index, type == copy ? Use::Copy : Use::Reference);
    });
  }

  void forEachLinkerSymbol(SymbolVisitor visit) const {
    const auto* header = recordAt<typename Elf::Ehdr>(tables_.file, 0);
    if (header->e_shoff == 0) return;
    auto sections = recordsIn<typename Elf::Shdr>(tables_.file.substr(header->e_shoff));
    if (sections.empty()) return;
    sections = sections.take_front(header->e_shnum != 0 ? uint64_t{header->e_shnum} : sections[0].sh_size);
    const auto table =
        llvm::find_if(sections, [](auto& section) { return section.sh_type == llvm::ELF::SHT_SYMTAB; });
    if (table == sections.end() || table->sh_link >= sections.size()) return;
    const auto contents = [&](const auto& section) {
      return tables_.file.substr(section.sh_offset, section.sh_size);
    };
    for (const Sym& symbol : recordsIn<Sym>(contents(*table))) {
      const StringRef name = stringAt(contents(sections[table->sh_link]), symbol.st_name).value_or("");
      // In a linked file, `name@VERSION` repeats an entry of the dynamic table.
      const size_t at = name.find('@');
      const bool repeats =
          header->e_type != llvm::ELF::ET_REL && !symbol.isUndefined() && at != StringRef::npos;
      if (name.empty() || repeats || symbol.getType() == llvm::ELF::STT_FILE) continue;
      visit({.name = name.take_front(at),
             .defined = !symbol.isUndefined(),
             .external = symbol.isExternal(),
             .exported = header->e_type == llvm::ELF::ET_REL && isExport(symbol),
             .weak = symbol.getBinding() == llvm::ELF::STB_WEAK,
             .hidden = symbol.getVisibility() != llvm::ELF::STV_DEFAULT});
    }
  }

  ElfTables tables_;
  GnuTable gnu_ = readGnuTable();
};

}  // namespace linkproof
