// Reads an ELF image as a loader does: through its program headers and dynamic section. Section
// headers may be stripped or wrong, so they are used for objects only.
#include <map>

#include "image/elf_symbols.h"
#include "image/lto.h"
#include "image/readers.h"

namespace linkproof {
namespace {

namespace elf = llvm::ELF;

struct ElfMachine {
  uint16_t number;
  StringRef names[4];  ///< 32-bit little-endian, 32-bit big, 64-bit little, 64-bit big
};

// CPUs that run a dynamic loader. ELF for any other is GPU or firmware code.
constexpr ElfMachine kElfMachines[] = {
    {elf::EM_X86_64, {"x32", "", "x86_64", ""}},
    {elf::EM_386, {"i386", "", "", ""}},
    {elf::EM_AARCH64, {"", "", "arm64", "aarch64_be"}},
    {elf::EM_ARM, {"arm", "armeb", "", ""}},
    {elf::EM_PPC64, {"", "", "ppc64le", "ppc64"}},
    {elf::EM_PPC, {"", "ppc", "", ""}},
    {elf::EM_S390, {"", "s390", "", "s390x"}},
    {elf::EM_RISCV, {"riscv32", "", "riscv64", ""}},
    {elf::EM_LOONGARCH, {"loongarch32", "", "loongarch64", ""}},
    {elf::EM_MIPS, {"mipsel", "mips", "mips64el", "mips64"}},
    {elf::EM_SPARCV9, {"", "", "", "sparc64"}},
    {elf::EM_SPARC, {"", "sparc", "", ""}},
    {elf::EM_68K, {"", "m68k", "", ""}},
    {elf::EM_SH, {"sh", "", "", ""}},
    {0x9026, {"", "", "alpha", ""}},
    {elf::EM_PARISC, {"", "hppa", "", ""}},
    {elf::EM_IA_64, {"", "", "ia64", ""}},
};

Platform platformOfElf(const Image& image, uint8_t osAbi) {
  if (osAbi != elf::ELFOSABI_NONE && osAbi != elf::ELFOSABI_GNU) return Platform::OtherElf;
  // Those of Solaris, FreeBSD, NetBSD and OpenBSD.
  if (inTable("*/amd64/ld.so.1 */sparcv9/ld.so.1 */ld-elf.so.1 */ld.elf_so /usr/libexec/ld.so",
              image.elf.interpreter))
    return Platform::OtherElf;
  if (image.elf.interpreter.contains("/linker")) return Platform::Android;
  for (const VersionNeed& need : image.elf.versionNeeds) {
    if (need.version == "LIBC") return Platform::Android;
    if (need.version.starts_with("FBSD_")) return Platform::OtherElf;
  }
  if (image.elf.interpreter.contains("ld-musl")) return Platform::Musl;
  for (const Dependency& dependency : image.dependencies) {
    if (inTable("libc.so libc.musl-*", dependency.name)) return Platform::Musl;
    if (inTable("libc.so.6 libc.so.6.1 libm.so.6 ld-linux*", dependency.name)) return Platform::Glibc;
  }
  return Platform::Unknown;
}

// glibc versions every symbol, so a library that names it and needs no version was linked against a stub, to
// run anywhere. musl answers to glibc's names, but for that of its loader.
bool suitsMuslToo(const Image& image) {
  return image.elf.interpreter.empty() && image.elf.versionNeeds.empty() &&
         llvm::none_of(image.dependencies,
                       [](const Dependency& needed) { return needed.name.starts_with("ld-"); });
}

Version newestGlibc(const Image& image) {
  Version newest;
  for (const VersionNeed& need : image.elf.versionNeeds) {
    StringRef name = need.version == "GLIBC_ABI_DT_RELR" ? "GLIBC_2.36" : need.version;
    // libgcc_s has a version named GLIBC_2.0 on some CPUs, whatever the C library.
    if (need.weak || need.library.starts_with("libgcc_s") || !name.consume_front("GLIBC_")) continue;
    newest = std::max(newest, Version::parse(name).value_or(Version{}));
  }
  return newest;
}

template <class Elf>
class ElfReader {
 public:
  explicit ElfReader(llvm::object::ELFFile<Elf> file, StringRef bytes)
      : file_(std::move(file)), bytes_(bytes) {}

