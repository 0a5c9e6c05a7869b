// Microsoft's linker writes no import library for a DLL that exports nothing.
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer importLibraryMissing(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  if (!failed.link.line.microsoft) return std::nullopt;
  for (const LibraryFile& file : library.namesakes()) {
    const Image& dll = *failed.imagesIn(file.path).front();
    if (!dll.isLoadable()) continue;
    bool exports = false;
    dll.symbols->forEach([&](const Symbol& symbol) { exports = exports || symbol.exported; });
    if (exports) continue;
    Fix fix = "declare the public functions of the DLL __declspec(dllexport)";
    if (const BuildTarget* owner = compiledOwner(failed.build, file.path))
      fix = {cat(fix.text, ", or add ", targetProperty(*owner, "WINDOWS_EXPORT_ALL_SYMBOLS ON").text), owner};
    return Explanation{
        onDisk(file.path).display(),
        "that DLL exports nothing, so the linker did not write an import library (.lib) for it", fix};
  }
  return std::nullopt;
}

}  // namespace

const LibraryCause kImportLibraryMissing = {
    .name = "import-library-missing",
    .meaning = "A DLL exports nothing, so Microsoft's linker has written no `.lib` for it.",
    .example = "`LNK1104: cannot open file 'core.lib'`, for a `SHARED` library that was written for Linux.",
    .fix = "Use `__declspec(dllexport)`, or set `WINDOWS_EXPORT_ALL_SYMBOLS`.",
    .explain = importLibraryMissing};

}  // namespace linkproof
