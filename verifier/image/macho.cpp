// Reads a Mach-O image's load commands. LLVM's MachOObjectFile ends the process on some malformed
// ones and refuses some files that dyld loads, so only its record layouts are used.
#include <llvm/BinaryFormat/MachO.h>

#include <cstring>

#include "base/bytes.h"
#include "image/macho_symbols.h"
#include "image/readers.h"

namespace linkproof {
namespace {

namespace macho = llvm::MachO;

Version packedVersion(uint32_t packed) {
  return {{packed >> 16, (packed >> 8) & 0xFF, packed & 0xFF}};
}

ImageKind kindOfMachO(uint32_t fileType) {
  switch (fileType) {
    case macho::MH_EXECUTE:
      return ImageKind::Executable;
    case macho::MH_DYLIB:
    case macho::MH_DYLIB_STUB:
      return ImageKind::Library;
    case macho::MH_BUNDLE:
      return ImageKind::Bundle;
    case macho::MH_OBJECT:
      return ImageKind::Object;
    default:
      return ImageKind::Inert;
  }
}

class MachOReader {
 public:
  explicit MachOReader(StringRef bytes) : bytes_(bytes) {
    tables_.order = bytes.starts_with("\xFE") ? llvm::endianness::big : llvm::endianness::little;
    tables_.wide = bytes.take_front(4).contains('\xCF');
  }

  Expected<Image> read() && {
    const auto header = record<macho::mach_header>(bytes_);
    image_.format = Format::MachO;
    image_.arch = machOArch(header.cputype, header.cpusubtype);
    image_.kind = image_.arch.empty() ? ImageKind::Inert : kindOfMachO(header.filetype);
    image_.macho.debugOnly = header.filetype == macho::MH_DSYM;
    if (image_.kind != ImageKind::Inert) {
      const uint64_t start = tables_.wide ? sizeof(macho::mach_header_64) : sizeof header;
      layout_ = {.headerSize = start + header.sizeofcmds,
                 .pointerSize = tables_.wide ? 8U : 4U,
                 .flags = header.flags};
      readCommands(range(start, header.sizeofcmds), header.ncmds);
      if (image_.isLoadable() && header.filetype != macho::MH_DYLIB_STUB)
        image_.macho.layout = std::make_unique<MachOLayout>(std::move(layout_));
      image_.macho.weakDefinitions = (header.flags & macho::MH_WEAK_DEFINES) != 0;
      tables_.object = image_.kind == ImageKind::Object;
      tables_.flatNamespace = image_.macho.flatNamespace = (header.flags & macho::MH_TWOLEVEL) == 0;
      tables_.dependencyCount = image_.dependencies.size();
      image_.symbols = machOSymbols(tables_);
    }
    if (!problem_.empty()) return failure("the Mach-O file is truncated or corrupt: ", problem_);
    if (std::max(image_.dependencies.size(), image_.rpaths.size()) > limits::kDependencies) {
      return failure("the file needs more libraries, or has more run paths, than the limit of ",
                     limits::kDependencies);
    }
    return std::move(image_);
  }

 private:
  void fail(StringRef problem) {
    if (problem_.empty()) problem_ = problem;
  }

  template <class Record>
  Record record(StringRef bytes) {
    Record value{};
    if (bytes.size() < sizeof value) {
      fail("a header or load command is too short");
      return value;
    }
    std::memcpy(&value, bytes.bytes_begin(), sizeof value);
    if (tables_.order != llvm::endianness::native) macho::swapStruct(value);
    return value;
  }

  StringRef range(uint64_t offset, uint64_t size) {
    if (size != 0 && !holds(bytes_, offset, size)) fail("a segment or table ends past the end of the file");
    return bytes_.substr(offset, size);
  }

  /// Notes a table of __LINKEDIT that dyld wants aligned, by default as a pointer is.
  void addTable(StringRef name, uint64_t offset, uint64_t size, uint32_t alignment = 0) {
    if (size != 0)
      layout_.tables.push_back({name, {offset, size}, alignment != 0 ? alignment : layout_.pointerSize});
  }

  StringRef table(StringRef name, uint64_t offset, uint64_t size) {
    addTable(name, offset, size);
    return range(offset, size);
  }

  StringRef linkEditData(StringRef name, StringRef command) {
    const auto data = record<macho::linkedit_data_command>(command);
    return table(name, data.dataoff, data.datasize);
  }

  /// The path in a dylib or rpath command. Both keep its offset in their third word.
  StringRef path(StringRef command) {
    const std::optional<StringRef> text = stringAt(command, record<macho::rpath_command>(command).path);
    if (!text) fail("a path runs past its load command");
    return text.value_or("");
  }

