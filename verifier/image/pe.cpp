// Reads Windows images and objects. LLVM's table iterators trust the addresses in the file, so the
// tables are walked here with its record layouts.
#include <llvm/Object/COFF.h>

#include "base/bytes.h"
#include "image/coff_object.h"
#include "image/lto.h"
#include "image/object_readers.h"
#include "image/readers.h"

namespace linkproof {
namespace {

namespace coff = llvm::COFF;
namespace object = llvm::object;
using llvm::support::ulittle16_t;
using llvm::support::ulittle32_t;

Error corruptPe(StringRef what) {
  return failure("the PE file is truncated or corrupt: ", what);
}

struct PeLayout {
  StringRef bytes;
  const object::coff_file_header* header = nullptr;
  llvm::ArrayRef<object::coff_section> sections;
  llvm::ArrayRef<object::data_directory> directories;
  bool wide = false;

  /// The bytes from a relative address to the end of its section.
  StringRef at(uint32_t address) const {
    for (const object::coff_section& section : sections) {
      const uint32_t into = address - section.VirtualAddress;
      if (into < section.SizeOfRawData) {
        return bytes.substr(uint64_t{section.PointerToRawData} + into, section.SizeOfRawData - into);
      }
    }
    return {};
  }

  uint32_t directoryAddress(size_t index) const {
    return index < directories.size() ? uint32_t{directories[index].RelativeVirtualAddress} : 0;
  }

  auto code() const {
    return llvm::make_filter_range(sections, [](const object::coff_section& section) {
      return (section.Characteristics & coff::IMAGE_SCN_MEM_EXECUTE) != 0;
    });
  }

  // A separate debug file keeps the headers of its binary, and none of the code.
  bool isDebugFile() const {
    return !code().empty() && llvm::all_of(code(), [](const object::coff_section& section) {
      return section.SizeOfRawData == 0;
    });
  }

  Error readSections(uint64_t headerOffset) {
    header = recordAt<object::coff_file_header>(bytes, headerOffset);
    if (header == nullptr) return corruptPe("it ends inside its header");
    sections = recordsIn<object::coff_section>(
        bytes.substr(headerOffset + sizeof *header + header->SizeOfOptionalHeader));
    if (sections.size() < header->NumberOfSections) return corruptPe("it ends inside its section table");
    sections = sections.take_front(header->NumberOfSections);
    for (const object::coff_section& section : sections) {
      if (section.PointerToRawData != 0 && !holds(bytes, section.PointerToRawData, section.SizeOfRawData)) {
        return corruptPe("a section ends past the end of the file");
      }
    }
    return Error::success();
  }
};

class PeSymbols final : public Symbols {
 public:
  /// `thunks` has the address of each dependency's list of imports.
  PeSymbols(const PeLayout& layout, std::vector<uint32_t> thunks)
      : layout_(layout), thunks_(std::move(thunks)) {
    const uint32_t address = layout.directoryAddress(coff::EXPORT_TABLE);
    const auto* table = recordAt<object::export_directory_table_entry>(layout.at(address), 0);
    if (address == 0 || table == nullptr) return;
    firstOrdinal_ = table->OrdinalBase;
    addresses_ = recordsIn<ulittle32_t>(layout.at(table->ExportAddressTableRVA))
                     .take_front(table->AddressTableEntries);
    slots_ =
        recordsIn<ulittle16_t>(layout.at(table->OrdinalTableRVA)).take_front(table->NumberOfNamePointers);
    names_ = recordsIn<ulittle32_t>(layout.at(table->NamePointerRVA)).take_front(slots_.size());
  }

  Expected<std::vector<Import>> imports() const override {
    std::vector<Import> found;
    for (size_t library = 0; library < thunks_.size(); ++library) {
      Cursor cursor(layout_.at(thunks_[library]));
      while (const uint64_t thunk = layout_.wide ? cursor.read<uint64_t>() : cursor.read<uint32_t>()) {
        Import import{.library = static_cast<int32_t>(library)};
        if ((thunk >> (layout_.wide ? 63 : 31)) != 0) {
          import.key = thunk & 0xFFFF;
        } else if (import.name = nameAt(static_cast<uint32_t>(thunk) + 2); import.name.empty()) {
          return corruptPe("an import's name lies outside its sections");
        }
        if (found.size() == limits::kImports)
          return failure("the file imports more symbols than the limit of ", limits::kImports);
        found.push_back(import);
      }
    }
    return found;
  }

