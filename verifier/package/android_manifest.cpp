#include "package/android_manifest.h"

#include <pugixml.hpp>

#include "base/bytes.h"

namespace linkproof {
namespace {

void assign(StringRef name, StringRef value, AndroidManifest& manifest) {
  if (name == "minSdkVersion" && value.getAsInteger(10, manifest.minSdk)) manifest.minSdk = 0;
  if (name == "extractNativeLibs") manifest.extractsLibraries = value != "false";
}

void readTextManifest(StringRef bytes, AndroidManifest& manifest) {
  pugi::xml_document document;
  document.load_buffer(bytes.data(), bytes.size());
  for (const pugi::xml_node element : document.document_element()) {
    if (!inTable("uses-sdk application", element.name())) continue;
    for (const pugi::xml_attribute attribute : element.attributes()) {
      const StringRef name = attribute.name();
      assign(name.substr(name.find(':') + 1), attribute.value(), manifest);
    }
  }
}

// A list of chunks. An attribute's name is an index into the chunk of resource numbers, by which Android
// knows it.
void readBinaryManifest(StringRef chunks, AndroidManifest& manifest) {
  constexpr uint16_t kResourceNumbers = 0x180;
  constexpr uint16_t kStartOfElement = 0x102;
  constexpr uint32_t kMinSdkVersion = 0x0101020C;
  constexpr uint32_t kExtractNativeLibs = 0x010104EA;
  constexpr uint8_t kFirstIntegerType = 0x10;
  StringRef numbers;
  for (uint32_t size = 8; size >= 8 && !(chunks = chunks.substr(size)).empty();) {
    Cursor header(chunks);
    const auto type = header.read<uint16_t>();
    const auto headerSize = header.read<uint16_t>();
    size = header.read<uint32_t>();
    const StringRef body = chunks.take_front(size).substr(headerSize);
    if (type == kResourceNumbers) numbers = body;
    if (type != kStartOfElement) continue;
    Cursor element(body, 8);
    const auto first = element.read<uint16_t>();
    const auto stride = std::max<uint16_t>(element.read<uint16_t>(), 20);
    StringRef attribute = body.substr(first);
    for (auto count = element.read<uint16_t>(); count > 0 && !attribute.empty();
         --count, attribute = attribute.substr(stride)) {
      const auto number =
          Cursor(numbers, uint64_t{Cursor(attribute, 4).read<uint32_t>()} * 4).read<uint32_t>();
      const auto value = Cursor(attribute, 16).read<uint32_t>();
      if (Cursor(attribute, 15).read<uint8_t>() < kFirstIntegerType) continue;
      if (number == kMinSdkVersion) manifest.minSdk = value;
      if (number == kExtractNativeLibs) manifest.extractsLibraries = value != 0;
    }
  }
}

// An attribute is a message whose fields 2 and 3 are its name and its value, as text.
void readProtoManifest(StringRef bytes, AndroidManifest& manifest) {
  const StringRef rest = bytes.split("\x12\x0DminSdkVersion\x1A").second;
  if (!rest.empty()) assign("minSdkVersion", rest.substr(1, rest.bytes_begin()[0]), manifest);
}

}  // namespace

AndroidManifest readAndroidManifest(StringRef bytes) {
  AndroidManifest manifest;
  if (bytes.starts_with(StringRef("\3\0\x08\0", 4))) {
    readBinaryManifest(bytes, manifest);
  } else if (bytes.contains("\x1A\x08manifest")) {
    readProtoManifest(bytes, manifest);
  } else {
    readTextManifest(bytes, manifest);
  }
  return manifest;
}

}  // namespace linkproof
