// A universal file is a list of slices, each a whole Mach-O image or archive for one CPU.
#include <llvm/BinaryFormat/MachO.h>

#include "base/bytes.h"
#include "image/readers.h"

namespace linkproof {
namespace {

Error addSlice(StringRef bytes, uint64_t offset, bool mayBeArchive, Binary& binary) {
  if (mayBeArchive && bytes.starts_with("!<arch>\n")) {
    Expected<Binary> archive = readArchive(bytes, nullptr);
    if (!archive) return archive.takeError();
    binary.archive = true;
    llvm::move(archive->images, std::back_inserter(binary.images));
    return Error::success();
  }
  std::optional<Image> image;
  if (Error error = readImage(bytes).moveInto(image)) return error;
  if (!image) return failure("the universal file is corrupt: one of its slices is not a Mach-O file");
  if (image->macho.layout) image->macho.layout->sliceOffset = offset;
  binary.images.push_back(std::move(*image));
  return Error::success();
}

struct SliceEntry {
  StringRef arch;
  std::pair<uint32_t, uint32_t> cpu;
  MachOLayout::Range file;
};

/// What dyld finds wrong with one more entry of the list. `image` is what its slice holds.
std::string sliceFault(llvm::ArrayRef<SliceEntry> earlier, const SliceEntry& entry, const Image& image) {
  if (image.arch != entry.arch) return cat("its ", image.arch, " slice is listed under another architecture");
  for (const SliceEntry& other : earlier) {
    if (other.cpu == entry.cpu) return cat("it has two ", entry.arch, " slices");
    if (other.file.overlaps(entry.file)) return cat("its ", entry.arch, " slice overlaps another");
  }
  return "";
}

}  // namespace

// A Java class file has the same magic number. Its version, 45 or more, stands where the count does.
bool isUniversal(StringRef bytes) {
  Cursor header(bytes, 0, llvm::endianness::big);
  const auto magic = header.read<uint32_t>();
  return (magic == llvm::MachO::FAT_MAGIC || magic == llvm::MachO::FAT_MAGIC_64) &&
         header.read<uint32_t>() <= limits::kSlices;
}

Expected<Binary> readUniversal(StringRef bytes, bool mayHoldArchives) {
  Cursor header(bytes, 0, llvm::endianness::big);
  const bool wide = header.read<uint32_t>() == llvm::MachO::FAT_MAGIC_64;
  const auto readSize = [&] { return wide ? header.read<uint64_t>() : header.read<uint32_t>(); };
  Binary binary;
  std::vector<SliceEntry> entries;
  std::string fault;
  for (auto count = header.read<uint32_t>(); count > 0; --count) {
    const auto cpuType = header.read<uint32_t>();
    const auto cpuSubtype = header.read<uint32_t>();
    const StringRef arch = machOArch(cpuType, cpuSubtype);
    const uint64_t offset = readSize();
    const uint64_t size = readSize();
    if (!header.skip(wide ? 8 : 4) || !holds(bytes, offset, size)) {
      return failure("the universal file is truncated or corrupt: a slice ends past the end of the file");
    }
    if (Error error = addSlice(bytes.substr(offset, size), offset, mayHoldArchives, binary)) return error;
    const SliceEntry entry = {arch, {cpuType, cpuSubtype}, {offset, size}};
    if (fault.empty() && !binary.archive) fault = sliceFault(entries, entry, binary.images.back());
    entries.push_back(entry);
    if (!arch.empty()) binary.slices.push_back(arch);
  }
  for (Image& image : binary.images) {
    if (image.macho.layout) image.macho.layout->sliceFault = fault;
  }
  if (binary.images.empty() && !binary.archive)
    return failure("the universal file is corrupt: it lists no architecture");
  return binary;
}

}  // namespace linkproof
