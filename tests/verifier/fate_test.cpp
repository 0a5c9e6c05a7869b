// Every import has one fate, and nothing passes because it was never looked at.
#include "base/text.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Fates : public Sandbox {
 protected:
  /// m.so calls `opt` of libopt.so, which is then moved out of reach, and whatever `more` adds.
  void buildWithoutLibrary(const std::string& more) const {
    sh("export X=c++; lib far/libopt.so 'extern \"C\" int opt() { return 0; }' -nostdlib\n"
       "lib m.so 'extern \"C\" int opt(); int m() { return opt(); } " +
       more + "' -nostdlib far/libopt.so");
  }

  static constexpr const char* kIgnored = "--ignore 'library-not-found:libopt*' m.so";
};

TEST_F(Fates, EachIsCountedInJsonAndOnOneLine) {
  sh(R"(lib libb.so 'int b;' -nostdlib
        lib liba.so 'extern int b, gone, allowed, maybe __attribute__((weak)); int* p[] = {&b, &gone, &allowed, &maybe};' -nostdlib libb.so -Wl,-rpath,'$ORIGIN')");
  EXPECT_EQ(imports("liba.so"), "2 bound, 2 missing");
  EXPECT_EQ(imports("--allow-undefined allowed liba.so"), "2 bound, 1 missing, 1 accepted");
  EXPECT_EQ(imports("--ignore symbol-unresolved:gone ."), "2 bound, 2 unverified");
  EXPECT_EQ(imports("--ignore underlinked ."), "2 bound, 2 accepted");
  EXPECT_EQ(imports("liba.so ./liba.so ."), "2 bound, 2 missing") << "each import counts once";
  EXPECT_EQ(sh("linkproof check --verbose --ignore symbol-unresolved liba.so"),
            "imports: 2 bound, 0 missing, 2 accepted, 0 assumed, 0 unverified\n");
}

TEST_F(Fates, AnIgnoredLibraryLeavesImportsUnverifiedAndNamed) {
  buildWithoutLibrary("extern \"C\" int dropped(); int d() { return dropped(); }");
  EXPECT_EQ(verdict("m.so"), "error library-not-found");
  EXPECT_EQ(imports("m.so"), "2 missing");
  EXPECT_THAT(check(cat("--strict ", kIgnored)),
              Exits(1, "unverified[symbol-unresolved]", "dropped, opt", "libopt.so"));
  EXPECT_EQ(imports(kIgnored), "2 unverified");
  EXPECT_THAT(check(cat("--strict --allow-undefined opt ", kIgnored)),
              AllOf(Exits(1, "dropped"), Lacks("dropped, opt")));
  buildWithoutLibrary("");
  EXPECT_THAT(check(cat("--strict --allow-undefined opt ", kIgnored)), IsSilent());
  EXPECT_EQ(imports("--library-path far m.so"), "1 bound");
}

TEST_F(Fates, AnIgnoredLibraryDoesNotHideWhatNoLibraryCanCure) {
  buildWithoutLibrary("struct C { C(); virtual void f(); }; C::C() {}");
  EXPECT_EQ(verdict(kIgnored), "error symbol-unresolved key-function-missing; unverified symbol-unresolved");
  buildWithoutLibrary("struct C { C() {} virtual void f(); }; void make() { C c; }");
  EXPECT_EQ(verdict(kIgnored), "unverified symbol-unresolved")
      << "an inline constructor may be that of the library's class";
}

TEST_F(Fates, AnIgnoredLibraryDoesNotHideWhatTheLinkerSawItLack) {
  sh(R"(dylib far/libopt.dylib 'int opt;'; bundle m.so 'extern int opt, dropped; int* p[] = {&opt, &dropped};' far/libopt.dylib)");
  EXPECT_THAT(check(kIgnored),
              Exits(1, "error[symbol-unresolved]", "needs  dropped", "unverified[", "needs  opt"));
}

TEST_F(Fates, AHardLinkIsJudgedWhereItLies) {
  sh(R"(lib d/a/libb.so 'int b;' -nostdlib; lib d/a/p.so 'extern int b; int* p = &b;' -nostdlib d/a/libb.so -Wl,-rpath,'$ORIGIN'
        mkdir d/b; ln d/a/p.so d/b/p.so)");
  for (const std::string paths : {"d", "d/a/p.so d/b/p.so", "d/b/p.so d/a/p.so"})
    EXPECT_THAT(check(paths), AllOf(Exits(1, "library-not-found]: d/b/p.so"), Lacks("d/a/p.so ("))) << paths;
  EXPECT_THAT(run("tar cf d.tar d; linkproof check d.tar"), Exits(1, "d.tar!d/b/p.so"));
  sh("ln d/a/libb.so d/b");
  EXPECT_EQ(imports("--strict d"), "2 bound");
}

TEST_F(Fates, ANameAloneExcusesNothing) {
  sh("lib libplain.so 'double cbrt(double); double f(double x) { return cbrt(x); }'");
  for (const std::string name :
       {"libplain-linux-gnu.so", "libplain-darwin.so", "plain.abi3.so", "plain.node"})
    EXPECT_THAT(run("cp libplain.so " + name + "; linkproof check " + name), Exits(1, "needs  cbrt"));
}

TEST_F(Fates, TheOrderOfTheArgumentsChangesNothing) {
  sh(R"(mkdir -p env/conda-meta; dll env/Library/bin/b.dll 'int b;'; dll env/lib/a.dll 'extern int b; int a(void) { return b; }' env/Library/bin/b.dll
        mkdir out; cp env/lib/a.dll out; lib x/libu.so 'extern int gone; int* p = &gone;'; ln -s libu.so x/libu.so.1
        CC=aarch64-linux-gnu-gcc lib arm.so 'int puts(); void* p = puts;'; tar cf x.tar x)");
  Strings paths = {"arm.so", "env/lib/a.dll", "out/a.dll", "x.tar", "x/libu.so", "x/libu.so.1"};
  const Result first = check("--format json " + llvm::join(paths, " "));
  EXPECT_THAT(first, AllOf(Exits(1, "\"out/a.dll (x86_64) will not load"),
                           Lacks("\"env/lib/a.dll (x86_64) will not")));
  for (size_t turn = 0; turn < paths.size(); ++turn) {
    std::rotate(paths.begin(), paths.begin() + 1, paths.end());
    EXPECT_EQ(check("--format json " + llvm::join(llvm::reverse(paths), " ")).output, first.output);
  }
}

}  // namespace
}  // namespace linkproof
