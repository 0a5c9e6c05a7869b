#include "image/lto.h"

#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Object/IRSymtab.h>

#include "base/bytes.h"
#include "image/readers.h"

namespace linkproof {
namespace {

namespace symtab = llvm::irsymtab::storage;

/// A symbol, and whether a second definition of it is an error.
using LtoVisitor = llvm::function_ref<void(const Symbol&, bool)>;

// The block of a table holds one abbreviation and one record of it, which take 24 bits. Then come the size,
// five bits at a time, and the bytes from the next word on.
StringRef blobIn(StringRef block) {
  const auto bits = Cursor(block).read<uint64_t>();
  uint64_t size = 0;
  for (unsigned at = 24, shift = 0; at + 6 <= 64; at += 6, shift += 5) {
    size |= ((bits >> at) & 0x1FU) << shift;
    if (((bits >> at) & 0x20U) == 0) return block.substr(llvm::alignTo(at + 6, 32) / 8, size);
  }
  return {};
}

/// LLVM's symbol table lies beside the module, and each block says how long it is. So no module is parsed.
class BitcodeTable {
 public:
  explicit BitcodeTable(StringRef bytes) {
    if (!isBitcode(bytes)) return;
    if (!bytes.starts_with("BC")) bytes = bytes.substr(Cursor(bytes, 8).read<uint32_t>());
    for (StringRef rest = bytes.substr(4); rest.size() >= 8;) {
      const unsigned id = (Cursor(rest).read<uint32_t>() >> 2) & 0xFFU;
      const StringRef block = rest.substr(8, uint64_t{Cursor(rest, 4).read<uint32_t>()} * 4);
      if (id == llvm::bitc::SYMTAB_BLOCK_ID) table_ = blobIn(block);
      if (id == llvm::bitc::STRTAB_BLOCK_ID) strings_ = blobIn(block);
      rest = rest.substr(8 + block.size());
    }
    header_ = recordAt<symtab::Header>(table_, 0);
  }

  bool exists() const { return header_ != nullptr; }
  StringRef triple() const { return exists() ? textOf(header_->TargetTriple) : ""; }
  StringRef directives() const { return exists() ? textOf(header_->COFFLinkerOpts) : ""; }

  void forEach(LtoVisitor visit) const {
    using Entry = symtab::Symbol;
    if (!exists()) return;
    for (const Entry& entry :
         recordsIn<Entry>(table_.substr(header_->Symbols.Offset)).take_front(header_->Symbols.Size)) {
      const auto has = [&](unsigned bit) { return ((entry.Flags >> bit) & 1U) != 0; };
      if (has(Entry::FB_format_specific)) continue;
      const bool defined = !has(Entry::FB_undefined);
      const bool hidden = (entry.Flags & 3U) == llvm::GlobalValue::HiddenVisibility;
      const Symbol symbol{.name = textOf(entry.Name),
                          .defined = defined,
                          .external = has(Entry::FB_global),
                          .exported = defined && has(Entry::FB_global) && !hidden,
                          .weak = has(Entry::FB_weak),
                          .hidden = hidden};
      visit(symbol, defined && symbol.external && !symbol.weak && !has(Entry::FB_common) &&
                        entry.ComdatIndex == UINT32_MAX);
    }
  }

 private:
  StringRef textOf(const symtab::Str& text) const { return strings_.substr(text.Offset, text.Size); }