  void readCommands(StringRef commands, uint32_t count) {
    for (; count > 0 && problem_.empty(); --count) {
      const auto header = record<macho::load_command>(commands);
      if (header.cmdsize < sizeof header || header.cmdsize > commands.size())
        fail("a load command has a wrong size");
      readIdentity(header.cmd, commands.take_front(header.cmdsize));
      readTables(header.cmd, commands.take_front(header.cmdsize));
      commands = commands.substr(header.cmdsize);
    }
  }

  void addPlatform(Platform platform, uint32_t minOs, uint32_t sdk) {
    if (image_.platforms.empty() || platform == Platform::MacOs) {
      image_.minOs = packedVersion(minOs);
      image_.macho.sdk = packedVersion(sdk);
    }
    if (platform == Platform::Unknown || llvm::is_contained(image_.platforms, platform)) return;
    image_.platforms.insert(platform == Platform::MacOs ? image_.platforms.begin() : image_.platforms.end(),
                            platform);
  }

  // The old commands have no value for a simulator: an Intel CPU implies it.
  void addOldPlatform(StringRef command, Platform device, Platform simulator) {
    const auto version = record<macho::version_min_command>(command);
    addPlatform(image_.arch.starts_with("arm") ? device : simulator, version.version, version.sdk);
  }

  // Since macOS 15 a plain LC_LOAD_DYLIB may carry a marker and flags in place of a timestamp.
  void addDependency(uint32_t type, StringRef command) {
    constexpr uint32_t kUseMarker = 0x1A741800;
    const bool hasFlags = record<macho::dylib_command>(command).dylib.timestamp == kUseMarker;
    const uint32_t flags = hasFlags ? Cursor(command, sizeof(macho::dylib_command)).read<uint32_t>() : 0;
    image_.dependencies.push_back({.name = path(command),
                                   .optional = type == macho::LC_LOAD_WEAK_DYLIB || (flags & 1) != 0,
                                   .reexported = type == macho::LC_REEXPORT_DYLIB || (flags & 2) != 0});
  }

  void readIdentity(uint32_t type, StringRef command) {
    switch (type) {
      case macho::LC_ID_DYLIB:
        image_.id = path(command);
        ++layout_.installNames;
        break;
      case macho::LC_UUID:
        ++layout_.uuids;
        break;
      case macho::LC_MAIN:
      case macho::LC_UNIXTHREAD:
        ++layout_.entryPoints;
        break;
      case macho::LC_DYLD_ENVIRONMENT:
        image_.macho.environment.push_back(path(command));
        break;
      case macho::LC_LOAD_DYLIB:
      case macho::LC_LOAD_WEAK_DYLIB:
      case macho::LC_REEXPORT_DYLIB:
      case macho::LC_LOAD_UPWARD_DYLIB:
      case macho::LC_LAZY_LOAD_DYLIB:
        addDependency(type, command);
        break;
      case macho::LC_RPATH:
        image_.rpaths.push_back(path(command));
        break;
      case macho::LC_BUILD_VERSION: {
        const auto version = record<macho::build_version_command>(command);
        addPlatform(applePlatform(version.platform), version.minos, version.sdk);
        break;
      }
      case macho::LC_VERSION_MIN_MACOSX:
        addOldPlatform(command, Platform::MacOs, Platform::MacOs);
        break;
      case macho::LC_VERSION_MIN_IPHONEOS:
        addOldPlatform(command, Platform::Ios, Platform::IosSimulator);
        break;
      case macho::LC_VERSION_MIN_TVOS:
        addOldPlatform(command, Platform::TvOs, Platform::TvOsSimulator);
        break;
      case macho::LC_VERSION_MIN_WATCHOS:
        addOldPlatform(command, Platform::WatchOs, Platform::WatchOsSimulator);
        break;
      default:
        break;
    }
  }

  template <class SegmentCommand, class Section>
  void readSegment(StringRef command) {
    const auto segment = record<SegmentCommand>(command);
    range(segment.fileoff, segment.filesize);
    const auto nameAt = [&](size_t offset) { return command.substr(offset, 16).split('\0').first; };
    MachOLayout::Segment& placed =
        layout_.segments.emplace_back(MachOLayout::Segment{nameAt(sizeof(macho::load_command)),
                                                           {segment.vmaddr, segment.vmsize},
                                                           {segment.fileoff, segment.filesize},
                                                           segment.initprot,
                                                           segment.flags});
    if (layout_.segments.size() > limits::kSegments) fail("it has more segments than a loader accepts");
    for (uint64_t index = 0; index < segment.nsects && problem_.empty(); ++index) {
      const size_t offset = sizeof segment + index * sizeof(Section);
      const auto section = record<Section>(command.substr(offset));
      const StringRef name = nameAt(offset);
      if (section.addr < placed.memory.begin) placed.sectionBefore = name;
      if (uint64_t{section.addr} + section.size > placed.memory.end()) placed.sectionBeyond = name;
      if (++sectionCount_ < tables_.writableSections.size()) {
        tables_.writableSections[sectionCount_] = inTable("__data __bss __common", name);
      }
    }
  }

