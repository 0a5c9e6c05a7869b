// The builder's system was newer than the user's, and no SDK or sysroot is at hand.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Targets : public Sandbox {
 protected:
  /// A dylib that imports `symbols`, raw names with spaces between, from a system library that has them at
  /// link time.
  void importFrom(const std::string& library, const std::string& symbols, const std::string& system,
                  const std::string& attribute = "") const {
    sh("source=; for name in " + symbols + "; do source+=\"extern char s$name __asm__(\\\"$name\\\") " +
       attribute +
       "; char* p$name = &s$name;\"; done\n"
       "export OS=" +
       system + "; dylib stub.dylib \"$(printf 'char d%s __asm__(\"%s\");' $(printf '%s %s ' $(for n in " +
       symbols + "; do echo $n $n; done)))\" -nostdlib -install_name " + library +
       "\ndylib liba.dylib \"$source\" -nostdlib stub.dylib; rm stub.dylib");
  }

  static constexpr const char* kLibcxx = "/usr/lib/libc++.1.dylib";
  static constexpr const char* kLibSystem = "/usr/lib/libSystem.B.dylib";
};

TEST_F(Targets, WhatLlvmsOwnHeadersImportIsTooNewForMacOs11) {
  const std::string symbols =
      "__ZNKSt3__115basic_stringbufIcNS_11char_traitsIcEENS_9allocatorIcEEE3strEv "
      "__ZNSt3__113basic_filebufIcNS_11char_traitsIcEEE4openEPKcj "
      "__ZTTNSt3__118basic_stringstreamIcNS_11char_traitsIcEENS_9allocatorIcEEEE "
      "__ZTVNSt3__114basic_ifstreamIcNS_11char_traitsIcEEEE __ZNSt3__15mutex4lockEv";
  importFrom(kLibcxx, symbols + " __ZNSt3__117bad_function_callD1Ev", "macos11");
  EXPECT_THAT(
      check("--verbose liba.dylib"),
      AllOf(Exits(1, "needs macOS 13.3, but should run on macOS 11.0", "::str() const", "::open(", "VTT for",
                  "~bad_function_call", "the C++ headers of Apple's SDK", "1 bound, 5 missing"),
            Lacks("mutex")));
  importFrom(kLibcxx, symbols, "macos12");
  EXPECT_EQ(imports("--strict liba.dylib"), "5 bound");
  EXPECT_THAT(check("--runs-on macos-11.0 liba.dylib"), Exits(1, "basic_filebuf"));
}

TEST_F(Targets, AStrongImportHasAFirstRelease) {
  const std::tuple<const char*, const char*, std::string, std::string> rows[] = {
      {kLibcxx, "__ZNSt3__122__libcpp_verbose_abortEPKcz", "macos13.2", "macos13.3"},
      {kLibcxx, "__ZNSt3__18to_charsEPcS0_d", "macos13", "macos13.3"},
      {kLibSystem, "_strchrnul", "macos15.3", "macos15.4"},
      {kLibSystem, "_os_sync_wait_on_address", "macos11", "macos14.4"},
      {kLibSystem, "_quick_exit", "macos14.6", "macos15"},
      {kLibSystem, "_quick_exit", "ios17", "ios18"},
      {kLibSystem, "_dispatch_apply_with_attr", "macos11", "macos12"},
      {kLibcxx, "__ZNKSt3__119bad_expected_accessIvE4whatEv", "macos15.3", "macos15.4"},
      {kLibSystem, "_strchrnul", "ios18.3", "ios18.4"},
      {kLibcxx, "__ZNSt3__18to_charsEPcS0_d", "ios15", "ios16.3"}};
  for (const auto& [library, symbol, before, first] : rows) {
    SCOPED_TRACE(symbol + (" " + first));
    importFrom(library, symbol, before);
    EXPECT_EQ(verdict("liba.dylib"), "error min-os-too-new");
    importFrom(library, symbol, before, "__attribute__((weak_import))");
    EXPECT_EQ(imports("--strict liba.dylib"), "1 bound");
    importFrom(library, symbol, first);
    EXPECT_THAT(check("--strict liba.dylib"), IsSilent());
  }
}

