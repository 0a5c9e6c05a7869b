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
      {"static-tls", "Initial-exec thread-local variables need room that is set aside when a program starts.",
       "jemalloc or an OpenMP runtime is linked into a module. glibc has 1,664 bytes for all modules, and "
       "musl none.",
       "Compile with `-ftls-model=global-dynamic` and no `tls_model` attribute; configure jemalloc with "
       "`--disable-initial-exec-tls`."},
      {"indirect-function", "The musl loader has no IFUNCs.",
       "A function has `__attribute__((target_clones(...)))`.",
       "Choose the implementation through a function pointer, in place of `target_clones` or `ifunc`."},
      {"packed-relocations",
       "Packed relative relocations need glibc 2.36 or musl 1.2.4, and glibc wants a version that says so.",
       "lld is given `--pack-dyn-relocs=relr`, which adds no such version.",
       "Link without `--pack-dyn-relocs=relr`; for glibc 2.36 and later, `-z pack-relative-relocs` does it "
       "right."},
      {"executable-as-module", "The glibc loader does not `dlopen` an executable.",
       "A toolchain's `-pie` comes after `-shared` in a module's link.",
       "Link it with `-shared`, and without `-pie`."},
      {"sanitizer-not-first",
       "The runtime of AddressSanitizer must be the first library of a process, and an interpreter is not "
       "built with it.",
       "A wheel is made from a build with `-fsanitize=address`.",
       "Build it without `-fsanitize=address`; if the runtime will be preloaded, name that library as one "
       "more host."},
      {"marked-no-dlopen", "The library forbids `dlopen`, and a module is it or needs it.",
       "A hardening flag, `-z nodlopen`, reaches every library of a project.",
       "Link it without `-z nodlopen`."},
      {"filter-as-module",
       "An older glibc does not relocate the library behind a filter that is opened with `dlopen`.",
       "A module is linked with `--auxiliary`, to take faster functions from a second library.",
       "Link that library in the ordinary way, in place of `--filter` or `--auxiliary`."},
      {"isa-level", "The glibc loader holds the CPU to the level in a file's property note.",
       "The compiler's own start-up files were built for x86-64-v3.",
       "Compile every object, and the toolchain's start-up files, with `-march=x86-64`."},
      {"version-of-unloaded-library",
       "The glibc loader aborts if a symbol version names a library that is not loaded.",
       "`patchelf --remove-needed` removes a library, and leaves the versions that are needed of it.",
       "Link it again without that library, or put the library back with `patchelf --add-needed`."},
      {"version-table-missing",
       "The glibc loader aborts if a versioned symbol is found in a library that has no version table.",
       "A library is built again without its version script, and needs no C library.",
       "Build that library with its version script, or link this file against the library as it is now."},
      {"uuid-missing", "A Mach-O file must have exactly one UUID.",
       "A build passes `-no_uuid` to be reproducible.",
       "Link without `-no_uuid`; a Go program needs Go 1.24 or later."},
      {"no-linked-dylib", "A Mach-O file must link at least one library.",
       "A plugin is linked with `-nostdlib`.", "Link it with `-lSystem`."},
      {"data-const-not-read-only",
       "The segment `__DATA_CONST` must be marked to become read-only after its fixups.",
       "The linker is ld64.lld 14, or an old osxcross.",
       "Link with a newer linker, or with `-Wl,-no_data_const`."},
      {"segment-permissions", "The standard segments must have their standard permissions.",
       "`-segprot __TEXT rwx rwx` is passed, for code that patches itself.",
       "Link without `-segprot`, and put such code into a segment of another name."},
      {"section-outside-segment", "A section must lie inside its segment.",
       "A packer shrinks a segment and leaves its sections.",
       "Ship the file as the linker wrote it, without the tool that rewrote it."},
      {"segments-disordered", "Segments must start with `__TEXT`, follow one another, and not overlap.",
       "A tool injects a segment after the link, or `-segaddr` places one below another.",
       "Link without `-segaddr`, and add data with `-sectcreate` in place of editing the file."},
      {"duplicate-segment", "Two segments must not have one name.", "A tool injects its payload twice.",
       "Add each payload once, to a file that was just linked."},
      {"load-commands-conflict",
       "A file has one platform, a dylib one install name, and an executable one entry point.",
       "`vtool -set-build-version` is run without `-replace`, or a bundle is turned into a dylib by its "
       "header.",
       "Link it again as what it is meant to be, in place of editing its header."},
      {"slice-misaligned", "A slice of a universal file must start on a page of its CPU.",
       "A script joins slices at 4 KB, and arm64 has pages of 16 KB.",
       "Join the slices with `lipo -create`, and no `-segalign`."},
      {"slices-conflict", "A universal file has one slice for each CPU, and lists it as what it is.",
       "A release script joins the files itself, and is given the same CPU twice.",
       "Join the slices with `lipo -create`."},
      {"segment-not-on-page", "A segment must start on a page of its CPU, in the file and in memory.",
       "`-segalign 0x1000` is passed in a link for arm64, which has pages of 16 KB.",
       "Link without `-segalign` and `-seg_page_size`."},
      {"fixup-in-read-only-segment",
       "An address is filled in as the file loads, and dyld crashes if it lies in a read-only segment.",
       "Assembly code has `.quad symbol` in `.text` or `.const`. lld and zig link that, and so does ld64 "
       "with chained fixups.",
       "Move the address to a writable section: in assembly, put `.section __DATA,__const` before it."},
      {"not-a-loadable-file", "The file in a library's place describes a library, and holds no code.",
       "A script copies the file inside `libx.dylib.dSYM`, which has the library's name, or a `.tbd` stub.",
       "Ship the library that the linker wrote in its place."},
      {"chained-fixups-too-new", "An older dyld does not know chained fixups.",
       "`-fixup_chains` is passed in a build for macOS 10.13.",
       "Link with `-Wl,-no_fixup_chains`, or raise the deployment target."},
      {"linkedit-misaligned", "Each table in `__LINKEDIT` must be aligned.",
       "`llvm-strip -S`, or rustc's stripping, leaves the string table 4 bytes off.",
       "Strip when linking, with `-Wl,-S`, in place of running `llvm-strip` or `llvm-objcopy` afterwards."},
      {"linkedit-overlap", "The tables in `__LINKEDIT` must lie inside it, and apart.",
       "A tool appends data to the string table, and does not enlarge the segment.",
       "Ship the file as the linker wrote it, without the tool that rewrote it."},
      {"fixups-mixed", "A file has one of relocations, bind opcodes and chained fixups.",
       "A packer adds opcodes to a file with chained fixups.",
       "Link with `-Wl,-no_fixup_chains` before the tool that rewrites it."},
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
