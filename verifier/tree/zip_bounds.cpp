// libarchive seeks the end record only in the last 16 KB, and a comment may have 64.
#include "tree/zip_bounds.h"

#include "base/bytes.h"

namespace linkproof {
namespace {

constexpr size_t kEndRecordBytes = 22;
constexpr size_t kZip64RecordsBytes = 56 + 20;  // its own end record, and the locator of that

/// How much was put before an archive whose offsets count from its own start. `end` is its end record's place
/// in `tail`, which is at `tailAt` in the file.
uint64_t prefixSize(StringRef tail, size_t end, uint64_t tailAt) {
  const bool wide =
      end >= kZip64RecordsBytes && tail.substr(end - kZip64RecordsBytes).starts_with("PK\x06\x06");
  const size_t record = wide ? end - kZip64RecordsBytes : end;
  Cursor fields(tail, record + (wide ? 40 : 12));
  const auto field = [&] { return wide ? fields.read<uint64_t>() : fields.read<uint32_t>(); };
  const uint64_t directorySize = field();
  const uint64_t directoryAt = field();
  const uint64_t recordAt = tailAt + record;
  const bool fits = directorySize <= recordAt && directoryAt <= recordAt - directorySize;
  return fits ? recordAt - directorySize - directoryAt : 0;
}

}  // namespace

Expected<std::optional<Extent>> zipBounds(const Extent& file) {
  std::vector<char> block(std::min<uint64_t>(file.size, kZip64RecordsBytes + kEndRecordBytes + UINT16_MAX));
  const uint64_t tailAt = file.size - block.size();
  Expected<size_t> size = file.read(tailAt, block);
  if (!size) return size.takeError();
  const StringRef tail(block.data(), *size);
  for (size_t end = tail.size(); (end = tail.take_front(end).rfind("PK\x05\x06")) != StringRef::npos;) {
    if (end + kEndRecordBytes + Cursor(tail, end + 20).read<uint16_t>() != tail.size()) continue;
    const uint64_t prefix = prefixSize(tail, end, tailAt);
    return Extent{file.file, file.offset + prefix, tailAt + end + kEndRecordBytes - prefix};
  }
  return std::nullopt;
}

}  // namespace linkproof
