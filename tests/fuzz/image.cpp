// Every reader of images, archives and stubs, and every table that is read on demand.
#include "fuzz.h"
#include "image/binary.h"
#include "image/lto.h"
#include "image/object.h"
#include "image/signature.h"

void linkproof::fuzzOne(StringRef bytes) {
  const auto thinMember = [&](StringRef) -> Expected<StringRef> { return bytes.substr(bytes.size() / 2); };
  archiveIndexOf(bytes);
  const auto binary = llvm::expectedToOptional(readBinary(bytes, thinMember));
  if (!binary || !*binary) return;
  for (const Image& image : (*binary)->images) {
    if (!image.symbols) continue;
    for (const Import& import :
         llvm::expectedToOptional(image.symbols->imports()).value_or(std::vector<Import>())) {
      image.symbols->find(import, Versioning::Glibc);
    }
    size_t lookups = 0;
    image.symbols->forEach([&](const Symbol& symbol) {
      if (++lookups < 100) image.exports(symbol.name);
    });
    image.symbols->globals();
    signatureProblems({&image});
    if (image.kind != ImageKind::Object) continue;
    ltoKindOf(image);
    strongDefinitionsOf(image);
    sectionsOf(image);
    forEachFixedReference(image, [](const FixedReference&) { return true; });
    directivesOf(image, "failifmismatch");
    importEntryKindOf(image);
  }
}
