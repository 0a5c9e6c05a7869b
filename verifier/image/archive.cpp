// Static archives: GNU, BSD, Windows and thin. LLVM's reader aborts on some malformed headers, and
// the format is a list of fixed headers, so it is walked here.
#include "base/bytes.h"
#include "image/object.h"
#include "image/readers.h"

namespace linkproof {
namespace {

constexpr size_t kMemberHeaderBytes = 60;

Error addMember(StringRef name, StringRef bytes, Binary& archive) {
  Binary member;
  if (isUniversal(bytes)) {
    if (Error error = readUniversal(bytes, /*mayHoldArchives=*/false).moveInto(member)) return error;
  } else {
    std::optional<Image> image;
    if (Error error = readImage(bytes).moveInto(image)) return error;
    if (image) member.images.push_back(std::move(*image));
  }
  for (Image& image : member.images) {
    image.member = name;
    archive.images.push_back(std::move(image));
  }
  return Error::success();
}

/// A long name is in GNU's table of names, or in BSD archives at the start of the contents.
StringRef takeMemberName(StringRef field, StringRef longNames, StringRef& contents) {
  size_t number = 0;
  if (field.starts_with("#1/") && !field.substr(3).getAsInteger(10, number)) {
    field = contents.take_front(std::min(number, limits::kPathBytes)).split('\0').first;
    contents = contents.substr(number);
  } else if (field.starts_with("/") && !field.substr(1).getAsInteger(10, number)) {
    field = longNames.substr(number, limits::kPathBytes).split('\n').first.split('\0').first;
  }
  field.consume_back("/");
  return field;
}

}  // namespace

std::optional<StringRef> archiveIndexOf(StringRef archive) {
  const StringRef header = archive.substr(8, kMemberHeaderBytes);
  const StringRef name = header.take_front(16).rtrim();
  uint64_t size = 0;
  if (!inTable("/ /SYM64/", name) || header.substr(48, 10).trim().getAsInteger(10, size)) return std::nullopt;
  const StringRef index = archive.substr(8 + kMemberHeaderBytes, size);
  Cursor count(index, 0, llvm::endianness::big);
  return index.substr(name == "/" ? (uint64_t{count.read<uint32_t>()} + 1) * 4
                                  : (count.read<uint64_t>() + 1) * 8);
}

Expected<Binary> readArchive(StringRef bytes, MemberSource memberSource) {
  Binary archive;
  archive.archive = true;
  const bool thin = bytes.starts_with("!<thin>");
  StringRef longNames;
  for (uint64_t offset = 8; offset < bytes.size(); offset += offset % 2) {
    const StringRef header = bytes.substr(offset, kMemberHeaderBytes);
    uint64_t size = 0;
    if (header.substr(58) != "`\n" || header.substr(48, 10).trim().getAsInteger(10, size)) {
      return failure("the archive is truncated or corrupt: there is no member header at byte ", offset);
    }
    offset += kMemberHeaderBytes;
    const StringRef field = header.take_front(16).rtrim();
    const bool isTable = inTable("/ // /SYM64/ /<*", field);
    if (thin && !isTable) size = 0;
    if (!holds(bytes, offset, size))
      return failure("the archive is truncated or corrupt: a member ends past the end of the file");
    StringRef contents = bytes.substr(offset, size);
    offset += size;
    if (field == "//") longNames = contents;
    const StringRef name = takeMemberName(field, longNames, contents);
    if (isTable || name.starts_with("__.SYMDEF")) continue;
    Error error = thin ? memberSource(name).moveInto(contents) : Error::success();
    if (!error) error = addMember(name, contents, archive);
    if (error) return inFile(cat("member ", name), std::move(error));
  }
  return archive;
}

}  // namespace linkproof
