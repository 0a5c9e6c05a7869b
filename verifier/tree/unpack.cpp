#include "tree/unpack.h"

#include <archive.h>
#include <archive_entry.h>

#include <atomic>
#include <clocale>
#include <map>

#include "base/limits.h"
#include "base/parallel.h"
#include "tree/feed.h"
#include "tree/hazards.h"
#include "tree/zip_bounds.h"

namespace linkproof {
namespace {

constexpr size_t kBlockBytes = size_t{256} << 10;

using Reader = std::unique_ptr<archive, decltype(&archive_read_free)>;

bool isZip(StringRef head) {
  return head.starts_with("PK\x03\x04") || head.starts_with("PK\x05\x06");
}

bool isDeb(StringRef head) {
  return head.starts_with("!<arch>\ndebian-binary");
}

enum class Container : uint8_t { Zip, Tar, Deb };

Error corruption(archive* reader) {
  stopIfExhausted({archive_errno(reader), std::generic_category()}, "cannot unpack an archive");
  const char* text = archive_error_string(reader);
  const StringRef cause = text != nullptr ? StringRef(text).trim() : "no detail";
  if (cause.contains("Frame requires too much memory")) {
    return failure("the archive is compressed with a zstd window larger than the limit of ",
                   limits::kZstdWindowBytes >> 20, " MiB; compress it with zstd --long=27 or less");
  }
  if (cause.contains("Unsupported ZIP compression") || cause.contains_insensitive("passphrase") ||
      cause.contains_insensitive("encrypted"))
    return failure("the archive is encrypted, or compressed in a way that LinkProof cannot read (", cause,
                   "); unpack it, and check the directory");
  return failure("the archive is truncated or corrupt (", cause, ")");
}

// A zip file is read only through its central directory, as installers do. Read as a stream, one
// that was cut between two members would look whole.
Reader newReader(Container container) {
  Reader reader(archive_read_new(), archive_read_free);
  if (container != Container::Tar) {
    (container == Container::Zip ? archive_read_support_format_zip_seekable
                                 : archive_read_support_format_ar)(reader.get());
    // Elsewhere a name that is not marked as UTF-8 is taken as it is, and there it would be read in a code
    // page.
    if (kOnWindows && container == Container::Zip)
      archive_read_set_format_option(reader.get(), "zip", "hdrcharset", "UTF-8");
    return reader;
  }
  archive_read_support_format_tar(reader.get());
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_filter_xz(reader.get());
  archive_read_support_filter_bzip2(reader.get());
  archive_read_support_filter_zstd(reader.get());
  return reader;
}

Expected<std::string> memberName(const char* stored) {
  if (stored == nullptr) return failure("the name of a file in the archive cannot be decoded");
  std::string name = stored;
  if (name.size() > limits::kPathBytes) {
    return failure("the name of a file in the archive is longer than the limit of ", limits::kPathBytes,
                   " bytes");
  }
  std::replace(name.begin(), name.end(), '\\', '/');
  name = foldedPath(name);
  if (isAbsolute(name) || isWithin(name, ".."))
    return failure("the path ", stored,
                   " leads outside the package; pack it again with paths that are relative and have no ..");
  return name;
}

/// What the threads that read one package share.
struct Tally {
  Container container;
  Keep keep;
  Budget& budget;
  std::atomic<size_t> nextUnclaimed = 0;
  std::atomic<bool> failed = false;
};

/// One thread's pass over a package.
class Unpacker {
 public:
  Unpacker(Tally& tally, Spool& spool) : tally_(tally), spool_(spool) {}

  Error readFile(const Extent& extent) {
    Feed feed{extent};
    const Reader reader = newReader(tally_.container);
    if (feed.open(reader.get()) != ARCHIVE_OK) return corruption(reader.get());
    return readMembers(reader.get(), std::nullopt);
  }

  /// By position in the package, then in the tar file at that position.
  std::multimap<size_t, Member> members;

 private:
  /// A conda package and a .deb hold their files in tar files of their own.
  bool isPayload(StringRef name) const {
    return !name.contains('/') && inTable(tally_.container == Container::Deb ? "data.tar* control.tar*"
                                                                             : "pkg-*.tar.zst info-*.tar.zst",
                                          name);
  }

