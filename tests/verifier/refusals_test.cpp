// What the loaders reject before they bind. For ELF the real loader is asked too.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class ElfRefusals : public Sandbox {
 protected:
  /// Builds m.so for Python, and expects the real dlopen to agree with the verdict.
  std::string verdictOfModule(const std::string& compiler, const std::string& script) const {
    sh("export CC=" + compiler + R"(
        exe host '#include <dlfcn.h>
        int main(void) { return !dlopen("./m.so", RTLD_NOW); }'
        module() { lib m.so "int getpid(void); int PyInit_m(void) { return getpid(); } $1" "${@:2}"; }
        tls() { echo "static __thread char t[$1] __attribute__((tls_model(\"$2\"))); char* u$3(void) { return t; }"; }
        )" +
       script);
    const std::string ours = verdict("m.so");
    EXPECT_EQ(run("./host").status != 0, ours.find("error") != std::string::npos) << script;
    return ours;
  }
};

TEST_F(ElfRefusals, InitialExecTlsMustFitWhatGlibcSetsAside) {
  EXPECT_EQ(verdictOfModule("gcc", "module \"$(tls 4096 initial-exec)\""), "error load-refused static-tls");
  EXPECT_THAT(check("m.so"), Exits(1, "needs 4096 bytes", "-ftls-model=global-dynamic"));
  EXPECT_EQ(verdictOfModule("gcc", "module \"$(tls 1600 initial-exec)\""), "warning load-refused static-tls");
  EXPECT_EQ(verdictOfModule("gcc", "module \"$(tls 512 initial-exec)\""), "");
  EXPECT_EQ(verdictOfModule("gcc", "module \"$(tls 4096 global-dynamic)\""), "");
}

TEST_F(ElfRefusals, TheSameLibraryIsFineWhenAProgramStartsWithIt) {
  EXPECT_EQ(verdictOfModule(
                "gcc", "lib libt.so \"$(tls 4096 initial-exec)\"; module '' libt.so -Wl,-rpath,'$ORIGIN'"),
            "error load-refused static-tls");
  sh("exe app 'int main(void) { return 0; }' libt.so -Wl,-rpath,'$ORIGIN'; ./app");
  EXPECT_EQ(verdict("app libt.so"), "");
  EXPECT_EQ(verdict("--host app m.so"), "");
}

TEST_F(ElfRefusals, MuslHasNoInitialExecTlsAndNoIfunc) {
  EXPECT_EQ(verdictOfModule("musl-gcc", "module \"$(tls 8 initial-exec)\""), "error load-refused static-tls");
  EXPECT_EQ(verdictOfModule("musl-gcc", "module \"$(tls 8 global-dynamic)\""), "");
  const std::string clones =
      R"(module '__attribute__((target_clones("avx2", "default"))) static int f(void) { return 0; } int g(void) { return f(); }')";
  EXPECT_EQ(verdictOfModule("musl-gcc", clones), "error load-refused indirect-function");
  EXPECT_EQ(verdictOfModule("gcc", clones), "");
}

TEST_F(ElfRefusals, PackedRelocationsNeedTheirVersion) {
  const std::string module = "module 'static int x; int* p = &x;' ";
  EXPECT_EQ(verdictOfModule("gcc", module + "-fuse-ld=lld -B/usr/lib/llvm-19/bin -Wl,--pack-dyn-relocs=relr"),
            "error load-refused packed-relocations");
  EXPECT_EQ(verdictOfModule("gcc", module + "-Wl,-z,pack-relative-relocs"), "");
}

TEST_F(ElfRefusals, AModuleIsNoExecutableAndMayBeOpened) {
  EXPECT_EQ(verdictOfModule("gcc", "exe m.so 'void PyInit_m(void) {} int main(void) {}' -pie -rdynamic"),
            "error load-refused executable-as-module");
  EXPECT_THAT(check("--runs-on glibc-2.17 m.so"), Exits(1, "error[load-refused]", "glibc 2.30 and later"));
  EXPECT_EQ(verdictOfModule("gcc", "module '' -Wl,-z,nodlopen"), "error load-refused marked-no-dlopen");
  EXPECT_EQ(verdictOfModule("gcc", "module ''"), "");
}

TEST_F(ElfRefusals, AVersionNeedsItsLibraryAndThatAVersionTable) {
  const std::string build =
      R"(echo 'V1 { v; };' >v.map; lib libv.so 'int v;' -nostdlib -Wl,--version-script=v.map
                               module 'extern int v __attribute__((weak)); int* p = &v;' libv.so -Wl,-rpath,'$ORIGIN'; )";
  EXPECT_EQ(verdictOfModule("gcc", build), "");
  EXPECT_EQ(verdictOfModule("gcc", build + "patchelf --remove-needed libv.so m.so"),
            "error load-refused version-of-unloaded-library");
  EXPECT_EQ(verdictOfModule("gcc", build + "lib libv.so 'int v;' -nostdlib"),
            "error load-refused version-table-missing");
  EXPECT_EQ(verdictOfModule("gcc", build + "lib libv.so 'int v; int getpid(void); void* g = getpid;'"), "");
}

