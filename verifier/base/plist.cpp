#include "base/plist.h"

#include <llvm/Support/ConvertUTF.h>

#include <pugixml.hpp>

#include "base/bytes.h"

namespace linkproof {
namespace {

using llvm::json::Value;

/// An object may be named many times, so the values are counted and not the bytes.
class Limits {
 public:
  bool admit(size_t depth, uint64_t bytes = 0) {
    bytes_ += bytes;
    if (depth > limits::kTextNesting)
      fail(cat("it nests past the limit of ", limits::kTextNesting, " levels"));
    if (++values_ > limits::kPlistValues || bytes_ > limits::kTextBytes)
      fail(cat("it has more values than the limit of ", limits::kPlistValues));
    return problem.empty();
  }

  Value fail(StringRef cause = "it is truncated, or is not a property list") {
    if (problem.empty()) problem = cause;
    return nullptr;
  }

  std::string problem;

 private:
  size_t values_ = 0;
  uint64_t bytes_ = 0;
};

Value fromXml(pugi::xml_node element, size_t depth, Limits& limits) {
  if (!limits.admit(depth)) return nullptr;
  llvm::json::Array items;
  std::string text;
  for (const pugi::xml_node child : element) {
    if (child.type() == pugi::node_element) items.push_back(fromXml(child, depth + 1, limits));
    text += child.value();
  }
  const StringRef name = element.name();
  if (name == "array") return items;
  if (name == "plist") return items.empty() ? limits.fail() : std::move(items.front());
  if (name != "dict") return validUtf8(StringRef(text).trim());
  llvm::json::Object object;
  for (size_t index = 0; index + 1 < items.size(); index += 2)
    object[items[index].getAsString().value_or("").str()] = std::move(items[index + 1]);
  return object;
}

class BinaryPlist {
 public:
  BinaryPlist(StringRef bytes, Limits& limits) : bytes_(bytes), limits_(limits) {}

  // The last 32 bytes give the widths of numbers, the top object, and where each object's offset is listed.
  Value read() {
    Cursor trailer(bytes_.take_back(32), 6, llvm::endianness::big);
    offsetSize_ = trailer.read<uint8_t>();
    referenceSize_ = trailer.read<uint8_t>();
    trailer.skip(8);
    const auto top = trailer.read<uint64_t>();
    offsets_ = bytes_.substr(trailer.read<uint64_t>());
    return trailer.failed() || offsetSize_ == 0 || referenceSize_ == 0 ? limits_.fail() : object(top, 0);
  }

 private:
  uint64_t take(StringRef& bytes, uint64_t size) {
    if (size > bytes.size() || size > 8) limits_.fail();
    uint64_t number = 0;
    for (const uint8_t byte : bytes.take_front(std::min<uint64_t>(size, 8)).bytes())
      number = (number << 8) | byte;
    bytes = bytes.substr(size);
    return number;
  }

  Value text(StringRef bytes, uint64_t count, bool wide) {
    if (count > bytes.size() / (wide ? 2 : 1)) return limits_.fail();
    if (!limits_.admit(0, count)) return nullptr;
    if (!wide) return validUtf8(bytes.take_front(count));
    std::vector<llvm::UTF16> letters;
    while (letters.size() < count) letters.push_back(static_cast<llvm::UTF16>(take(bytes, 2)));
    std::string converted;
    llvm::convertUTF16ToUTF8String(letters, converted);
    return validUtf8(converted);
  }

  Value object(uint64_t index, size_t depth) {
    constexpr uint64_t kAscii = 5;
    constexpr uint64_t kUtf16 = 6;
    constexpr uint64_t kArray = 10;
    constexpr uint64_t kDictionary = 13;
    if (!limits_.admit(depth)) return nullptr;
    StringRef entry = offsets_.substr(std::min<uint64_t>(index, offsets_.size()) * offsetSize_);
    StringRef bytes = bytes_.substr(take(entry, offsetSize_));
    const uint64_t marker = take(bytes, 1);
    const uint64_t type = marker >> 4;
    if (type != kAscii && type != kUtf16 && type != kArray && type != kDictionary) return nullptr;
    uint64_t count = marker & 15;
    if (count == 15) count = take(bytes, uint64_t{1} << (take(bytes, 1) & 15));
    if (type <= kUtf16) return text(bytes, count, type == kUtf16);
    if (count > bytes.size()) return limits_.fail();

    // A dictionary lists its keys, and then its values.
    llvm::json::Array items;
    while (items.size() < count * (type == kArray ? 1 : 2) && limits_.problem.empty())
      items.push_back(object(take(bytes, referenceSize_), depth + 1));
    if (type == kArray || !limits_.problem.empty()) return items;
    llvm::json::Object dictionary;
    for (size_t at = 0; at < count; ++at)
      dictionary[items[at].getAsString().value_or("").str()] = std::move(items[count + at]);
    return dictionary;
  }

  StringRef bytes_;
  Limits& limits_;
  StringRef offsets_;
  uint64_t offsetSize_ = 0;
  uint64_t referenceSize_ = 0;
};

}  // namespace

Expected<llvm::json::Object> parsePlist(StringRef bytes) {
  if (bytes.size() > limits::kTextBytes)
    return failure("is past the limit of ", limits::kTextBytes, " bytes");
  Limits limits;
  Value top = nullptr;
  if (bytes.starts_with("bplist0")) {
    top = BinaryPlist(bytes, limits).read();
  } else if (pugi::xml_document document; document.load_buffer(bytes.data(), bytes.size())) {
    top = fromXml(document.document_element(), 0, limits);
  }
  llvm::json::Object* dictionary = top.getAsObject();
  if (dictionary == nullptr) limits.fail();
  if (dictionary == nullptr || !limits.problem.empty()) return failure(limits.problem);
  return std::move(*dictionary);
}

}  // namespace linkproof