TEST_F(Targets, ANameThatCameBetweenTwoStubsIsUnverifiedBetweenThem) {
  importFrom(kLibSystem, "_stravis", "macos12");
  EXPECT_THAT(check("liba.dylib"), Exits(1, "min-os-too-new", "needs something newer than macOS 12.0"));
  importFrom(kLibSystem, "_stravis", "macos13");
  EXPECT_EQ(verdict("liba.dylib"), "unverified symbol-unresolved");
  importFrom(kLibSystem, "_stravis", "macos14");
  EXPECT_EQ(verdict("liba.dylib"), "");
}

TEST_F(Targets, AnSdkDecidesWhatExistsAndTheTablesSinceWhen) {
  sh(R"(cp -r "$SDK" sdk; sed -i 's/_puts,/_puts, _strchrnul, _brand_new,/' sdk/usr/lib/libSystem.tbd; export SDK=$PWD/sdk
        dylib old.dylib 'int strchrnul(); void* p = strchrnul;'; dylib new.dylib 'int brand_new(); void* p = brand_new;')");
  EXPECT_EQ(verdict("--sysroot sdk old.dylib"), "error min-os-too-new");
  EXPECT_THAT(check("--strict --sysroot sdk new.dylib"), IsSilent());
  EXPECT_THAT(check("new.dylib"), Exits(0, "unverified[", "brand_new"));
}

TEST_F(Targets, ANameFromPastTheTablesIsTooNewOnlyForAFloorInsideThem) {
  importFrom(kLibcxx, "__ZNSt3__113__hash_memoryEPKvm", "macos14");
  EXPECT_THAT(check("liba.dylib"), Exits(1, "needs something newer than macOS 26.0"));
  EXPECT_THAT(check("--runs-on macos-26.0 liba.dylib"), Exits(1)) << "the file still says 14.0";
  importFrom(kLibcxx, "__ZNSt3__113__hash_memoryEPKvm", "macos26.4");
  EXPECT_THAT(check("liba.dylib"), Exits(0, "unverified[", "__hash_memory"));
}

TEST_F(Targets, AGlibcFloorNamesTheSymbols) {
  sh("lib liba.so 'int pthread_join(), getrandom(), puts(); void* p[] = {pthread_join, getrandom, puts};'");
  for (const std::string floor : {"--min-os 2.28", "--runs-on glibc-2.28", "--runs-on manylinux_2_28",
                                  "--runs-on rhel-8", "--runs-on debian-12 --runs-on ubuntu-20.04"})
    EXPECT_THAT(check(floor + " liba.so"),
                AllOf(Exits(1, "error[min-os-too-new]", "pthread_join needs glibc 2.34"), Lacks("getrandom")))
        << floor;
  EXPECT_THAT(check("--runs-on manylinux2014 liba.so"), Exits(1, "getrandom needs glibc 2.25"));
  for (const std::string spec : {"glibc-2.34", "rhel-9.4", "amazonlinux-2023", "ubuntu-30.04", "glibc-2.99",
                                 "macos-11.0,android-24,windows-10,python-3.9"})
    EXPECT_THAT(check("--strict --runs-on " + spec + " liba.so"), IsSilent()) << spec;
}

TEST_F(Targets, AVersionWithNoStrongSymbolStillCounts) {
  sh("lib relr.so 'static int a; int* p = &a; int puts(); void* q = puts;' -Wl,-z,pack-relative-relocs; lib "
     "weak.so '__attribute__((weak)) int gettid(); void* p = gettid;'");
  EXPECT_THAT(check("--runs-on ubuntu-22.04 relr.so"), Exits(1, "GLIBC_ABI_DT_RELR"));
  EXPECT_THAT(check("--runs-on rhel-8 weak.so"), Exits(1, "gettid"));
  EXPECT_THAT(check("--strict --runs-on debian-12 relr.so weak.so"), IsSilent());
}

TEST_F(Targets, ANamedLinuxHasItsLibstdcxx) {
  const std::string source =
      "'#include <condition_variable>\nvoid f(std::condition_variable& c, std::unique_lock<std::mutex>& l) { "
      "c.wait(l); }'";
  sh("X=c++ lib liba.so " + source);
  EXPECT_THAT(check("--runs-on rhel-9 liba.so"),
              Exits(1, "GLIBCXX_3.4.30", "condition_variable::wait", "-static-libstdc++"));
  EXPECT_THAT(check("--strict --runs-on ubuntu-22.04 liba.so"), IsSilent());
  EXPECT_THAT(check("--runs-on amazonlinux-2027 liba.so"), Exits(0, "unverified["));
  sh("X=c++ lib liba.so " + source + " -static-libstdc++ -static-libgcc");
  EXPECT_THAT(check("--runs-on libstdc++-3.4.19 liba.so"), IsSilent());
}

