// The sections, symbols and relocations of an ELF object, as a linker sees them.
#include <llvm/Object/ELF.h>

#include "base/bytes.h"
#include "image/object_readers.h"

namespace linkproof {
namespace {

struct FixedType {
  uint16_t machine;
  uint32_t type;
  StringRef name;
  FixedReference::Kind kind;
};

// Code that is not position-independent has at least one of these.
#define FIXED(machine, type, kind)                                         \
  FixedType {                                                              \
    llvm::ELF::machine, llvm::ELF::type, #type, FixedReference::Kind::kind \
  }
constexpr FixedType kFixedTypes[] = {FIXED(EM_X86_64, R_X86_64_32, Absolute),
                                     FIXED(EM_X86_64, R_X86_64_32S, Absolute),
                                     FIXED(EM_X86_64, R_X86_64_TPOFF32, ThreadLocal),
                                     FIXED(EM_X86_64, R_X86_64_PC32, Relative),
                                     FIXED(EM_X86_64, R_X86_64_64, InCode),
                                     FIXED(EM_386, R_386_32, InCode),
                                     FIXED(EM_386, R_386_PC32, Relative),
                                     FIXED(EM_AARCH64, R_AARCH64_MOVW_UABS_G0_NC, Absolute),
                                     FIXED(EM_AARCH64, R_AARCH64_TLSLE_ADD_TPREL_HI12, ThreadLocal),
                                     FIXED(EM_AARCH64, R_AARCH64_ADR_PREL_PG_HI21, Relative),
                                     FIXED(EM_AARCH64, R_AARCH64_ABS64, InCode),
                                     FIXED(EM_ARM, R_ARM_MOVW_ABS_NC, Absolute),
                                     FIXED(EM_ARM, R_ARM_THM_MOVW_ABS_NC, Absolute),
                                     FIXED(EM_ARM, R_ARM_TLS_LE32, ThreadLocal),
                                     FIXED(EM_ARM, R_ARM_REL32, Relative),
                                     FIXED(EM_ARM, R_ARM_ABS32, InCode),
                                     FIXED(EM_RISCV, R_RISCV_HI20, Absolute),
                                     FIXED(EM_RISCV, R_RISCV_TPREL_HI20, ThreadLocal),
                                     FIXED(EM_RISCV, R_RISCV_PCREL_HI20, Relative)};
#undef FIXED

template <class Elf>
class ElfObject {
 public:
  explicit ElfObject(StringRef bytes) : bytes_(bytes), header_(recordAt<typename Elf::Ehdr>(bytes, 0)) {
    if (header_ == nullptr || header_->e_shoff == 0) return;
    sections_ = recordsIn<Shdr>(bytes.substr(header_->e_shoff));
    if (sections_.empty()) return;
    sections_ =
        sections_.take_front(header_->e_shnum != 0 ? uint64_t{header_->e_shnum} : sections_[0].sh_size);
    for (const Shdr& section : sections_) {
      if (section.sh_type == llvm::ELF::SHT_SYMTAB_SHNDX)
        wideIndices_ = recordsIn<typename Elf::Word>(contentsOf(section));
      if (section.sh_type != llvm::ELF::SHT_SYMTAB) continue;
      symbols_ = recordsIn<Sym>(contentsOf(section));
      strings_ = contentsAt(section.sh_link);
    }
  }

  std::vector<Section> sections() const {
    if (sections_.empty()) return {};
    const bool isFar = header_->e_shstrndx == llvm::ELF::SHN_XINDEX;
    const StringRef names =
        contentsAt(isFar ? uint32_t{sections_[0].sh_link} : uint32_t{header_->e_shstrndx});
    std::vector<Section> all;
    for (const Shdr& section : sections_)
      all.push_back({stringAt(names, section.sh_name).value_or(""), contentsOf(section)});
    return all;
  }

  std::vector<StringRef> strongDefinitions() const {
    std::vector<StringRef> names;
    for (const auto& [index, symbol] : llvm::enumerate(symbols_)) {
      size_t section = symbol.st_shndx;
      if (section == llvm::ELF::SHN_XINDEX && index < wideIndices_.size()) {
        section = wideIndices_[index];
      } else if (section >= llvm::ELF::SHN_LORESERVE) {
        continue;
      }
      if (symbol.getBinding() == llvm::ELF::STB_GLOBAL && section != 0 && section < sections_.size() &&
          (sections_[section].sh_flags & llvm::ELF::SHF_GROUP) == 0)
        names.push_back(nameOf(symbol));
    }
    return names;
  }

