// No dyld runs off a Mac, so Mach-O is tested against Apple's own linker and dump tools.
#include "base/text.h"
#include "differential/graph.h"
#include "support/dumps.h"

namespace linkproof {
namespace {

class Ld64 : public Sandbox {
 protected:
  static constexpr const char* kUseLd64 = "export EXAMPLE_LD64=$APPLE-ld\n";
};

TEST_F(Ld64, ImportsAndExportsAreThoseThatNmLists) {
  write("source.h",
        R"(extern "C" { int puts(const char*); extern int gone, maybe __attribute__((weak_import)); }
    namespace n { int f(int) { return puts("") + gone + maybe; } int f(int, int) { return 0; } int ff; }
    __attribute__((visibility("hidden"))) int hidden; static int local; int* p = &local;)");
  for (const std::string linker : {"", kUseLd64}) {
    for (const std::string target :
         {"OS=macos11", "OS=macos13", "ARCH=x86_64 OS=macos10.13", "ARCH=x86_64 OS=macos13"}) {
      const bool chained = target.ends_with("macos13");
      sh(linker + target + " X=c++ dylib a.dylib '#include \"source.h\"' -undefined dynamic_lookup" +
         (chained ? " -Wl,-fixup_chains" : ""));
      for (const std::string nm : {"\"$APPLE-nm\"", "llvm-nm-19"}) {
        // lld lists dyld_stub_binder even where chained fixups never bind it.
        EXPECT_EQ(importsOf(root_ + "/a.dylib"),
                  sh(nm + " -uj a.dylib | LC_ALL=C sort" + (chained ? " | grep -v stub_binder" : "")))
            << linker << target;
        EXPECT_EQ(exportsOf(root_ + "/a.dylib"), sh(nm + " -gUj a.dylib | LC_ALL=C sort"))
            << linker << target;
      }
    }
  }
}

TEST_F(Ld64, ASymbolResolvesExactlyWhenLd64FindsIt) {
  unsigned accepted = 0;
  constexpr unsigned kSeeds = 40;
  for (unsigned seed = 1; seed <= kSeeds; ++seed) {
    Dice dice(seed);
    // A client is bound to lib0. The symbol then moves down a chain of plain links and re-exports.
    std::string script = cat(kUseLd64, R"(shared() { dylib "$1" "$2" -install_name "$PWD/$1" "${@:3}"; }
      shared lib0.dylib 'int s;'; macobj client.o 'extern int s; int* p = &s;'; dylib client.dylib '' client.o lib0.dylib
    )");
    const size_t home = dice.below(4);
    for (size_t index = 4; index-- > 0;) {
      const std::string definition = dice.percent(15)   ? "__attribute__((visibility(\"hidden\"))) int s;"
                                     : dice.percent(20) ? "__attribute__((weak)) int s;"
                                                        : "int s = 1;";
      script += cat("shared lib", index, ".dylib '", index == home ? definition : "", "'");
      if (index < 3)
        script += cat(dice.percent(70) ? " -Wl,-reexport_library," : " ", "lib", index + 1, ".dylib");
      script += "\n";
    }
    sh(script);
    const Result real = run(cat(kUseLd64, "dylib again.dylib '' client.o lib0.dylib -undefined error"));
    accepted += real.status == 0 ? 1 : 0;
    EXPECT_EQ(check("client.dylib").status, real.status == 0 ? 0 : 1) << "seed " << seed << "\n"
                                                                      << script << real;
  }
  EXPECT_GT(accepted, kSeeds / 4);
  EXPECT_LT(accepted, kSeeds * 3 / 4);
}

TEST_F(Ld64, OneSymbolMayBeReexportedUnderAnotherName) {
  sh(cat(
      kUseLd64,
      R"(dylib libb.dylib 'int real;'; dylib liba.dylib 'int alias;'; dylib top.dylib 'extern int alias; int* p = &alias;' liba.dylib -rpath @loader_path
    echo _alias >list; dylib liba.dylib '' libb.dylib -Wl,-alias,_real,_alias -Wl,-exported_symbols_list,list)"));
  EXPECT_EQ(verdict("top.dylib"), "");
  sh("dylib libb.dylib 'int other;'");
  EXPECT_EQ(verdict("top.dylib"), "error symbol-unresolved");
}

TEST_F(Ld64, ItsFailureIsExplained) {
  sh("X=c++ dylib libdep.dylib 'void f(long) {}'; X=c++ macobj user.o 'void f(int); void u() { f(0); }'");
  EXPECT_THAT(
      run(R"(linkproof link -- "$APPLE-ld" -arch arm64 -platform_version macos 11.0 11.0 -syslibroot "$SDK" -dylib user.o -L. -ldep -lSystem -o o)"),
      Fails("Undefined symbols", "[signature-changed]"));
}

TEST_F(Ld64, ARealSdkStubIsRead) {
  sh(R"(mkdir -p sdk/usr/lib; cp "$TOOLS"/zig/lib/zig/libc/darwin/libSystem.tbd sdk/usr/lib; cp -r "$SDK" odd; sed -i s/_abort/_no_such_call/ odd/usr/lib/*
        SDK=sdk dylib good.dylib 'int pthread_create(), dlopen(), cos(); void* p[] = {pthread_create, dlopen, cos};' -fno-builtin
        SDK=odd dylib bad.dylib 'int no_such_call(); void* p = no_such_call;')");
  EXPECT_THAT(check("--strict --sysroot sdk good.dylib"), IsSilent());
  EXPECT_EQ(verdict("--sysroot sdk bad.dylib"), "error symbol-unresolved");
}

}  // namespace
}  // namespace linkproof