TEST_F(Targets, MuslHasNoVersionsToSayWhenANameCame) {
  sh("CC=musl-gcc lib liba.so 'int statx(), qsort_r(); void* p[] = {statx, qsort_r};'");
  EXPECT_THAT(check("--runs-on alpine-3.19 liba.so"),
              AllOf(Exits(1, "statx needs musl 1.2.5"), Lacks("qsort_r")));
  EXPECT_THAT(check("--strict --runs-on alpine-3.20 liba.so"), IsSilent());
}

TEST_F(Targets, AndroidsLevelIsInANote) {
  sh(R"(X=assembler compile clang-19 note.o '.section .note.android.ident,"a",@note; .balign 4; .long 8, 4, 1; .asciz "Android"; .long 28' --target=aarch64-linux-android -c
        bare aarch64-linux-android stub/liblog.so 'int l;'; bare aarch64-linux-android liba.so 'int a;' note.o stub/liblog.so)");
  EXPECT_THAT(check("--runs-on android-24 liba.so"), Exits(1, "min-os-too-new", "API level 28"));
  EXPECT_THAT(check("--strict --runs-on android-28 --min-os 2.17 liba.so"), IsSilent());
}

TEST_F(Targets, AHealthyForeignFileIsFullyChecked) {
  sh(R"(cxx='#include <iostream>
          #include <cmath>
          int main(int n, char**) { std::cout << std::cbrt(n); }'; c='int puts(const char*); int main(void) { return puts(""); }'
        X=c++ CC=aarch64-linux-gnu-g++ exe arm "$cxx"; ARCH='arm64 x86_64' macexe mac "$c"; winexe win.exe "$c"; CC=musl-gcc exe musl "$c")");
  EXPECT_THAT(check("--strict arm mac win.exe musl"), IsSilent());
  EXPECT_THAT(imports("arm mac musl"), testing::MatchesRegex("[0-9]+ bound"));
}

TEST_F(Targets, ACondaPackageClaimsWhatItDependsOn) {
  sh("lib lib/m.so 'int pthread_join(), PyType_GetName(); void* PyInit_m[] = {pthread_join, "
     "PyType_GetName};'");
  const auto verdictWith = [&](const std::string& depends) {
    write("info/index.json", "{\"depends\": [" + depends + "]}");
    sh("tar caf m-1-0.tar.bz2 info lib");
    return verdict("m-1-0.tar.bz2");
  };
  EXPECT_EQ(verdictWith(R"("__glibc >=2.17,<3.0.a0", "python >=3.10,<3.11.0a0")"),
            "error host-api-unavailable; error min-os-too-new");
  EXPECT_EQ(verdictWith(R"("__glibc >=2.34,<3.0.a0", "python", "python 3.11.* *_cpython")"), "");
}

TEST_F(Targets, AMistypedSpecGetsASuggestion) {
  sh("lib liba.so 'int a;'");
  const std::pair<std::string, std::string> slips[] = {
      {"ubunut-22.04", "ubuntu-22.04"}, {"macos11", "macos-11"},
      {"osx-11.0", "macos-11.0"},       {"manylinux-2.28", "manylinux_2_28"},
      {"python3.10", "python-3.10"},    {"python-39", "python-3.9"},
      {"glibc", "glibc-2.28"},          {"nodejs-20", "node-20"}};
  for (const auto& [typed, meant] : slips)
    EXPECT_THAT(check("--runs-on " + typed + " liba.so"), Exits(2, "did you mean '" + meant + "'"));
  EXPECT_THAT(check("--runs-on plan9 liba.so"), Exits(2, "choose from macos"));
  EXPECT_THAT(run("linkproof --version"), Exits(0, "python 3.8 to 3.15", "node 16 to 26", "glibc 2.0 to"));
}

}  // namespace
}  // namespace linkproof
