#include "image/binary.h"

#include "base/bytes.h"
#include "image/lto.h"
#include "image/readers.h"

namespace linkproof {
namespace {

constexpr StringRef kMachOMagics = "\xCF\xFA\xED\xFE* \xCE\xFA\xED\xFE* \xFE\xED\xFA\xCF* \xFE\xED\xFA\xCE*";

bool isArchive(StringRef head) {
  // A .deb has the same container, and is a package.
  return (head.starts_with("!<arch>\n") && !head.substr(8).starts_with("debian-binary")) ||
         head.starts_with("!<thin>\n");
}

bool isStub(StringRef bytes) {
  const std::string start = decodeText(bytes.take_front(64));
  StringRef head = StringRef(start).ltrim();
  if (head.consume_front("{")) {
    // With its keys sorted, a stub of several libraries starts with the others. So do other JSON files.
    std::string text = head.str();
    llvm::erase_if(text, llvm::isSpace);
    StringRef key = text;
    return key.consume_front("\"libraries\":[{\"")
               ? inTable("allowable_* compatibil* current_ve* exported_s* flags\"* install_na* target_inf*",
                         key)
               : inTable("\"main_library\"* \"tapi_tbd_version\"*", key);
  }
  return head.consume_front("---") && inTable("!tapi-tbd* archs:*", head.ltrim());
}

// Text may start with "MZ" too, and a DOS program is no PE file.
bool isPe(StringRef bytes) {
  if (!bytes.starts_with("MZ")) return false;
  const auto header = Cursor(bytes, 0x3C).read<uint32_t>();
  if (holds(bytes, header, 4) && header != 0) return bytes.substr(header, 4) == StringRef("PE\0\0", 4);
  return bytes.starts_with("MZ\x90") ||
         (bytes.starts_with("MZx") && bytes.substr(3, 1) == StringRef("\0", 1));
}

// A COFF object has no magic number: it starts with its machine, and has no optional header.
bool isCoffObject(StringRef bytes) {
  if (bytes.size() < 20) return false;
  const uint64_t machine = bytes.starts_with(StringRef("\0\0\xFF\xFF", 4)) ? 6 : 0;
  return !coffArch(Cursor(bytes, machine).read<uint16_t>()).empty() &&
         (machine != 0 || Cursor(bytes, 16).read<uint16_t>() == 0);
}

struct ImageReader {
  bool (*recognises)(StringRef);
  Expected<Image> (*read)(StringRef);
};

constexpr ImageReader kImageReaders[] = {
    {[](StringRef bytes) { return bytes.starts_with("\177ELF"); }, readElf},
    {[](StringRef bytes) { return inTable(kMachOMagics, bytes); }, readMachO},
    {isBitcode, [](StringRef bytes) { return Expected<Image>(readBitcode(bytes)); }},
    {isPe, readPe},
    {isCoffObject, readCoffObject},
};

}  // namespace

const Image* Binary::slice(StringRef arch, Platform platform) const {
  const Image* best = nullptr;
  int bestFit = 0;
  for (const Image& image : images) {
    // SDK stubs list arm64e alone for libraries that serve arm64 as well.
    const bool serves = image.serves(arch) || (image.macho.stub && arch == "arm64" && image.arch == "arm64e");
    if (!serves || image.macho.inlined) continue;
    const int fit = 1 + (image.runsOn(platform) ? 2 : 0) + (image.arch == arch ? 1 : 0);
    if (fit > bestFit) std::tie(best, bestFit) = std::pair(&image, fit);
  }
  return best;
}

Strings Binary::arches() const {
  Strings names;
  for (const StringRef arch : slices) addOnce(names, arch);
  for (const Image& image : images) {
    if (!image.arch.empty() && !image.macho.inlined) addOnce(names, image.arch);
  }
  return names;
}

bool looksLikeBinary(StringRef head) {
  return head.starts_with("MZ") || isArchive(head) || isUniversal(head) || isStub(head) ||
         llvm::any_of(kImageReaders, [&](const ImageReader& reader) { return reader.recognises(head); });
}

Expected<std::optional<Image>> readImage(StringRef bytes) {
  for (const ImageReader& reader : kImageReaders) {
    if (!reader.recognises(bytes)) continue;
    Expected<Image> image = reader.read(bytes);
    if (image) {
      image->bytes = bytes;
      return std::move(*image);
    }
    if (reader.read != readCoffObject) return image.takeError();
    llvm::consumeError(image.takeError());  // with no magic number, it was some other file
  }
  return std::nullopt;
}

Expected<std::optional<Binary>> readBinary(StringRef bytes, MemberSource memberSource) {
  if (isArchive(bytes)) return readArchive(bytes, memberSource);
  if (isUniversal(bytes)) return readUniversal(bytes, /*mayHoldArchives=*/true);
  if (isStub(bytes)) return readStub(bytes);
  std::optional<Image> image;
  if (Error error = readImage(bytes).moveInto(image)) return error;
  if (!image) return std::nullopt;
  Binary binary;
  binary.images.push_back(std::move(*image));
  return binary;
}

}  // namespace linkproof