  std::optional<Export> find(const Import& import, Versioning /*versioning*/) const override {
    if (import.name.empty()) return exportInSlot(import.key - firstOrdinal_);
    const auto* name =
        std::lower_bound(names_.begin(), names_.end(), import.name,
                         [&](uint32_t address, StringRef wanted) { return nameAt(address) < wanted; });
    if (name == names_.end() || nameAt(*name) != import.name) return std::nullopt;
    return exportInSlot(slots_[static_cast<size_t>(name - names_.begin())]);
  }

  void forEach(SymbolVisitor visit) const override {
    for (const uint32_t address : names_) visit({.name = nameAt(address)});
    if (layout_.header->PointerToSymbolTable == 0) return;
    const StringRef table = layout_.bytes.substr(layout_.header->PointerToSymbolTable);
    const auto symbols = recordsIn<object::coff_symbol16>(table).take_front(layout_.header->NumberOfSymbols);
    const StringRef strings = table.substr(symbols.size() * sizeof(object::coff_symbol16));
    for (size_t index = 0; index < symbols.size(); index += size_t{1} + symbols[index].NumberOfAuxSymbols) {
      const object::coff_symbol16& symbol = symbols[index];
      const StringRef name = symbol.Name.Offset.Zeroes == 0
                                 ? stringAt(strings, symbol.Name.Offset.Offset).value_or("")
                                 : StringRef(symbol.Name.ShortName, coff::NameSize).split('\0').first;
      const bool weak = symbol.StorageClass == coff::IMAGE_SYM_CLASS_WEAK_EXTERNAL;
      const bool external = weak || symbol.StorageClass == coff::IMAGE_SYM_CLASS_EXTERNAL;
      const bool defined = weak || symbol.SectionNumber != 0 || symbol.Value != 0;
      visit({.name = name, .defined = defined, .external = external, .exported = false, .weak = weak});
    }
  }

 private:
  StringRef nameAt(uint32_t address) const { return stringAt(layout_.at(address), 0).value_or(""); }

  // An address inside the export directory is the text of a forwarder.
  std::optional<Export> exportInSlot(uint32_t slot) const {
    if (slot >= addresses_.size() || addresses_[slot] == 0) return std::nullopt;
    const object::data_directory& directory = layout_.directories[coff::EXPORT_TABLE];
    const bool forwards = addresses_[slot] - directory.RelativeVirtualAddress < directory.Size;
    return Export{.forwardedName = forwards ? nameAt(addresses_[slot]) : ""};
  }

  PeLayout layout_;
  std::vector<uint32_t> thunks_;
  uint32_t firstOrdinal_ = 0;
  llvm::ArrayRef<ulittle32_t> addresses_;
  llvm::ArrayRef<ulittle16_t> slots_;
  llvm::ArrayRef<ulittle32_t> names_;
};

/// One entry of an import library, which stands for one export of a DLL.
class ImportEntry final : public Symbols {
 public:
  explicit ImportEntry(StringRef name) : name_(name) {}

  std::optional<Export> find(const Import& /*import*/, Versioning /*versioning*/) const override {
    return std::nullopt;
  }
  void forEach(SymbolVisitor visit) const override { visit({.name = name_}); }