  Expected<Image> read() && {
    const auto& header = file_.getHeader();
    tables_.file = bytes_;
    tables_.machine = header.e_machine;
    for (const ElfMachine& machine : kElfMachines) {
      if (machine.number != header.e_machine) continue;
      image_.arch =
          machine.names[(Elf::Is64Bits ? 2 : 0) + (Elf::Endianness == llvm::endianness::big ? 1 : 0)];
    }
    if (image_.arch.empty()) return std::move(image_);
    if (header.e_type == elf::ET_REL) {
      if (Error error = readObject()) return error;
    } else if (header.e_type == elf::ET_EXEC || header.e_type == elf::ET_DYN) {
      if (Error error = readLoadable()) return error;
    }
    if (image_.kind != ImageKind::Inert)
      image_.symbols = std::make_unique<ElfSymbols<Elf>>(std::move(tables_));
    addGccLtoSymbols(image_, ltoTables_);
    return std::move(image_);
  }

 private:
  static Error corrupt(StringRef what) { return failure("the ELF file is truncated or corrupt: ", what); }

  bool stackIsExecutableByDefault() const { return inTable("x86_64 x32 i386 arm s390x s390", image_.arch); }

  Error readObject() {
    auto sections = file_.sections();
    if (!sections) return corrupt(llvm::toString(sections.takeError()));
    auto names = file_.getSectionStringTable(*sections);
    if (!names) return corrupt(llvm::toString(names.takeError()));
    image_.kind = ImageKind::Object;
    image_.elf.executableStack = stackIsExecutableByDefault();
    for (const auto& section : *sections) {
      const StringRef name = names->substr(section.sh_name);
      if (name.starts_with(".note.GNU-stack")) {
        image_.elf.executableStack = (section.sh_flags & elf::SHF_EXECINSTR) != 0;
      } else if (name.starts_with(kGccLtoSymbolSection)) {
        ltoTables_.push_back({kGccLtoSymbolSection, bytes_.substr(section.sh_offset, section.sh_size)});
      }
    }
    return Error::success();
  }

  // A separate debug file keeps the program headers of its binary, and none of the code.
  bool isDebugFile() const {
    const auto sections = llvm::expectedToOptional(file_.sections());
    return sections &&
           llvm::any_of(*sections,
                        [](const auto& section) {
                          return section.sh_type == elf::SHT_NOBITS &&
                                 (section.sh_flags & elf::SHF_ALLOC) != 0 &&
                                 (section.sh_flags & elf::SHF_WRITE) == 0;
                        }) &&
           llvm::none_of(*sections, [](const auto& section) { return section.sh_type == elf::SHT_DYNAMIC; });
  }

  Error readLoadable() {
    auto headers = file_.program_headers();
    if (!headers) return corrupt(llvm::toString(headers.takeError()));
    Error error = readSegments(*headers);
    if ((error || entries_.empty()) && isDebugFile()) {
      llvm::consumeError(std::move(error));
      return Error::success();
    }
    if (error) return error;
    const auto& header = file_.getHeader();
    if (header.e_shoff != 0 &&
        !holds(bytes_, header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize)) {
      return corrupt("its section headers end past the end of the file");
    }
    if (loads_.empty()) return corrupt("it has no segment to load");
    readDynamicSection();
    readVersionNeeds();
    readVersionDefinitions();
    if (!problem_.empty()) return hasLongName_ ? longName() : corrupt(problem_);
    if (std::max({image_.dependencies.size(), image_.rpaths.size(),
                  image_.elf.runpaths ? image_.elf.runpaths->size() : 0}) > limits::kDependencies) {
      return failure("the file needs more libraries, or has more run paths, than the limit of ",
                     limits::kDependencies);
    }

    // The C library has an interpreter too, but it has a soname.
    const bool executable = header.e_type == elf::ET_EXEC || (value(elf::DT_FLAGS_1) & elf::DF_1_PIE) != 0 ||
                            (!image_.elf.interpreter.empty() && image_.id.empty());
    tables_.executable = executable;
    image_.elf.fixedAddress = header.e_type == elf::ET_EXEC;
    image_.elf.softFloat = image_.arch == "arm" && (header.e_flags & elf::EF_ARM_ABI_FLOAT_HARD) == 0;
    image_.kind = executable ? ImageKind::Executable : ImageKind::Library;
    const Platform platform = androidLevel_  ? Platform::Android
                              : otherSystem_ ? Platform::OtherElf
                                             : platformOfElf(image_, header.e_ident[elf::EI_OSABI]);
    if (platform != Platform::Unknown) image_.platforms = {platform};
    if (platform == Platform::Glibc && suitsMuslToo(image_)) image_.platforms.push_back(Platform::Musl);
    image_.minOs = androidLevel_ ? Version{{*androidLevel_}} : newestGlibc(image_);
    return Error::success();
  }

