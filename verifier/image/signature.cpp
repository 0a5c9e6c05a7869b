#include "image/signature.h"

#include <llvm/BinaryFormat/MachO.h>
#include <llvm/Support/SHA1.h>
// OpenSSL's newer interface would link all of its algorithms, and load its configuration at each start.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <atomic>

#include "base/bytes.h"
#include "base/parallel.h"

namespace linkproof {
namespace {

namespace macho = llvm::MachO;

struct CodeDirectory {
  StringRef hashes;
  uint32_t pages = 0;
  uint32_t codeSize = 0;
  uint8_t hashSize = 0;
  uint8_t hashType = 0;
  uint8_t pageShift = 0;

  bool matches(size_t page, StringRef code) const {
    const auto bytes = llvm::arrayRefFromStringRef(
        pageShift == 0 ? code : code.substr(uint64_t{page} << pageShift, uint64_t{1} << pageShift));
    const StringRef recorded = hashes.substr(page * hashSize, hashSize);
    if (hashType == macho::CS_HASHTYPE_SHA1)
      return llvm::toStringRef(llvm::SHA1::hash(bytes)).starts_with(recorded);
    SHA256_CTX context;
    std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
    SHA256_Init(&context);
    SHA256_Update(&context, bytes.data(), bytes.size());
    SHA256_Final(digest.data(), &context);
    return llvm::toStringRef(digest).starts_with(recorded);
  }
};

std::optional<CodeDirectory> readCodeDirectory(StringRef blob) {
  Cursor cursor(blob, 0, llvm::endianness::big);
  if (cursor.read<uint32_t>() != macho::CSMAGIC_CODEDIRECTORY) return std::nullopt;
  CodeDirectory directory;
  cursor.skip(12);
  directory.hashes = blob.substr(cursor.read<uint32_t>());
  cursor.skip(8);
  directory.pages = cursor.read<uint32_t>();
  directory.codeSize = cursor.read<uint32_t>();
  directory.hashSize = cursor.read<uint8_t>();
  directory.hashType = cursor.read<uint8_t>();
  cursor.skip(1);
  directory.pageShift = cursor.read<uint8_t>();
  if (cursor.failed() || directory.hashSize < 20 || directory.pageShift > 30 ||
      !holds(directory.hashes, 0, uint64_t{directory.pages} * directory.hashSize)) {
    return std::nullopt;
  }
  return directory;
}

// A signature may hold one directory for each hash. The kernel takes the strongest.
std::optional<CodeDirectory> bestCodeDirectory(StringRef signature) {
  Cursor index(signature, 0, llvm::endianness::big);
  if (index.read<uint32_t>() != macho::CSMAGIC_EMBEDDED_SIGNATURE) return std::nullopt;
  index.skip(4);
  std::optional<CodeDirectory> best;
  for (auto count = index.read<uint32_t>(); count > 0 && index.skip(4); --count) {
    const auto directory = readCodeDirectory(signature.substr(index.read<uint32_t>()));
    if (directory && (!best || directory->hashType == macho::CS_HASHTYPE_SHA256)) best = directory;
  }
  return best;
}

struct SignedCode {
  CodeDirectory directory;
  StringRef code;
  std::atomic<size_t> changedPages = 0;
};

/// What is wrong before any page is hashed.
StringRef openSignature(const Image& image, SignedCode& signedCode) {
  if (!image.macho.signature) return "it has no code signature";
  const std::optional<CodeDirectory> directory = bestCodeDirectory(*image.macho.signature);
  if (!directory) return "its code signature is corrupt";
  const StringRef code =
      image.bytes.take_front(static_cast<size_t>(image.macho.signature->data() - image.bytes.data()));
  const uint64_t pages =
      directory->pageShift == 0 ? 1 : llvm::divideCeil(code.size(), uint64_t{1} << directory->pageShift);
  if (directory->codeSize != code.size() || directory->pages != pages)
    return "its size changed after it was signed";
  if (directory->hashType != macho::CS_HASHTYPE_SHA384) signedCode.directory = *directory;
  signedCode.code = code;
  return {};
}

}  // namespace

// Hashing is most of the check of an arm64 file, so the pages of all images are shared out together.
Strings signatureProblems(const std::vector<const Image*>& images) {
  constexpr size_t kPagesPerTask = 64;
  Strings problems;
  std::vector<SignedCode> codes(images.size());
  std::vector<std::pair<SignedCode*, size_t>> tasks;
  for (const auto& [image, code] : llvm::zip(images, codes)) {
    problems.push_back(openSignature(*image, code).str());
    for (size_t page = 0; page < code.directory.pages; page += kPagesPerTask) tasks.emplace_back(&code, page);
  }
  forEachIndex(tasks.size(), 4, [&](size_t index) {
    const auto [code, first] = tasks[index];
    for (size_t page = first; page < std::min<size_t>(code->directory.pages, first + kPagesPerTask); ++page) {
      if (!code->directory.matches(page, code->code)) ++code->changedPages;
    }
  });
  for (const auto& [problem, code] : llvm::zip(problems, codes)) {
    if (code.changedPages == 0) continue;
    problem = cat(code.changedPages.load(), " of its ", counted(code.directory.pages, "page"),
                  " changed after it was signed");
  }
  return problems;
}

}  // namespace linkproof
