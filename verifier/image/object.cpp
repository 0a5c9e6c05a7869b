#include "image/object.h"

#include <llvm/BinaryFormat/MachO.h>

#include "base/bytes.h"
#include "image/lto.h"
#include "image/object_readers.h"

namespace linkproof {
namespace {

std::vector<StringRef> strongDefinitionsOfMachO(StringRef bytes) {
  using namespace llvm::MachO;
  const auto magic = Cursor(bytes).read<uint32_t>();
  if (magic != MH_MAGIC && magic != MH_MAGIC_64) return {};
  const bool wide = magic == MH_MAGIC_64;
  uint64_t offset = wide ? sizeof(mach_header_64) : sizeof(mach_header);
  for (auto left = Cursor(bytes, offsetof(mach_header, ncmds)).read<uint32_t>(); left > 0; --left) {
    Cursor command(bytes, offset);
    const auto type = command.read<uint32_t>();
    const auto size = command.read<uint32_t>();
    if (size == 0) break;
    offset += size;
    if (type != LC_SYMTAB) continue;
    Cursor table(bytes, command.read<uint32_t>());
    auto count = command.read<uint32_t>();
    const StringRef strings = bytes.substr(command.read<uint32_t>());
    std::vector<StringRef> names;
    for (; count > 0 && !table.atEnd(); --count) {
      const auto name = table.read<uint32_t>();
      const auto kind = table.read<uint8_t>();
      table.skip(1);
      const auto description = table.read<uint16_t>();
      table.skip(wide ? 8 : 4);
      if ((kind & N_STAB) == 0 && (kind & N_TYPE) == N_SECT && (kind & N_EXT) != 0 &&
          (description & N_WEAK_DEF) == 0)
        names.push_back(stringAt(strings, name).value_or(""));
    }
    return names;
  }
  return {};
}

}  // namespace

std::vector<StringRef> strongDefinitionsOf(const Image& object) {
  if (object.format == Format::Pe && importEntryKindOf(object) != ImportEntryKind::None) {
    std::vector<StringRef> names;
    if (object.symbols) object.symbols->forEach([&](const Symbol& symbol) { names.push_back(symbol.name); });
    return names;
  }
  if (ltoKindOf(object) != LtoKind::None) return strongDefinitionsOfLto(object);
  return object.format == Format::Elf  ? strongDefinitionsOfElf(object.bytes)
         : object.format == Format::Pe ? strongDefinitionsOfCoff(object.bytes)
                                       : strongDefinitionsOfMachO(object.bytes);
}

std::vector<Section> sectionsOf(const Image& object) {
  if (object.format == Format::MachO || isBitcode(object.bytes)) return {};
  return object.format == Format::Elf ? sectionsOfElf(object.bytes) : sectionsOfCoff(object.bytes);
}

std::vector<StringRef> valuesOfDirective(StringRef directives, StringRef option) {
  std::vector<StringRef> values;
  const auto startsOption = [](char letter) { return letter == '/' || letter == '-'; };
  while (!(directives = directives.drop_until(startsOption)).empty()) {
    directives = directives.substr(1);
    if (!directives.consume_front_insensitive(option) || !directives.consume_front(":")) continue;
    const char end = directives.consume_front("\"") ? '"' : ' ';
    values.push_back(directives.take_front(limits::kPathBytes).split(end).first);
  }
  return values;
}

std::vector<StringRef> directivesOf(const Image& object, StringRef option) {
  if (isBitcode(object.bytes)) return valuesOfDirective(bitcodeDirectives(object.bytes), option);
  std::vector<StringRef> values;
  for (const Section& section : sectionsOf(object)) {
    if (section.name == ".drectve") llvm::append_range(values, valuesOfDirective(section.bytes, option));
  }
  return values;
}

ImportEntryKind importEntryKindOf(const Image& object) {
  constexpr size_t kTypeOffset = 18;
  if (!object.bytes.starts_with(StringRef("\0\0\xFF\xFF\0\0", 6))) return ImportEntryKind::None;
  const bool isCode = (Cursor(object.bytes, kTypeOffset).read<uint16_t>() & 3U) == 0;
  return isCode ? ImportEntryKind::Code : ImportEntryKind::Data;
}

}  // namespace linkproof