  Error readSegments(llvm::ArrayRef<typename Elf::Phdr> headers) {
    image_.elf.executableStack = stackIsExecutableByDefault();
    const typename Elf::Phdr* dynamic = nullptr;
    for (const auto& header : headers) {
      const ElfTables::Range range{header.p_vaddr, header.p_memsz};
      if (header.p_type == elf::PT_LOAD) {
        if (header.p_filesz != 0 && !holds(bytes_, header.p_offset, header.p_filesz)) {
          return corrupt("a segment ends past the end of the file");
        }
        loads_.push_back(&header);
        image_.elf.segments.push_back({header.p_offset, header.p_vaddr, header.p_align});
        if ((header.p_flags & elf::PF_W) != 0) tables_.writable.push_back(range);
      } else if (header.p_type == elf::PT_DYNAMIC) {
        dynamic = &header;
      } else if (header.p_type == elf::PT_INTERP) {
        image_.elf.interpreter = bytes_.substr(header.p_offset, header.p_filesz).split('\0').first;
      } else if (header.p_type == elf::PT_NOTE) {
        readNotes(bytes_.substr(header.p_offset, header.p_filesz));
      } else if (header.p_type == elf::PT_TLS) {
        image_.elf.tlsSize = std::min<uint64_t>(header.p_memsz, UINT32_MAX);
        image_.elf.tlsAlignment = std::min<uint64_t>(header.p_align, UINT32_MAX);
      } else if (header.p_type == elf::PT_GNU_STACK) {
        image_.elf.executableStack = (header.p_flags & elf::PF_X) != 0;
      } else if (header.p_type == elf::PT_GNU_RELRO) {
        tables_.readOnlyAfterLoad = range;
      }
    }
    if (dynamic == nullptr) return Error::success();
    entries_ = recordsIn<typename Elf::Dyn>(mapped(dynamic->p_vaddr)).take_until([](const auto& entry) {
      return entry.getTag() == elf::DT_NULL;
    });
    return entries_.empty() ? corrupt("its dynamic section is empty") : Error::success();
  }

  // The NDK records the API level that a file was built for in a note of type 1.
  void readNotes(StringRef notes) {
    while (const auto* note = recordAt<typename Elf::Nhdr>(notes, 0)) {
      const uint64_t data = sizeof *note + llvm::alignTo(uint64_t{note->n_namesz}, 4);
      const StringRef owner = notes.substr(sizeof *note, note->n_namesz).rtrim('\0');
      if (note->n_type == 1 && owner == "Android")
        androidLevel_ = Cursor(notes, data, Elf::Endianness).read<uint32_t>();
      otherSystem_ = otherSystem_ || inTable("OHOS OpenBSD NetBSD FreeBSD DragonFly", owner);
      if (note->n_type == elf::NT_GNU_PROPERTY_TYPE_0 && image_.arch == "x86_64" && owner == "GNU")
        readProperties(Cursor(notes.substr(data, note->n_descsz)));
      notes = notes.substr(data + llvm::alignTo(uint64_t{note->n_descsz}, 4));
    }
  }

  void readProperties(Cursor properties) {
    while (!properties.atEnd()) {
      const auto type = properties.read<uint32_t>();
      const auto size = properties.read<uint32_t>();
      if (type == elf::GNU_PROPERTY_X86_ISA_1_NEEDED)
        image_.elf.isaLevel =
            static_cast<uint8_t>(llvm::bit_width(Cursor(properties).read<uint32_t>() & 0xFU));
      properties.skip(llvm::alignTo(uint64_t{size}, 8));
    }
  }