  void forEachFixedReference(llvm::function_ref<bool(const FixedReference&)> visit) const {
    for (const Shdr& table : sections_) {
      const bool addends = table.sh_type == llvm::ELF::SHT_RELA;
      if ((!addends && table.sh_type != llvm::ELF::SHT_REL) || table.sh_info >= sections_.size()) continue;
      const uint64_t flags = sections_[table.sh_info].sh_flags;
      if ((flags & llvm::ELF::SHF_ALLOC) == 0) continue;
      const auto goesOn = [&](const auto& relocation) {
        const std::optional<FixedReference> reference =
            asFixed(relocation.getType(false), relocation.getSymbol(false), flags);
        return !reference || visit(*reference);
      };
      if (!(addends ? llvm::all_of(recordsIn<typename Elf::Rela>(contentsOf(table)), goesOn)
                    : llvm::all_of(recordsIn<typename Elf::Rel>(contentsOf(table)), goesOn)))
        return;
    }
  }

 private:
  using Shdr = typename Elf::Shdr;
  using Sym = typename Elf::Sym;

  StringRef contentsOf(const Shdr& section) const {
    return bytes_.substr(section.sh_offset, section.sh_size);
  }
  StringRef contentsAt(size_t index) const {
    return index < sections_.size() ? contentsOf(sections_[index]) : StringRef();
  }
  StringRef nameOf(const Sym& symbol) const { return stringAt(strings_, symbol.st_name).value_or(""); }

  std::optional<FixedReference> asFixed(uint32_t type, uint32_t index, uint64_t sectionFlags) const {
    const FixedType* fixed = llvm::find_if(kFixedTypes, [&](const FixedType& other) {
      return other.type == type && other.machine == header_->e_machine;
    });
    if (fixed == std::end(kFixedTypes) || index >= symbols_.size()) return std::nullopt;
    const Sym& symbol = symbols_[index];
    const bool isWritable = (sectionFlags & llvm::ELF::SHF_WRITE) != 0;
    const bool isReplaceable = symbol.isExternal() && symbol.getVisibility() == llvm::ELF::STV_DEFAULT;
    // x32 has addresses of 32 bits.
    const bool isAnAddress = header_->e_machine == llvm::ELF::EM_X86_64 && !Elf::Is64Bits && isWritable;
    if (symbol.isAbsolute() || isAnAddress || (fixed->kind == FixedReference::Kind::InCode && isWritable) ||
        (fixed->kind == FixedReference::Kind::Relative && (!isReplaceable || isWritable)))
      return std::nullopt;
    return FixedReference{fixed->kind, fixed->name, nameOf(symbol)};
  }

  StringRef bytes_;
  const typename Elf::Ehdr* header_;
  llvm::ArrayRef<Shdr> sections_;
  llvm::ArrayRef<Sym> symbols_;
  llvm::ArrayRef<typename Elf::Word> wideIndices_;
  StringRef strings_;
};

template <class Use>
auto withElfObject(StringRef bytes, const Use& use) {
  const StringRef classAndOrder = bytes.substr(llvm::ELF::EI_CLASS, 2);
  if (classAndOrder == "\2\2") return use(ElfObject<llvm::object::ELF64BE>(bytes));
  if (classAndOrder == "\1\1") return use(ElfObject<llvm::object::ELF32LE>(bytes));
  if (classAndOrder == "\1\2") return use(ElfObject<llvm::object::ELF32BE>(bytes));
  return use(ElfObject<llvm::object::ELF64LE>(bytes.starts_with("\177ELF") ? bytes : StringRef()));
}

}  // namespace

std::vector<StringRef> strongDefinitionsOfElf(StringRef bytes) {
  return withElfObject(bytes, [](const auto& object) { return object.strongDefinitions(); });
}

std::vector<Section> sectionsOfElf(StringRef bytes) {
  return withElfObject(bytes, [](const auto& object) { return object.sections(); });
}

void forEachFixedReference(const Image& object, llvm::function_ref<bool(const FixedReference&)> visit) {
  withElfObject(object.bytes, [&](const auto& file) { file.forEachFixedReference(visit); });
}

}  // namespace linkproof
