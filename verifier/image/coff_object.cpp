// The sections and symbols of a COFF object, as a linker sees them. /bigobj widens its section numbers.
#include "image/coff_object.h"

#include <llvm/Object/COFF.h>

#include "base/bytes.h"
#include "image/object_readers.h"

namespace linkproof {
namespace {

struct CoffObject {
  explicit CoffObject(StringRef file) : bytes(file), isBig(file.starts_with(StringRef("\0\0\xFF\xFF", 4))) {
    const auto read = [&](const auto* header) {
      if (header == nullptr) return;
      sections = recordsIn<llvm::object::coff_section>(bytes.substr(sizeof *header))
                     .take_front(header->NumberOfSections);
      const uint64_t size = uint64_t{header->NumberOfSymbols} * (isBig ? sizeof(llvm::object::coff_symbol32)
                                                                       : sizeof(llvm::object::coff_symbol16));
      symbols = bytes.substr(header->PointerToSymbolTable, size);
      strings = bytes.substr(header->PointerToSymbolTable + size);
    };
    if (!isBig) {
      read(recordAt<llvm::object::coff_file_header>(bytes, 0));
    } else if (isBigCoffObject(bytes)) {
      read(recordAt<llvm::object::coff_bigobj_file_header>(bytes, 0));
    }
  }

  /// Calls `visit` with each symbol's name and record, and the bytes of its auxiliary records.
  template <class Visit>
  void forEachSymbol(const Visit& visit) const {
    const auto walk = [&](auto records) {
      for (size_t index = 0; index < records.size(); index += size_t{1} + records[index].NumberOfAuxSymbols) {
        const auto& symbol = records[index];
        visit(symbol.Name.Offset.Zeroes == 0
                  ? stringAt(strings, symbol.Name.Offset.Offset).value_or("")
                  : StringRef(symbol.Name.ShortName, llvm::COFF::NameSize).split('\0').first,
              symbol, symbols.substr((index + 1) * sizeof symbol, symbol.NumberOfAuxSymbols * sizeof symbol));
      }
    };
    isBig ? walk(recordsIn<llvm::object::coff_symbol32>(symbols))
          : walk(recordsIn<llvm::object::coff_symbol16>(symbols));
  }

  StringRef bytes;
  bool isBig;
  llvm::ArrayRef<llvm::object::coff_section> sections;
  StringRef symbols;
  StringRef strings;
};

class CoffSymbols final : public Symbols {
 public:
  explicit CoffSymbols(StringRef bytes) : bytes_(bytes) {}

  std::optional<Export> find(const Import& /*import*/, Versioning /*versioning*/) const override {
    return std::nullopt;
  }

  void forEach(SymbolVisitor visit) const override {
    CoffObject(bytes_).forEachSymbol([&](StringRef name, const auto& symbol, StringRef /*auxiliary*/) {
      const bool weak = symbol.StorageClass == llvm::COFF::IMAGE_SYM_CLASS_WEAK_EXTERNAL;
      const bool external = weak || symbol.StorageClass == llvm::COFF::IMAGE_SYM_CLASS_EXTERNAL;
      const bool defined = weak || symbol.SectionNumber != 0 || symbol.Value != 0;
      visit({.name = name,
             .defined = defined,
             .external = external,
             .exported = defined && external,
             .weak = weak});
    });
  }

 private:
  StringRef bytes_;
};

}  // namespace

bool isBigCoffObject(StringRef bytes) {
  const auto* header = recordAt<llvm::object::coff_bigobj_file_header>(bytes, 0);
  return header != nullptr && std::memcmp(header->UUID, llvm::COFF::BigObjMagic, sizeof header->UUID) == 0;
}

std::unique_ptr<Symbols> coffObjectSymbols(StringRef bytes) {
  return std::make_unique<CoffSymbols>(bytes);
}

std::vector<StringRef> strongDefinitionsOfCoff(StringRef bytes) {
  const CoffObject file(bytes);
  // A section's own symbol comes before those in it, and says whether copies of it are merged.
  std::vector<bool> merged(file.sections.size());
  std::vector<StringRef> names;
  file.forEachSymbol([&](StringRef name, const auto& symbol, StringRef auxiliary) {
    const size_t section = size_t{symbol.SectionNumber} - 1;
    if (section >= merged.size()) return;
    const auto* definition = recordAt<llvm::object::coff_aux_section_definition>(auxiliary, 0);
    if (symbol.StorageClass == llvm::COFF::IMAGE_SYM_CLASS_EXTERNAL) {
      if (!merged[section]) names.push_back(name);
    } else if (symbol.StorageClass == llvm::COFF::IMAGE_SYM_CLASS_STATIC && symbol.Type == 0 &&
               definition != nullptr) {
      merged[section] = (file.sections[section].Characteristics & llvm::COFF::IMAGE_SCN_LNK_COMDAT) != 0 &&
                        definition->Selection != llvm::COFF::IMAGE_COMDAT_SELECT_NODUPLICATES;
    }
  });
  return names;
}

std::vector<Section> sectionsOfCoff(StringRef bytes) {
  const CoffObject file(bytes);
  std::vector<Section> all;
  for (const llvm::object::coff_section& section : file.sections) {
    StringRef name = StringRef(section.Name, llvm::COFF::NameSize).split('\0').first;
    if (size_t offset = 0; name.starts_with("/") && !name.substr(1).getAsInteger(10, offset))
      name = stringAt(file.strings, offset).value_or("");
    all.push_back({name, bytes.substr(section.PointerToRawData, section.SizeOfRawData)});
  }
  return all;
}

}  // namespace linkproof
