// Why a loader refuses a file. A finding quotes the meaning and the fix.
#include "rules/load/refusal_causes.h"

namespace linkproof {
namespace {

/// A sentence of the manual as a line of a report.
std::string asLine(StringRef sentence) {
  std::string line = llvm::join(llvm::split(sentence.rtrim('.'), '`'), "");
  if (llvm::isLower(line[1]) || line[1] == ' ') line[0] = llvm::toLower(line[0]);
  return line;
}

}  // namespace

llvm::ArrayRef<Cause> refusalCauses() {
  static constexpr Cause kCauses[] = {
      {"static-tls",
       "Thread-local variables with the initial-exec model need space that is reserved when the program "
       "starts, and a library that is opened later may not get it.",
       "jemalloc or an OpenMP runtime is linked into a plugin. glibc reserves 1,664 bytes for all plugins "
       "together, and musl none.",
       "Compile with `-ftls-model=global-dynamic`, and remove any `tls_model` attribute; for jemalloc, "
       "configure it with `--disable-initial-exec-tls`."},
      {"indirect-function", "The musl loader does not support indirect functions (IFUNCs).",
       "A function has `__attribute__((target_clones(...)))`.",
       "Remove the `target_clones` or `ifunc` attribute, and choose the implementation through a function "
       "pointer."},
      {"packed-relocations",
       "Packed relocations (`DT_RELR`) need glibc 2.36 or musl 1.2.4, and glibc also needs the linker to "
       "mark the file.",
       "lld is given `--pack-dyn-relocs=relr`, which does not mark the file.",
       "Link without `-Wl,--pack-dyn-relocs=relr`; if you need only glibc 2.36 and later, you can use "
       "`-Wl,-z,pack-relative-relocs` instead."},
      {"executable-as-module",
       "The glibc loader does not `dlopen` an executable, so a plugin must be a shared library.",
       "A toolchain adds `-pie` after `-shared` when it links a plugin.",
       "Link it with `-shared`, and without `-pie`."},
      {"sanitizer-not-first",
       "The AddressSanitizer runtime must be the first library in a process, but the interpreter is not "
       "built with it.",
       "A wheel is made from a build with `-fsanitize=address`.",
       "Build it without `-fsanitize=address`; if you will preload the runtime, name that library, such as "
       "`libasan.so`, with `--host`."},
      {"marked-no-dlopen",
       "The linker flag `-z nodlopen` forbids loading a library with `dlopen`, but this library is a plugin, "
       "or a plugin needs it.",
       "A project passes `-z nodlopen` to all of its libraries, as a hardening flag.",
       "Link it without `-Wl,-z,nodlopen`."},
      {"filter-as-module", "Before 2.32, glibc crashes when it opens a filter library with `dlopen`.",
       "A plugin is linked with `--auxiliary`, to take faster functions from a second library.",
       "Remove the linker flag `--filter` or `--auxiliary` (`-F` or `-f`), and link the other library in the "
       "normal way."},
      {"isa-level",
       "The glibc loader refuses a file that is marked for a newer x86-64 level than the CPU has.",
       "The start-up files of the compiler were built for x86-64-v3.",
       "Compile with `-march=x86-64`, and link without `-Wl,-z,x86-64-v3` or `-Wl,-z,x86-64-v4`; if the mark "
       "remains, use a toolchain that was built for plain x86-64."},
      {"version-of-unloaded-library",
       "The glibc loader aborts if a file needs a symbol version from a library that is not loaded.",
       "`patchelf --remove-needed` removes a library, but leaves the symbol versions that came from it.",
       "Link the file again without that library, instead of removing the library with `patchelf "
       "--remove-needed`."},
      {"version-table-missing",
       "The glibc loader aborts if it finds a versioned symbol in a library that has no symbol versions at "
       "all.",
       "A library that needs no C library is rebuilt without its version script.",
       "Build that library with its version script, or link this file again against the library as it is "
       "now."},
      {"uuid-missing", "A Mach-O file must have exactly one UUID.",
       "A build passes `-no_uuid` to be reproducible.",
       "Link without `-no_uuid`; for a Go program, use Go 1.24 or later."},
      {"no-linked-dylib", "A Mach-O file must link at least one library.",
       "A plugin is linked with `-nostdlib`.", "Link it with `-lSystem`."},
      {"data-const-not-read-only",
       "The segment `__DATA_CONST` must be marked as read-only, and some old linkers do not mark it.",
       "The linker is ld64.lld 14, or an old osxcross.",
       "Use a newer linker, or link with `-Wl,-no_data_const`."},
      {"segment-permissions", "The standard segments of a Mach-O file must keep their standard permissions.",
       "`-segprot __TEXT rwx rwx` is passed, for code that patches itself.",
       "Link without `-segprot`; if some code needs other permissions, put it into a segment with another "
       "name."},
      {"section-outside-segment",
       "Each section must lie inside its segment; a tool probably edited the file after the link.",
       "A packer shrinks a segment, but not its sections.",
       "Link the file again, and check it after each later step that changes it, such as `strip` or a "
       "packer; update or remove the step that breaks it."},
      {"segments-disordered",
       "The segments of a Mach-O file must start with `__TEXT`, be in order of address, and not overlap.",
       "A tool inserts a segment after the link, or `-segaddr` places one segment below another.",
       "Link the file again without `-segaddr`, and do not edit it afterwards; to add data, link with "
       "`-sectcreate`."},
      {"duplicate-segment",
       "Each segment must have its own name; a tool probably added one twice after the link.",
       "A tool that inserts data into a binary is run twice on the same file.",
       "Link the file again, and find the later step that adds a segment; run it only once, with a name that "
       "the file does not use yet."},
      {"load-commands-conflict",
       "A Mach-O file must have one platform, an install name only if it is a dylib, and one entry point if "
       "it is an executable.",
       "`vtool -set-build-version` is run without `-replace`, or a script edits the header of a bundle to "
       "make it a dylib.",
       "Link the file again for one platform, with `-dynamiclib` for a library or `-bundle` for a plugin, "
       "and do not edit its header afterwards."},
      {"slice-misaligned", "Each architecture in a universal file must start on a page boundary.",
       "A script joins the files at 4 KB boundaries, but arm64 has 16 KB pages.",
       "Create the universal file with `lipo -create`, without `-segalign`."},
      {"slices-conflict",
       "The header of a universal file must list each architecture once, with its correct CPU type and size.",
       "A release script joins the files itself, and is given the same architecture twice.",
       "Create the universal file with `lipo -create`, from one file for each architecture."},
      {"segment-not-on-page", "Each segment must start on a page boundary, in the file and in memory.",
       "`-segalign 0x1000` is passed in a link for arm64, which has 16 KB pages.",
       "Link without `-segalign` and `-seg_page_size`."},
      {"fixup-in-read-only-segment",
       "The loader must write an address into the file when it loads it, and crashes if that place is "
       "read-only.",
       "Assembly code has `.quad symbol` in `.text` or `.const`. lld and zig link that without an error, and "
       "so does ld64 with chained fixups.",
       "Find the assembly code that stores an address in a code or constant section, as `.quad symbol` does, "
       "and put `.section __DATA,__const` before it."},
      {"not-a-loadable-file", "The file has the name of a library, but only describes that library.",
       "A script copies a `.tbd` stub, or the file inside `libx.dylib.dSYM`, which has the same name as the "
       "library.",
       "Replace that file with the real library that the linker wrote."},
      {"chained-fixups-too-new",
       "Before macOS 10.15, the loader cannot read chained fixups, which are a newer format of relocations.",
       "`-fixup_chains` is passed in a build for macOS 10.13.",
       "Link with `-Wl,-no_fixup_chains`, or raise the deployment target to 10.15."},
      {"linkedit-misaligned",
       "Each table in the `__LINKEDIT` segment must be aligned, and some tools that strip a file break that.",
       "`llvm-strip -S`, or stripping by rustc, moves the string table by 4 bytes.",
       "Strip while linking, with `-Wl,-S`, instead of running `llvm-strip` or `llvm-objcopy` afterwards."},
      {"linkedit-overlap",
       "The tables in the `__LINKEDIT` segment must lie inside it and not overlap; a tool probably edited "
       "the file after the link.",
       "A tool appends data to the string table, but does not enlarge the segment.",
       "Link the file again, and check it after each later step that changes it, such as `strip` or a "
       "packer; update or remove the step that breaks it."},
      {"fixups-mixed",
       "A Mach-O file must have all of its relocations in one format; a tool probably added some in an older "
       "format after the link.",
       "A packer adds bind opcodes to a file that has chained fixups.",
       "Link the file again with `-Wl,-no_fixup_chains`; if a later step that changes the file still breaks "
       "it, update or remove that step."},
  };
  return kCauses;
}

void addRefusalCause(StringRef name, Finding& finding) {
  const Cause& cause =
      *llvm::find_if(refusalCauses(), [&](const Cause& other) { return other.name == name; });
  finding.cause = cause.name;
  finding.aspect = cause.name;
  finding.details.push_back({"cause", cat(asLine(cause.meaning), " [", name, "]")});
  finding.fix = asLine(cause.fix);
}

}  // namespace linkproof