  Error readMembers(archive* reader, std::optional<size_t> outerIndex) {
    for (size_t index = 0; !tally_.failed; ++index) {
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(reader, &entry);
      if (status == ARCHIVE_EOF) break;
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return corruption(reader);
      size_t unclaimed = index;
      if (!outerIndex && !tally_.nextUnclaimed.compare_exchange_strong(unclaimed, index + 1)) continue;
      if (++tally_.budget.members > limits::kPackageMembers) {
        return failure("the archive has more files than the limit of ", limits::kPackageMembers);
      }
      Member member;
      if (Error error = memberName(archive_entry_pathname(entry)).moveInto(member.name)) return error;
      const bool payload = !outerIndex && isPayload(member.name);
      if (payload) prefix_ = member.name.starts_with("control") ? "DEBIAN/" : "";
      if (outerIndex && !member.name.empty()) member.name.insert(0, prefix_);
      if (tally_.container == Container::Zip && !outerIndex &&
          StringRef(archive_format_name(reader)).contains("uncompressed"))
        member.storedAt = static_cast<uint64_t>(archive_filter_bytes(reader, 0));
      if (Error error = payload ? readInnerTar(reader, index) : readMember(reader, entry, member)) {
        return inFile(member.name, std::move(error));
      }
      if (!payload && !member.name.empty()) members.emplace(outerIndex.value_or(index), std::move(member));
    }
    return Error::success();
  }

  Error readInnerTar(archive* outer, size_t index) {
    const Reader inner = newReader(Container::Tar);
    const auto pull = [](archive*, void* source, const void** block) -> la_ssize_t {
      size_t size = 0;
      la_int64_t offset = 0;
      int status = ARCHIVE_OK;
      while (status == ARCHIVE_OK && size == 0) {
        status = archive_read_data_block(static_cast<archive*>(source), block, &size, &offset);
      }
      return status < ARCHIVE_OK ? -1 : static_cast<la_ssize_t>(size);
    };
    if (archive_read_open(inner.get(), outer, nullptr, pull, nullptr) != ARCHIVE_OK)
      return corruption(inner.get());
    return readMembers(inner.get(), index);
  }

  Error readMember(archive* reader, archive_entry* entry, Member& member) {
    if (const char* original = archive_entry_hardlink(entry)) {
      member.hardLink = true;
      return memberName(original).moveInto(member.linkTarget);
    }
    if (const char* target = archive_entry_symlink(entry)) {
      member.type = EntryType::Symlink;
      member.linkTarget = StringRef(target).take_front(limits::kPathBytes);
      return Error::success();
    }
    if (archive_entry_filetype(entry) == AE_IFREG) {
      // libarchive takes an LZMA stream that holds nothing for one that is cut short.
      if (archive_entry_size_is_set(entry) != 0 && archive_entry_size(entry) == 0) return Error::success();
      return readContents(reader, static_cast<uint64_t>(archive_entry_size(entry)), member);
    }
    member.type = archive_entry_filetype(entry) == AE_IFDIR ? EntryType::Directory : EntryType::Special;
    return Error::success();
  }

  // Members that are not kept are still read to their end, where their checksum is tested.
  Error readContents(archive* reader, uint64_t declaredSize, Member& member) {
    if (Error error = tally_.budget.spend(declaredSize)) return error;
    member.offset = spool_.size();
    for (;;) {
      const la_ssize_t size = archive_read_data(reader, block_.data(), block_.size());
      if (size < 0) return corruption(reader);
      if (size == 0) return Error::success();
      const StringRef bytes(block_.data(), static_cast<size_t>(size));
      if (member.size == 0) {
        member.head = bytes.take_front(kHeadBytes);
        if (tally_.keep(member.name, member.head)) member.spool = &spool_;
      }
      member.size += bytes.size();
      if (Error error = tally_.budget.spend(member.size > declaredSize ? bytes.size() : 0)) return error;
      if (member.spool == nullptr) continue;
      if (Error error = spool_.append(bytes)) return error;
    }
  }