TEST_F(ElfRefusals, AFilterIsNoModuleForAnOldGlibc) {
  EXPECT_EQ(verdictOfModule("gcc", "lib libf.so 'int f;'; module '' -Wl,-f,libf.so,-rpath,'$ORIGIN'"), "");
  EXPECT_EQ(verdict("--min-os 2.28 m.so"), "error load-refused filter-as-module");
  EXPECT_EQ(verdict("--min-os 2.32 m.so"), "");
}

TEST_F(ElfRefusals, AnIsaLevelIsAWarning) {
  sh("lib a.so 'int a;' -Wl,-z,x86-64-v3; lib b.so 'int b;' -Wl,-z,x86-64-v2");
  EXPECT_EQ(verdict("a.so"), "warning load-refused isa-level");
  EXPECT_EQ(verdict("b.so"), "");
}

class DyldRefusals : public Sandbox {
 protected:
  /// Of a.dylib, for x86_64 so that an edit breaks no signature. `at NAME` is where a name first stands in
  /// it.
  std::string verdictOf(const std::string& flags, const std::string& edit = "",
                        const std::string& versions = "26.0,26.0") const {
    sh(R"sh(export ARCH=x86_64; at() { grep -obUa -m1 "$1" a.dylib | head -1 | cut -d: -f1; }
        dylib a.dylib 'int puts(const char*); int d = 1; void* const p = puts; int f(void) { return puts("") + d; }' -g -Wl,-platform_version,macos,)sh" +
       versions + " " + flags + "\n" + edit);
    return verdict("a.dylib");
  }
};

TEST_F(DyldRefusals, TheSdkDecidesWhichReleasesRefuseIt) {
  EXPECT_EQ(verdictOf(""), "");
  EXPECT_EQ(verdictOf("-Wl,-no_uuid"), "error load-refused uuid-missing");
  EXPECT_EQ(verdictOf("-Wl,-no_uuid", "", "11.0,12.0"), "error load-refused uuid-missing");
  EXPECT_THAT(check("a.dylib"), Exits(1, "is refused by macOS 15.4 and later", "without -no_uuid"));
  EXPECT_EQ(verdict("--runs-on macos-15.4 a.dylib"), "error load-refused uuid-missing");
  EXPECT_EQ(verdictOf("-Wl,-no_uuid", "", "11.0,11.3"), "");
}

TEST_F(DyldRefusals, ExecutablesAndIosHaveTheirOwnReleases) {
  const std::string program =
      "macexe app 'int main(void) { return 0; }' -Wl,-no_uuid,-platform_version,macos,";
  sh(program + "15.4,15.4");
  EXPECT_EQ(verdict("app"), "");
  sh(program + "26.0,26.0");
  EXPECT_EQ(verdict("app"), "error load-refused uuid-missing");
  sh("OS=ios15 dylib a.dylib 'int a;' -nostdlib -Wl,-platform_version,ios,18.4,18.4; OS=ios15 dylib b.dylib "
     "'int b;' -nostdlib -Wl,-platform_version,ios,18.0,18.2");
  EXPECT_THAT(check("a.dylib"), Exits(1, "iOS 18.4 and later", "[no-linked-dylib]"));
  EXPECT_EQ(verdict("b.dylib"), "");
}

// A segment command has its name at 8, its address at 24, its size at 32, its permissions at 60 and its flags
// at 68.
TEST_F(DyldRefusals, SegmentsAreValidated) {
  EXPECT_EQ(verdictOf("-Wl,-segprot,__TEXT,rwx,rwx"), "error load-refused segment-permissions");
  EXPECT_EQ(verdictOf("", "poke a.dylib $(($(at __DATA_CONST) + 60)) '\\0'"),
            "error load-refused data-const-not-read-only");
  EXPECT_EQ(verdictOf("", "poke a.dylib $(($(at __DATA_CONST) + 60)) '\\0'", "11.0,15.5"), "");
  EXPECT_EQ(verdictOf("", "poke a.dylib $(($(at __DATA_CONST) + 60)) '\\0'", "11.0,0.0"),
            "error load-refused data-const-not-read-only");
  EXPECT_EQ(verdictOf("", "poke a.dylib $(($(at __got) + 42)) '\\x10'"),
            "error load-refused section-outside-segment");
  EXPECT_EQ(verdictOf("", "poke a.dylib $(($(at __TEXT) + 26)) '\\x10'"),
            "error load-refused segments-disordered");
  EXPECT_EQ(verdictOf("", "poke a.dylib $(($(at __DATA_CONST) + 6)) '\\0'"),
            "error load-refused duplicate-segment");
  EXPECT_EQ(verdictOf("", "poke a.dylib 12 '\\x08'"), "error load-refused load-commands-conflict");
}