  /// The bytes from an address to the end of its segment.
  StringRef mapped(uint64_t address) const {
    for (const auto* load : loads_) {
      const uint64_t into = address - load->p_vaddr;
      if (into < load->p_filesz) return bytes_.substr(load->p_offset + into, load->p_filesz - into);
    }
    return {};
  }

  std::optional<uint64_t> entry(uint64_t tag) const {
    for (const auto& entry : llvm::reverse(entries_)) {
      if (static_cast<uint64_t>(entry.getTag()) == tag) return entry.getVal();
    }
    return std::nullopt;
  }

  uint64_t value(uint64_t tag) const { return entry(tag).value_or(0); }

  StringRef table(uint64_t tag, std::optional<uint64_t> size = std::nullopt) {
    const std::optional<uint64_t> address = entry(tag);
    if (!address) return {};
    const StringRef bytes = mapped(*address);
    if (bytes.size() < size.value_or(1)) problem_ = "a dynamic table lies outside its segments";
    return bytes.take_front(size.value_or(bytes.size()));
  }

  StringRef string(uint64_t offset) {
    const std::optional<StringRef> text = stringAt(tables_.strings, offset);
    if (!text) problem_ = "a name is outside the string table";
    hasLongName_ = hasLongName_ || (!text && isLongName(tables_.strings, offset));
    return text.value_or("");
  }

  std::vector<StringRef> pathList(uint64_t offset) {
    const StringRef text = string(offset);
    if (text.empty()) return {};
    const auto paths = llvm::split(text, ':');
    return {paths.begin(), paths.end()};
  }

  // Relative relocations come first and name no symbol. They are most of a large library's.
  void addRelocations(uint64_t tag, uint64_t sizeTag, bool addends, uint64_t relativeCount) {
    const uint64_t size = addends ? sizeof(typename Elf::Rela) : sizeof(typename Elf::Rel);
    tables_.relocations.push_back({table(tag, value(sizeTag)).substr(relativeCount * size), addends});
  }

  void readDynamicSection() {
    if (!entries_.empty() && (!entry(elf::DT_STRTAB) || !entry(elf::DT_SYMTAB))) {
      // Firmware that relocates itself has the section for its own use.
      if (file_.getHeader().e_type == elf::ET_EXEC && image_.elf.interpreter.empty()) {
        entries_ = {};
      } else {
        problem_ = "it has no dynamic symbol table";
      }
    }
    tables_.strings = table(elf::DT_STRTAB);
    tables_.symbols = table(elf::DT_SYMTAB);
    tables_.gnuHash = table(elf::DT_GNU_HASH);
    tables_.sysvHash = table(elf::DT_HASH);
    tables_.symbolVersions = table(elf::DT_VERSYM);
    addRelocations(elf::DT_RELA, elf::DT_RELASZ, true, value(elf::DT_RELACOUNT));
    addRelocations(elf::DT_REL, elf::DT_RELSZ, false, value(elf::DT_RELCOUNT));
    addRelocations(elf::DT_JMPREL, elf::DT_PLTRELSZ, value(elf::DT_PLTREL) == elf::DT_RELA, 0);
    if (tables_.machine == elf::EM_MIPS) {
      tables_.mipsGotSymbols = {value(elf::DT_MIPS_GOTSYM),
                                value(elf::DT_MIPS_SYMTABNO) - value(elf::DT_MIPS_GOTSYM)};
    }
    for (const auto& entry : entries_) {
      const auto tag = entry.getTag();
      if (tag == elf::DT_NEEDED || tag == elf::DT_FILTER || tag == elf::DT_AUXILIARY) {
        image_.dependencies.push_back({.name = string(entry.getVal()),
                                       .optional = tag == elf::DT_AUXILIARY,
                                       .filter = tag != elf::DT_NEEDED});
      }
    }
    if (const auto soname = entry(elf::DT_SONAME)) image_.id = string(*soname);
    if (const auto runpath = entry(elf::DT_RUNPATH)) {
      image_.elf.runpaths = pathList(*runpath);  // and DT_RPATH is then ignored
    } else if (const auto rpath = entry(elf::DT_RPATH)) {
      image_.rpaths = pathList(*rpath);
    }
    image_.elf.noDefaultLibraries = (value(elf::DT_FLAGS_1) & elf::DF_1_NODEFLIB) != 0;
    image_.elf.refusesDlopen = (value(elf::DT_FLAGS_1) & elf::DF_1_NOOPEN) != 0;
    image_.elf.packedRelocations = value(elf::DT_RELRSZ) != 0;
  }