  StringRef table_;
  StringRef strings_;
  const symtab::Header* header_ = nullptr;
};

// Each entry has a name, a COMDAT group, a kind, a visibility, a size and a slot.
void forEachGccSymbol(StringRef table, LtoVisitor visit) {
  enum Kind : uint8_t { kDefined, kWeak, kUndefined, kWeakUndefined };
  constexpr uint8_t kProtected = 1;
  for (Cursor cursor(table); !cursor.atEnd();) {
    const StringRef name = cursor.string();
    const StringRef group = cursor.string();
    const auto kind = cursor.read<uint8_t>();
    const bool hidden = cursor.read<uint8_t>() > kProtected;
    if (!cursor.skip(12)) return;
    const bool defined = kind != kUndefined && kind != kWeakUndefined;
    visit({.name = name,
           .defined = defined,
           .exported = defined && !hidden,
           .weak = kind == kWeak || kind == kWeakUndefined,
           .hidden = hidden},
          kind == kDefined && group.empty());
  }
}

std::vector<StringRef> gccTablesIn(const std::vector<Section>& sections) {
  std::vector<StringRef> tables;
  for (const Section& section : sections) {
    if (section.name.starts_with(kGccLtoSymbolSection)) tables.push_back(section.bytes);
  }
  return tables;
}

constexpr StringRef kGccSlimMarks = "__gnu_lto_slim ___gnu_lto_slim";

bool hasGccSlimMark(const Symbols& symbols) {
  bool found = false;
  symbols.forEach([&](const Symbol& symbol) { found = found || inTable(kGccSlimMarks, symbol.name); });
  return found;
}

class BitcodeSymbols final : public Symbols {
 public:
  explicit BitcodeSymbols(const BitcodeTable& table) : table_(table) {}

  std::optional<Export> find(const Import& /*import*/, Versioning /*versioning*/) const override {
    return std::nullopt;
  }
  void forEach(SymbolVisitor visit) const override {
    table_.forEach([&](const Symbol& symbol, bool /*isStrong*/) { visit(symbol); });
  }

 private:
  BitcodeTable table_;
};

class GccLtoSymbols final : public Symbols {
 public:
  GccLtoSymbols(std::unique_ptr<Symbols> native, std::vector<StringRef> tables)
      : native_(std::move(native)), tables_(std::move(tables)) {}

  std::optional<Export> find(const Import& /*import*/, Versioning /*versioning*/) const override {
    return std::nullopt;
  }
  void forEach(SymbolVisitor visit) const override {
    native_->forEach(visit);
    if (!hasGccSlimMark(*native_)) return;
    for (const StringRef table : tables_)
      forEachGccSymbol(table, [&](const Symbol& symbol, bool /*isStrong*/) { visit(symbol); });
  }

 private:
  std::unique_ptr<Symbols> native_;
  std::vector<StringRef> tables_;
};

}  // namespace

bool isBitcode(StringRef bytes) {
  return bytes.starts_with("BC\xC0\xDE") || bytes.starts_with("\xDE\xC0\x17\x0B");
}

LtoKind ltoKindOf(const Image& object) {
  if (isBitcode(object.bytes)) return LtoKind::Llvm;
  const bool isSlim = object.kind == ImageKind::Object && object.symbols &&
                      !gccTablesIn(sectionsOf(object)).empty() && hasGccSlimMark(*object.symbols);
  return isSlim ? LtoKind::Gcc : LtoKind::None;
}

// Bitcode for an Apple target has a wrapper that names its CPU. A triple may name another CPU than the code
// will be for, as with x32, so it is never held against a file.
Image readBitcode(StringRef bytes) {
  Image image;
  image.kind = ImageKind::Object;
  const BitcodeTable table(bytes);
  if (table.triple().contains("-windows")) image.format = Format::Pe;
  if (!bytes.starts_with("BC")) {
    image.format = Format::MachO;
    image.arch = machOArch(Cursor(bytes, 16).read<uint32_t>(), 0);
  }
  if (table.exists()) image.symbols = std::make_unique<BitcodeSymbols>(table);
  return image;
}

StringRef bitcodeArch(StringRef bytes) {
  return canonicalArch(BitcodeTable(bytes).triple().split('-').first);
}

StringRef bitcodeDirectives(StringRef bytes) {
  return BitcodeTable(bytes).directives();
}

void addGccLtoSymbols(Image& object, const std::vector<Section>& sections) {
  std::vector<StringRef> tables = gccTablesIn(sections);
  if (!tables.empty())
    object.symbols = std::make_unique<GccLtoSymbols>(std::move(object.symbols), std::move(tables));
}

std::vector<StringRef> strongDefinitionsOfLto(const Image& object) {
  std::vector<StringRef> names;
  const auto add = [&](const Symbol& symbol, bool isStrong) {
    if (isStrong) names.push_back(symbol.name);
  };
  BitcodeTable(object.bytes).forEach(add);
  for (const StringRef table : gccTablesIn(sectionsOf(object))) forEachGccSymbol(table, add);
  return names;
}

}  // namespace linkproof
