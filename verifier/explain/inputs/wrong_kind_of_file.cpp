// The link is given a file that it cannot take.
#include "explain/causes.h"

namespace linkproof {
namespace {

std::optional<Explanation> explainText(const FailedLink& failed, const Place& place) {
  const std::string text = readText(place).value_or("");
  const StringRef line = StringRef(text).trim();
  if (line.starts_with("version https://git-lfs"))
    return Explanation{.reason = "it is a Git LFS pointer: the real library was never downloaded",
                       .fix = "run git lfs install, and then git lfs pull"};
  if (!line.empty() && !line.contains('\n') && (place.parent() / line).type() == EntryType::File) {
    return Explanation{
        .reason = cat("it is a symbolic link to ", line, " that was copied or checked out as a text file"),
        .fix = "make it a symbolic link again; for Git, set core.symlinks to true and check it out again"};
  }
  // A file with another name may be a script that names no input, or a .def file.
  if (libraryNameOf(place.path).empty() && !inTable("*.o *.obj", place.path)) {
    if (failed.link.format != Format::Elf || line.empty() || line.find_first_of("(={") != StringRef::npos)
      return std::nullopt;
    return Explanation{.reason = "it is not an object file, a library or a linker script",
                       .fix = "remove it from the link; if it is a source file, compile it first"};
  }
  if (line.contains('(') && !failed.link.line.microsoft && !line.starts_with("<")) return std::nullopt;
  return Explanation{
      .reason = text.empty() ? "the file is empty" : "it is not an object file, a library or a linker script",
      .fix = "build, copy or download it again"};
}

std::vector<InputFault> notALibrary(const FailedLink& failed) {
  std::vector<InputFault> faults;
  for (const Place& place : failed.link.notBinaries) {
    if (const std::optional<Explanation> explanation = explainText(failed, place))
      faults.push_back({place.display(), *explanation});
  }
  for (const LinkInput& input : failed.link.inputs) {
    const Binary& binary = input.file->binary;
    const Strings spellings = {input.place.path, input.place.display()};
    if (binary.holds(ImageKind::Bundle)) {
      faults.push_back({input.place.display(),
                        {.reason = "it is a bundle, which can only be opened with dlopen",
                         .fix = "build it as a SHARED library, with -dynamiclib"}});
    } else if (binary.holds(ImageKind::Executable) && failed.link.format == Format::Elf) {
      faults.push_back(
          {input.place.display(),
           {.reason = "it is an executable, not a library",
            .fix = failed.fixAtWord(
                "remove it from the link; if it is meant to be a library, link it with -shared", spellings)},
           linkerOf(failed.link) == Linker::Gnu ? InputFault::Effect::Stops : InputFault::Effect::MayFail});
    } else if (binary.holds(ImageKind::Library) && failed.link.line.microsoft) {
      faults.push_back({input.place.display(),
                        {.reason = "it is a DLL, and Microsoft's linker takes only its import library",
                         .fix = failed.fixAtWord(
                             cat("link ", fileName(input.place.path).rsplit('.').first, ".lib in its place"),
                             spellings)}});
    }
  }
  return faults;
}

std::vector<InputFault> sharedLibraryInStaticLink(const FailedLink& failed) {
  std::vector<InputFault> faults;
  for (const LinkInput& input : failed.link.inputs) {
    if (failed.link.format != Format::Elf || !input.staticOnly ||
        !input.file->binary.holds(ImageKind::Library))
      continue;
    const std::string flag = isStaticLink(failed.link) ? "-static" : "-Wl,-Bstatic";
    const Place archive = input.place.parent() / cat("lib", libraryNameOf(input.place.path), ".a");
    Explanation explanation{
        .reason = cat("it is a shared library, and with ", flag, " the linker takes only static ones")};
    if (const BuildTarget* owner = compiledOwner(failed.build, input.place.path)) {
      explanation.fix = {cat("make target ", owner->name, " STATIC, or remove ", flag), owner};
    } else if (archive.type() == EntryType::File) {
      explanation.found = archive.display();
      const std::string item =
          failed.target != nullptr
              ? cmakeLibrary(*failed.build, *failed.target, archive.path, &failed.link).item
              : "";
      explanation.fix = failed.fixAtWord(
          cat("remove ", flag, ", or link ",
              item.empty() || item.starts_with("$") ? fileName(archive.path) : item, " in its place"),
          {flag});
    } else {
      explanation.fix = failed.fixAtWord(
          cat("remove ", flag, ", or install the static library ", fileName(archive.path)), {flag});
    }
    faults.push_back({input.place.display(), explanation});
  }
  return faults;
}

}  // namespace

const InputCause kNotALibrary = {
    .name = "not-a-library",
    .meaning = "An input of the link is not an object file or a library that this linker can use.",
    .example =
        "`libsdk.so` is a Git LFS pointer, or a symbolic link that became a text file; a DLL is given to "
        "`link.exe`.",
    .fix = "Get the real file, or name the right one.",
    .explain = notALibrary};

const InputCause kSharedLibraryInStaticLink = {
    .name = "shared-library-in-static-link",
    .meaning = "A link with `-static` names a shared library by its path.",
    .example = "`find_package(ZLIB)` finds `libz.so`, and the program is linked with `-static`.",
    .fix = "Link the static library, or remove `-static`.",
    .explain = sharedLibraryInStaticLink};

}  // namespace linkproof
