#include "support/sandbox.h"

namespace linkproof {
namespace {

using Elf = Sandbox;

TEST_F(Elf, AnyClassByteOrderAndCpuIsBound) {
  for (const std::string triple : {"i686-linux-gnu", "armv7-linux-gnueabihf", "aarch64_be-linux-gnu",
                                   "powerpc-linux-gnu", "powerpc64le-linux-gnu", "s390x-linux-gnu",
                                   "riscv64-linux-gnu", "mips-linux-gnu", "mips64el-linux-gnuabi64"}) {
    SCOPED_TRACE(triple);
    sh("bare " + triple +
       " libb.so 'int b(void) { return 0; }'\n"
       "bare " +
       triple + " liba.so 'int b(void); int a(void) { return b(); }' libb.so -Wl,-rpath,'$ORIGIN'");
    EXPECT_EQ(verdict("liba.so"), "");
    EXPECT_EQ(imports("liba.so"), "1 bound");
    sh("bare " + triple + " libb.so 'int c;'");
    EXPECT_EQ(verdict("liba.so"), "error symbol-unresolved");
  }
}

TEST_F(Elf, ASysrootHasItsOwnConfigurationAndAbsoluteSymlinks) {
  sh(R"(bare aarch64-linux-gnu root/store/libb.so.1 'int b;'
        bare aarch64-linux-gnu liba.so 'extern int b; int* a = &b;' root/store/libb.so.1
        mkdir -p root/etc/conf.d root/opt/lib; ln -s /store/libb.so.1 root/opt/lib/)");
  EXPECT_EQ(verdict("--sysroot root liba.so"), "error library-not-found");
  write("root/etc/ld.so.conf",
        "\xEF\xBB\xBF# comment\r\ninclude /etc/ld.so.conf\r\ninclude conf.d/*.conf\r\n");
  write("root/etc/conf.d/opt.conf", "/opt/lib # why\r\n");
  EXPECT_THAT(check("--strict --sysroot root liba.so"), Exits(0));
}

TEST_F(Elf, ASysrootsCacheIsRead) {
  sh(R"(lib root/opt/libb.so.1 'int b;' -nostdlib; lib liba.so 'extern int b; int* a = &b;' -nostdlib root/opt/libb.so.1
        mkdir root/etc; echo /opt >root/etc/ld.so.conf; /sbin/ldconfig -r root; rm root/etc/ld.so.conf)");
  EXPECT_THAT(run("linkproof tree --sysroot root liba.so"), Exits(0, "root/opt/libb.so.1 [ld.so.cache]"));
}

TEST_F(Elf, AnOlderLibstdcxxLacksTheVersion) {
  sh(R"(X=c++ lib liba.so '#include <condition_variable>
          void f(std::condition_variable& c, std::unique_lock<std::mutex>& l) { c.wait(l); }'
        echo 'GLIBCXX_3.4 {}; GLIBCXX_3.4.28 {};' >v.map; lib old/libstdc++.so.6 'int x;' -Wl,--version-script=v.map)");
  EXPECT_EQ(verdict("liba.so"), "");
  EXPECT_THAT(check("--library-path old liba.so"), Exits(1, "error[version-unresolved]", "GLIBCXX_3.4.30",
                                                         "whose newest version is GLIBCXX_3.4.28"));
}

TEST_F(Elf, AForeignFileNeverUsesThisMachinesLibraries) {
  sh(R"(export CC=aarch64-linux-gnu-gcc
        lib good.so 'int puts(const char*); int a(void) { return puts(""); }'
        lib bad.so 'int puts(const char*), gone(void); int a(void) { return puts("") + gone(); }')");
  EXPECT_THAT(run("linkproof tree good.so"), AllOf(Exits(0, "libc.so.6 [a built-in table]"), Lacks("/lib")));
  EXPECT_THAT(check("--strict good.so"), IsSilent());
  EXPECT_THAT(check("--strict --sysroot /usr/aarch64-linux-gnu good.so"), IsSilent());
  EXPECT_EQ(verdict("bad.so"), "error symbol-unresolved");
}

TEST_F(Elf, TheCallersEnvironmentPlaysNoPart) {
  sh("lib dir/libb.so 'int b;'; lib liba.so 'int a;' dir/libb.so");
  EXPECT_THAT(run("LD_LIBRARY_PATH=dir linkproof check liba.so"), Exits(1, "library-not-found"));
  EXPECT_EQ(verdict("--library-path dir liba.so"), "");
}

TEST_F(Elf, AMuslProgramMustNotLoadAGlibcLibrary) {
  sh(R"(CC=musl-gcc lib liba.so 'int a;'; CC=musl-gcc exe app 'int main(void) {}' liba.so -Wl,-rpath,'$ORIGIN')");
  EXPECT_EQ(verdict("app"), "");
  sh("lib liba.so 'int a;'");
  EXPECT_EQ(verdict("app"), "error platform-mismatch");
}

TEST_F(Elf, ALibraryThatNamesGlibcAndNoVersionServesMuslToo) {
  sh(R"(lib stub/libc.so.6 'int getpid;' -nostdlib
        lib prebuilds/linuxmusl-x64/liba.so 'int getpid(void); int a(void) { return !getpid(); }' -nostdlib stub/libc.so.6
        CC=musl-gcc exe app 'int a(void); int main(void) { return a(); }' prebuilds/*/liba.so -Wl,-rpath,'$ORIGIN/prebuilds/linuxmusl-x64'
        ./app; loads prebuilds/*/liba.so)");
  EXPECT_EQ(verdict("app prebuilds"), "");
  sh("lib prebuilds/linuxmusl-x64/liba.so 'int getpid(void); int a(void) { return !getpid(); }'");
  EXPECT_EQ(verdict("app prebuilds"), "error label-mismatch; error platform-mismatch");
}

TEST_F(Elf, ABsdsLibraryIsKnownByItsNote) {
  const auto notedAs = [&](const std::string& owner) {
    write("note.s", ".section .note.ident,\"a\",@note\n.balign 4\n.long " + std::to_string(owner.size() + 1) +
                        ", 4, 1\n.asciz \"" + owner + "\"\n.balign 4\n.long 0\n");
    sh("bare x86_64-linux libm.so.10.1 'int m;'; bare x86_64-linux p/liba.so 'int a;' note.s libm.so.10.1");
    return verdict("--self-contained p");
  };
  EXPECT_EQ(notedAs("OpenBSD"), "");
  EXPECT_EQ(notedAs("NetBSD"), "");
  EXPECT_EQ(notedAs("Other"), "error external-dependency");
}

TEST_F(Elf, MuslsTableHasAllThatTheRealOneExports) {
  // Debian adds the fts functions.
  sh(R"sh(nm -D --defined-only /lib/ld-musl-x86_64.so.1 | awk '$3 !~ /^fts_/ { print ".quad " $3 }' >names
        test "$(wc -l <names)" -gt 1500; X=assembler CC=musl-gcc lib liba.so "$(echo .data; cat names)" -Wl,-z,noexecstack)sh");
  EXPECT_THAT(check("--strict --runs-on musl-1.2 liba.so"), IsSilent());
}

TEST_F(Elf, MuslBindsTheLargeFileNamesThatItNoLongerExports) {
  sh(R"(CC=musl-gcc lib p/liba.so 'int open64(), readdir64_r(); void* a[] = {open64, readdir64_r};'
        CC=musl-gcc exe app 'int main(void) {}' p/liba.so -Wl,-rpath,'$ORIGIN/p'; ./app
        lib root/lib/libc.so 'int open, readdir_r, puts;' -nostdlib; ln -s libc.so root/lib/ld-musl-x86_64.so.1)");
  EXPECT_THAT(check("--strict --runs-on musl-1.2 p"), IsSilent());
  EXPECT_THAT(check("--strict --sysroot root p/liba.so"), IsSilent());
  sh("CC=musl-gcc lib p/liba.so 'int puts64(); void* a = puts64;'");
  EXPECT_EQ(verdict("--runs-on musl-1.2 p/liba.so"), "error symbol-unresolved");
  EXPECT_EQ(verdict("--sysroot root p/liba.so"), "error symbol-unresolved");
}

TEST_F(Elf, AFunctionOfANewerMuslIsUnverified) {
  sh("CC=musl-gcc lib liba.so 'int posix_getdents(); void* a = posix_getdents;'");
  EXPECT_THAT(check("liba.so"), Exits(0, "unverified[", "a newer musl"));
}

TEST_F(Elf, AMissingInterpreterStopsAProgram) {
  sh("exe app 'int main(void) {}' -Wl,--dynamic-linker=/none/ld.so");
  EXPECT_EQ(verdict("app"), "error library-not-found");
}

TEST_F(Elf, FiltersAreLoadedAndAuxiliariesMayBeAbsent) {
  sh("lib libaux.so 'int a;' -Wl,-f,libnone.so; lib libfilter.so 'int a;' -Wl,-F,libnone.so");
  EXPECT_EQ(verdict("libaux.so"), "");
  EXPECT_EQ(verdict("libfilter.so"), "error library-not-found");
}

TEST_F(Elf, NoDefaultLibrariesIsHonoured) {
  sh("lib liba.so 'int a;' -lm -Wl,-z,nodefaultlib");
  EXPECT_EQ(verdict("liba.so"), "error library-not-found");
}

TEST_F(Elf, TheGlibcFloorIsChecked) {
  sh("exe app 'int main(void) {}'");
  EXPECT_THAT(check("--min-os 2.17 app"), Exits(1, "min-os-too-new", "glibc 2.34"));
  EXPECT_EQ(verdict("--min-os 2.34 app"), "");
}

TEST_F(Elf, AnExecutableStackIsAnErrorOnlyInAModule) {
  sh(R"(X=assembler obj asm.o 'nop'
        lib liba.so 'int a;' asm.o; lib m.so 'void PyInit_m(void) {}' asm.o; lib ok.so 'void PyInit_ok(void) {}' asm.o -Wl,-z,noexecstack)");
  EXPECT_EQ(verdict("liba.so"), "warning executable-stack");
  EXPECT_EQ(verdict("m.so"), "error executable-stack");
  EXPECT_EQ(verdict("ok.so"), "");
}

TEST_F(Elf, SmallPagesOnArm64AreAWarning) {
  sh("bare aarch64-linux-gnu small.so 'int a;' -Wl,-z,max-page-size=4096; bare aarch64-linux-gnu large.so "
     "'int a;'");
  EXPECT_EQ(verdict("small.so"), "warning segment-misaligned");
  EXPECT_EQ(verdict("large.so"), "");
}

TEST_F(Elf, FirmwareIsNotHeldToPages) {
  sh("exe boot 'void _start(void) {}' -nostdlib -static -Wl,-N,-Ttext=0x10000000,--build-id=none");
  EXPECT_EQ(verdict("boot"), "");
  sh(R"(exe app 'void _start(void) {}' -nostdlib -static; poke app 128 '\x08')");
  EXPECT_EQ(verdict("app"), "error segment-misaligned");
}

TEST_F(Elf, OnlyFirmwareMayLackItsSymbolTable) {
  // Each is made an ET_EXEC, and the tag of its DT_SYMTAB becomes DT_DEBUG.
  sh(R"sh(exe boot 'void _start(void) {}' -nostdlib -static-pie; exe app 'void _start(void) {}' -nostdlib -pie
        for file in boot app; do
          start=$(readelf -d $file | awk '/^Dynamic section/ { print $5 }')
          index=$(readelf -d $file | grep '^ 0x' | awk '/SYMTAB/ { print NR - 1 }')
          poke $file $((start + 16 * index)) '\x15'; poke $file 16 '\x02'
        done)sh");
  EXPECT_EQ(verdict("boot"), "");
  EXPECT_THAT(check("app"), Exits(2, "no dynamic symbol table"));
}

TEST_F(Elf, ASkewedSegmentCannotBeMapped) {
  // The low byte of the second program header's offset.
  sh(R"(lib liba.so 'int a;'; exe app 'int main(void) {}' liba.so -Wl,-rpath,'$ORIGIN'; poke liba.so 128 '\x08')");
  EXPECT_EQ(verdict("liba.so"), "error segment-misaligned");
  EXPECT_THAT(run("./app"), Exits(kNotStarted, "aligned"));
}

TEST_F(Elf, FilesThatNoLoaderGetsAreLeftAlone) {
  sh(R"sh(lib d/liba.so 'int a;' -g; objcopy --only-keep-debug d/liba.so d/liba.debug; strip d/liba.so
        exe d/static-pie 'int main(void) {}' -static-pie
        compile clang-19 d/kernel.co 'void gone(void); void k(void) { gone(); }' --target=amdgcn-amd-amdhsa -nogpulib -c
        compile clang-19 lto.o 'int f;' -flto -c; llvm-ar-19 rc d/liblto.a lto.o
        obj d/thin.o 'int f;'; (cd d; ar rcT libthin.a thin.o; ar rc libempty.a)
        echo 'GROUP ( libc.so.6 )' >d/libc.so; echo 'MZ is a text' >d/mz.txt
        printf '\xCA\xFE\xBA\xBE\0\0\0\x3D rest of a class' >d/Main.class)sh");
  EXPECT_EQ(verdict("--arch x86_64 d"), "unverified arch-missing") << "bitcode does not show its CPU";
}

// The Windows build runs this on a case-blind disk.
TEST_F(Elf, ANameInAnotherCaseIsAnotherName) {
  sh("lib lib/libd.so 'int d;'; lib top.so 'extern int d; int* p = &d;' lib/libd.so "
     "-Wl,-rpath,'$ORIGIN/lib'");
  EXPECT_EQ(verdict("top.so"), "");
  sh("mv lib/libd.so lib/libD.so");
  EXPECT_EQ(verdict("top.so"), "error library-not-found");
  sh("mv lib/libD.so lib/libd.so; mv lib Lib");
  EXPECT_EQ(verdict("top.so"), "error library-not-found");
}

}  // namespace
}  // namespace linkproof