TEST_F(DyldRefusals, LlvmStripMayMisalignTheStringTable) {
  const auto stripped = [&](const std::string& versions, const std::string& command) {
    sh("dylib a.dylib 'int puts(const char*); void* f(void) { return puts; }' -g "
       "-Wl,-platform_version,macos," +
       versions + command);
    return verdict("a.dylib");
  };
  EXPECT_EQ(stripped("27.0,27.0", "; llvm-strip-19 -S a.dylib"), "error load-refused linkedit-misaligned");
  EXPECT_EQ(stripped("13.0,15.0", "; llvm-strip-19 -S a.dylib"), "warning load-refused linkedit-misaligned");
  EXPECT_EQ(stripped("27.0,27.0", " -Wl,-S"), "");
}

TEST_F(DyldRefusals, LinkEditIsValidated) {
  EXPECT_EQ(verdictOf("", "poke a.dylib $(($(at __LINKEDIT) + 40)) '\\x08\\0'", "27.0,27.0"),
            "error load-refused linkedit-overlap");
  // LC_DYSYMTAB is command 11 and has 80 bytes. Its last word counts the local relocations.
  const std::string relocations =
      R"sh(poke a.dylib $(($(LC_ALL=C grep -obUaP '\x0b\0\0\0P\0\0\0' a.dylib | cut -d: -f1) + 76)) '\1')sh";
  EXPECT_THAT(verdictOf("", relocations, "27.0,27.0"), HasSubstr("error load-refused fixups-mixed"));
  EXPECT_EQ(verdictOf("", "", "27.0,27.0"), "");
}

TEST_F(DyldRefusals, AnOldMacKnowsNoChainedFixups) {
  // LC_BUILD_VERSION is command 0x32. lld would not write this, but vtool does.
  const std::string lower =
      R"sh(poke a.dylib $(($(LC_ALL=C grep -obUaP '2\0\0\0 \0\0\0\x01' a.dylib | cut -d: -f1) + 13)) '\x0e\x0a')sh";
  EXPECT_EQ(verdictOf("-Wl,-fixup_chains", lower, "13.0,13.0"), "error load-refused chained-fixups-too-new");
  EXPECT_EQ(verdictOf("-Wl,-no_fixup_chains", lower, "13.0,13.0"), "");
}

TEST_F(DyldRefusals, ASliceStartsOnAPageOfItsCpu) {
  sh("dylib arm.dylib 'int a;'; llvm-lipo-19 -create arm.dylib -segalign arm64 1000 -output a.dylib");
  EXPECT_EQ(verdict("a.dylib"), "error load-refused slice-misaligned");
  sh("llvm-lipo-19 -create arm.dylib -output a.dylib");
  EXPECT_EQ(verdict("a.dylib"), "");
}

// The second entry of the list starts at 28, with its CPU. The first has its size at 20.
TEST_F(DyldRefusals, TheListOfSlicesIsValidated) {
  const auto edited = [&](const std::string& edit) {
    sh("ARCH='x86_64 arm64' dylib a.dylib 'int a;'; " + edit);
    return verdict("a.dylib");
  };
  EXPECT_EQ(edited(""), "");
  for (const std::string edit : {R"(poke a.dylib 35 '\2')", R"(poke a.dylib 22 '\x50')",
                                 "dd if=a.dylib of=a.dylib bs=1 skip=8 seek=28 count=20 conv=notrunc"})
    EXPECT_EQ(edited(edit), "error load-refused slices-conflict") << edit;
}

TEST_F(DyldRefusals, LldWritesASectionThatNoMemoryHolds) {
  for (const std::string size : {"0x7ffffffffffff000", "0x1000"}) {
    sh("ARCH=x86_64 X=assembler dylib a.dylib \"$(printf '.zerofill __DATA,__bss,%s," + size +
       "\\n' _a _b)\"");
    EXPECT_EQ(verdict("a.dylib"), size == "0x1000" ? "" : "error load-refused segments-disordered");
  }
}

TEST_F(DyldRefusals, TheSdkOfASpringUpdateOfMacOs10CountsAsOlder) {
  EXPECT_EQ(verdictOf("-Wl,-segprot,__TEXT,rwx,rwx", "", "10.15,10.15"),
            "error load-refused segment-permissions");
  EXPECT_EQ(verdictOf("-Wl,-segprot,__TEXT,rwx,rwx", "", "10.15,10.15.6"), "");
}

}  // namespace
}  // namespace linkproof