  Tally& tally_;
  Spool& spool_;
  StringRef prefix_;  ///< for the members of the tar file that is being read
  std::vector<char> block_ = std::vector<char>(kBlockBytes);
};

// libarchive gives member names in the locale's encoding, and none at all where that lacks a letter.
bool useUtf8Names() {
  constexpr const char* kLocales[] = {".UTF-8", "C.UTF-8", "en_US.UTF-8"};
  return llvm::any_of(kLocales,
                      [](const char* locale) { return std::setlocale(LC_CTYPE, locale) != nullptr; });
}

}  // namespace

Error Budget::spend(uint64_t size) {
  bytes += std::min(size, limits::kPackageBytes + 1);
  return bytes <= limits::kPackageBytes ? Error::success()
                                        : failure("the unpacked archive is larger than the limit of ",
                                                  limits::kPackageBytes >> 30, " GiB");
}

bool Budget::isSpent() const {
  return bytes > limits::kPackageBytes || members > limits::kPackageMembers;
}

Expected<std::unique_ptr<llvm::MemoryBuffer>> Member::read() const {
  if (spool == nullptr) return llvm::MemoryBuffer::getMemBufferCopy(head);
  return spool->map(offset, size);
}

bool looksLikePackage(StringRef name, StringRef head) {
  return isZip(head) || isDeb(head) ||
         inTable(
             "\x1F\x8B* BZh* \xFD"
             "7zXZ* \x28\xB5\x2F\xFD*",
             head) ||
         (head.starts_with("#!") && inTable("*.jar *.war *.zip *.pyz", name.lower())) ||
         (name.ends_with_insensitive(".tar") && !head.empty());
}

Expected<Unpacked> unpack(const Extent& file, Keep keep, Budget& budget) {
  [[maybe_unused]] static const bool once = useUtf8Names();
  std::array<char, kHeadBytes> head{};
  if (Error error = file.read(0, head).takeError()) return error;

  const StringRef start(head.data(), head.size());
  const bool zip = isZip(start) || start.starts_with("#!");
  std::optional<Extent> bounds;
  if (Error error = zip ? zipBounds(file).moveInto(bounds) : Error::success()) return error;
  // A file that starts as a zip has nothing before it. If it was cut, it may end with one that it holds.
  const Extent extent = bounds && (!isZip(start) || bounds->offset == file.offset) ? *bounds : file;

  // A zip file's members are compressed apart, so threads can share them out. A tar file is one stream.
  Tally tally{zip ? Container::Zip : isDeb(start) ? Container::Deb : Container::Tar, keep, budget};
  Unpacked unpacked{.spools = sharedSpools()};
  std::vector<Unpacker> unpackers;
  const bool worthThreads = tally.container == Container::Zip && extent.size > kBlockBytes;
  for (Spool& spool :
       llvm::MutableArrayRef<Spool>(*unpacked.spools).take_front(worthThreads ? jobCount() : 1))
    unpackers.emplace_back(tally, spool);
  Strings problems(unpackers.size());
  forEachIndex(unpackers.size(), 2, [&](size_t index) {
    problems[index] = llvm::toString(unpackers[index].readFile(extent));
    if (!problems[index].empty()) tally.failed = true;
  });
  if (tally.failed) return failure(*llvm::max_element(problems));

  std::multimap<size_t, Member> ordered;
  for (Unpacker& unpacker : unpackers) ordered.merge(unpacker.members);
  for (auto& [index, member] : ordered) unpacked.members.push_back(std::move(member));
  return unpacked;
}

Expected<Unpacked> unpack(const std::string& path, Keep keep, Budget& budget) {
  namespace fs = llvm::sys::fs;
  Extent extent;
  if (const std::error_code code = fs::file_size(path, extent.size)) return llvm::errorCodeToError(code);
  if (Error error = fs::openNativeFileForRead(path).moveInto(extent.file)) return error;
  Expected<Unpacked> unpacked = unpack(extent, keep, budget);
  std::ignore = fs::closeFile(extent.file);
  return unpacked;
}

}  // namespace linkproof