 private:
  StringRef name_;
};

Error readDependencies(const PeLayout& layout, Image& image, std::vector<uint32_t>& thunks) {
  const auto add = [&](uint32_t name, uint32_t list, bool delayed) {
    image.dependencies.push_back({.name = stringAt(layout.at(name), 0).value_or(""), .delayed = delayed});
    thunks.push_back(list);
    return !image.dependencies.back().name.empty() && thunks.size() <= limits::kDependencies;
  };
  if (const uint32_t address = layout.directoryAddress(coff::IMPORT_TABLE)) {
    if (layout.at(address).empty()) return corruptPe("its import table lies outside its sections");
    for (const auto& entry : recordsIn<object::coff_import_directory_table_entry>(layout.at(address))) {
      if (entry.NameRVA == 0) break;
      const uint32_t list =
          entry.ImportLookupTableRVA != 0 ? entry.ImportLookupTableRVA : entry.ImportAddressTableRVA;
      if (!add(entry.NameRVA, list, false))
        return corruptPe("its import table has a bad name or too many DLLs");
    }
  }
  if (const uint32_t address = layout.directoryAddress(coff::DELAY_IMPORT_DESCRIPTOR)) {
    for (const auto& entry : recordsIn<object::delay_import_directory_table_entry>(layout.at(address))) {
      if (entry.Name == 0 || (entry.Attributes & 1) == 0) break;  // the old form, with absolute addresses
      if (!add(entry.Name, entry.DelayImportNameTable, true))
        return corruptPe("its delay-load table has a bad name");
    }
  }
  return Error::success();
}

Image windowsImage(uint16_t machine, ImageKind kind) {
  Image image;
  image.format = Format::Pe;
  image.platforms = {Platform::Windows};
  image.arch = coffArch(machine);
  image.kind = image.arch.empty() ? ImageKind::Inert : kind;
  return image;
}

}  // namespace

StringRef coffArch(uint16_t machine) {
  switch (machine) {
    case coff::IMAGE_FILE_MACHINE_AMD64:
      return "x86_64";
    case coff::IMAGE_FILE_MACHINE_I386:
      return "i386";
    case coff::IMAGE_FILE_MACHINE_ARM64:
      return "arm64";
    case coff::IMAGE_FILE_MACHINE_ARMNT:
      return "arm";
    default:
      return {};
  }
}

Expected<Image> readPe(StringRef bytes) {
  PeLayout layout{.bytes = bytes};
  const uint64_t signature = Cursor(bytes, 0x3C).read<uint32_t>();
  if (signature == 0) return corruptPe("it ends inside its header");
  if (Error error = layout.readSections(signature + 4)) return error;
  const StringRef optional =
      bytes.substr(signature + 4 + sizeof *layout.header, layout.header->SizeOfOptionalHeader);
  layout.wide = Cursor(optional).read<uint16_t>() == coff::PE32Header::PE32_PLUS;
  layout.directories = recordsIn<object::data_directory>(
      optional.substr(layout.wide ? sizeof(object::pe32plus_header) : sizeof(object::pe32_header)));

  const bool dll = (layout.header->Characteristics & coff::IMAGE_FILE_DLL) != 0;
  Image image = windowsImage(layout.header->Machine, dll ? ImageKind::Library : ImageKind::Executable);
  // Firmware and drivers have other loaders, and a .NET assembly of pure IL runs on any CPU.
  const auto subsystem = Cursor(optional, offsetof(object::pe32_header, Subsystem)).read<uint16_t>();
  const uint32_t runtimeHeader = layout.directoryAddress(coff::CLR_RUNTIME_HEADER);
  const bool pureIl = runtimeHeader != 0 && (Cursor(layout.at(runtimeHeader), 16).read<uint32_t>() & 1) != 0;
  if (pureIl || layout.isDebugFile() || subsystem >= coff::IMAGE_SUBSYSTEM_EFI_APPLICATION ||
      (subsystem == coff::IMAGE_SUBSYSTEM_NATIVE && !dll)) {
    image.kind = ImageKind::Inert;
  }
  if (image.kind == ImageKind::Inert) return image;
  std::vector<uint32_t> thunks;
  if (Error error = readDependencies(layout, image, thunks)) return error;
  const auto field = [&](size_t offset) { return Cursor(optional, offset).read<uint32_t>(); };
  image.onlyData = dll && thunks.empty() && layout.code().empty() &&
                   field(offsetof(object::pe32_header, SizeOfCode)) == 0 &&
                   field(offsetof(object::pe32_header, AddressOfEntryPoint)) == 0;
  image.symbols = std::make_unique<PeSymbols>(layout, std::move(thunks));
  return image;
}

Expected<Image> readCoffObject(StringRef bytes) {
  // Import library entries and "big" objects share a header whose machine comes later.
  const bool hasLongHeader = bytes.starts_with(StringRef("\0\0", 2));
  Image image = windowsImage(Cursor(bytes, hasLongHeader ? 6 : 0).read<uint16_t>(), ImageKind::Object);
  if (!hasLongHeader) {
    PeLayout layout{.bytes = bytes};
    if (Error error = layout.readSections(0)) return error;
    if (layout.sections.empty()) return corruptPe("it has no section");
  } else if (!isBigCoffObject(bytes)) {
    const std::optional<StringRef> name = stringAt(bytes, sizeof(object::coff_import_header));
    if (name && Cursor(bytes, 4).read<uint16_t>() == 0) image.symbols = std::make_unique<ImportEntry>(*name);
    return image;
  }
  image.symbols = coffObjectSymbols(bytes);
  const std::vector<Section> sections = sectionsOfCoff(bytes);
  addGccLtoSymbols(image, sections);
  for (const Section& section : sections) {
    if (section.name == ".drectve")
      llvm::append_range(image.defaultLibraries, valuesOfDirective(section.bytes, "defaultlib"));
  }
  return image;
}

}  // namespace linkproof