  void readTables(uint32_t type, StringRef command) {
    switch (type) {
      case macho::LC_SEGMENT:
        readSegment<macho::segment_command, macho::section>(command);
        break;
      case macho::LC_SEGMENT_64:
        readSegment<macho::segment_command_64, macho::section_64>(command);
        break;
      case macho::LC_SYMTAB: {
        const auto symbols = record<macho::symtab_command>(command);
        tables_.symbols =
            table("symbol table", symbols.symoff, uint64_t{symbols.nsyms} * (tables_.wide ? 16 : 12));
        tables_.strings = table("string table", symbols.stroff, symbols.strsize);
        break;
      }
      case macho::LC_DYSYMTAB: {
        const auto symbols = record<macho::dysymtab_command>(command);
        tables_.firstExternal = symbols.nlocalsym;
        addTable("local relocations", symbols.locreloff, uint64_t{symbols.nlocrel} * 8);
        addTable("external relocations", symbols.extreloff, uint64_t{symbols.nextrel} * 8);
        addTable("indirect symbol table", symbols.indirectsymoff, uint64_t{symbols.nindirectsyms} * 4, 4);
        if (symbols.nlocrel != 0 || symbols.nextrel != 0) ++layout_.fixupEncodings;
        break;
      }
      case macho::LC_DYLD_INFO:
      case macho::LC_DYLD_INFO_ONLY: {
        const auto info = record<macho::dyld_info_command>(command);
        addTable("rebase opcodes", info.rebase_off, info.rebase_size);
        layout_.rebases = bytes_.substr(info.rebase_off, info.rebase_size);
        addTable("weak bind opcodes", info.weak_bind_off, info.weak_bind_size);
        tables_.binds = layout_.binds = table("bind opcodes", info.bind_off, info.bind_size);
        tables_.lazyBinds = table("lazy bind opcodes", info.lazy_bind_off, info.lazy_bind_size);
        tables_.exportTrie = table("export trie", info.export_off, info.export_size);
        if (type == macho::LC_DYLD_INFO_ONLY) ++layout_.fixupEncodings;
        break;
      }
      case macho::LC_DYLD_CHAINED_FIXUPS:
        tables_.chainedFixups = layout_.chains = linkEditData("chained fixups", command);
        layout_.chainedFixups = true;
        ++layout_.fixupEncodings;
        break;
      case macho::LC_DYLD_EXPORTS_TRIE:
        tables_.exportTrie = linkEditData("export trie", command);
        break;
      case macho::LC_CODE_SIGNATURE:
        image_.macho.signature = linkEditData("code signature", command);
        break;
      case macho::LC_FUNCTION_STARTS:
      case macho::LC_DATA_IN_CODE:
      case macho::LC_SEGMENT_SPLIT_INFO: {
        const auto data = record<macho::linkedit_data_command>(command);
        const bool forCache = type == macho::LC_SEGMENT_SPLIT_INFO;
        addTable(forCache                         ? "shared cache information"
                 : type == macho::LC_DATA_IN_CODE ? "data in code"
                                                  : "function starts",
                 data.dataoff, data.datasize);
        layout_.forSharedCache = layout_.forSharedCache || (forCache && data.datasize != 0);
        break;
      }
      default:
        break;
    }
  }

  StringRef bytes_;
  Image image_;
  MachOTables tables_;
  MachOLayout layout_;
  size_t sectionCount_ = 0;
  StringRef problem_;
};

}  // namespace

StringRef machOArch(uint32_t cpuType, uint32_t cpuSubtype) {
  cpuSubtype &= ~uint32_t{macho::CPU_SUBTYPE_MASK};
  switch (cpuType) {
    case macho::CPU_TYPE_X86_64:
      return cpuSubtype == macho::CPU_SUBTYPE_X86_64_H ? "x86_64h" : "x86_64";
    case macho::CPU_TYPE_ARM64:
      return cpuSubtype == macho::CPU_SUBTYPE_ARM64E ? "arm64e" : "arm64";
    case macho::CPU_TYPE_ARM64_32:
      return "arm64_32";
    case macho::CPU_TYPE_I386:
      return "i386";
    case macho::CPU_TYPE_ARM:
      return "arm";
    case macho::CPU_TYPE_POWERPC:
      return "ppc";
    case macho::CPU_TYPE_POWERPC64:
      return "ppc64";
    default:
      return {};
  }
}

Expected<Image> readMachO(StringRef bytes) {
  return MachOReader(bytes).read();
}

}  // namespace linkproof