  /// Walks a list of version records, each of which gives the distance to the next.
  template <class Record, class Visit>
  void walkRecords(StringRef bytes, const Visit& visit) {
    for (uint64_t step = 1; step != 0 && problem_.empty(); bytes = bytes.substr(step)) {
      const auto* record = recordAt<Record>(bytes, 0);
      if (record == nullptr || ++versionRecords_ > UINT16_MAX) {
        problem_ = "a version table runs past its segment";
        return;
      }
      step = visit(*record, bytes);
    }
  }

  void nameVersion(uint16_t index, ElfTables::VersionName name) {
    index &= elf::VERSYM_VERSION;
    if (index >= tables_.versionNames.size()) tables_.versionNames.resize(index + 1);
    tables_.versionNames[index] = name;
  }

  void readVersionNeeds() {
    if (!entry(elf::DT_VERNEED)) return;
    walkRecords<typename Elf::Verneed>(table(elf::DT_VERNEED), [&](const auto& need, StringRef here) {
      const StringRef library = string(need.vn_file);
      const auto& all = image_.dependencies;
      const auto found = llvm::find_if(all, [&](const Dependency& other) { return other.name == library; });
      const int32_t index =
          found == all.end() ? int32_t{Import::kAnywhere} : static_cast<int32_t>(found - all.begin());
      walkRecords<typename Elf::Vernaux>(here.substr(need.vn_aux), [&](const auto& version, StringRef) {
        const StringRef name = string(version.vna_name);
        image_.elf.versionNeeds.push_back({library, name, (version.vna_flags & elf::VER_FLG_WEAK) != 0});
        nameVersion(version.vna_other, {name, index});
        return version.vna_next;
      });
      return need.vn_next;
    });
  }

  void readVersionDefinitions() {
    if (!entry(elf::DT_VERDEF)) return;
    walkRecords<typename Elf::Verdef>(table(elf::DT_VERDEF), [&](const auto& definition, StringRef here) {
      if (const auto* first = recordAt<typename Elf::Verdaux>(here, definition.vd_aux)) {
        image_.elf.versions.push_back(string(first->vda_name));
        if ((definition.vd_flags & elf::VER_FLG_BASE) == 0)
          nameVersion(definition.vd_ndx, {image_.elf.versions.back()});
      }
      return definition.vd_next;
    });
  }

  llvm::object::ELFFile<Elf> file_;
  StringRef bytes_;
  Image image_;
  ElfTables tables_;
  std::vector<Section> ltoTables_;
  std::vector<const typename Elf::Phdr*> loads_;
  llvm::ArrayRef<typename Elf::Dyn> entries_;
  std::optional<uint32_t> androidLevel_;
  bool otherSystem_ = false;
  size_t versionRecords_ = 0;
  StringRef problem_;
  bool hasLongName_ = false;
};

template <class Elf>
Expected<Image> readElfAs(StringRef bytes) {
  auto file = llvm::expectedToOptional(llvm::object::ELFFile<Elf>::create(bytes));
  if (!file) return failure("the ELF file is truncated or corrupt: it ends inside its header");
  return ElfReader<Elf>(std::move(*file), bytes).read();
}

}  // namespace

Expected<Image> readElf(StringRef bytes) {
  const StringRef classAndOrder = bytes.substr(elf::EI_CLASS, 2);
  if (classAndOrder == "\2\1") return readElfAs<llvm::object::ELF64LE>(bytes);
  if (classAndOrder == "\2\2") return readElfAs<llvm::object::ELF64BE>(bytes);
  if (classAndOrder == "\1\1") return readElfAs<llvm::object::ELF32LE>(bytes);
  if (classAndOrder == "\1\2") return readElfAs<llvm::object::ELF32BE>(bytes);
  return failure("the ELF file is truncated or corrupt: its header has no valid word size and byte order");
}

}  // namespace linkproof
