// What only a linker reads in an object file or an archive. It is read on demand, once a link has failed.
#pragma once

#include "image/image.h"

namespace linkproof {

/// The names that no other object of a link may define: neither weak, common nor in a COMDAT group.
std::vector<StringRef> strongDefinitionsOf(const Image& object);

struct Section {
  StringRef name;
  StringRef bytes;
};

/// Those of an ELF or COFF object.
std::vector<Section> sectionsOf(const Image& object);

/// A reference in an ELF object that does not work at every load address.
struct FixedReference {
  enum class Kind : uint8_t {
    Absolute,     ///< too narrow to hold an address that the loader chooses
    ThreadLocal,  ///< at an offset that only a program knows
    Relative,     ///< to a symbol that another library may replace
    InCode,       ///< wide enough, but the loader would have to write to read-only memory
  };

  Kind kind = Kind::Absolute;
  StringRef relocation;
  StringRef symbol;  ///< empty for a section
};

/// Calls `visit` for as long as it returns true.
void forEachFixedReference(const Image& object, llvm::function_ref<bool(const FixedReference&)> visit);

/// The values of one option, such as `defaultlib`, among the directives of a COFF object.
std::vector<StringRef> directivesOf(const Image& object, StringRef option);

/// An entry of an import library, in Microsoft's short form.
enum class ImportEntryKind : uint8_t { None, Code, Data };
ImportEntryKind importEntryKindOf(const Image& object);

/// The names in a GNU or Windows archive's index, each ended by a NUL. Nothing if it has no such index.
std::optional<StringRef> archiveIndexOf(StringRef archive);

}  // namespace linkproof
