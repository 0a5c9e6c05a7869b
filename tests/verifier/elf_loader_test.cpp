// Each rule of the glibc and musl loaders. The real loader is asked too, and must agree.
#include "support/sandbox.h"

namespace linkproof {
namespace {

struct Rule {
  const char* name;
  const char* script;  ///< builds bin/app
  const char* glibc;   ///< the verdict; empty if it loads
  const char* musl;
};

constexpr const char* kNotFound = "error library-not-found";
constexpr const char* kUnresolved = "error symbol-unresolved";

constexpr const char* kPrelude = R"(
  app() { exe bin/app "${MAIN:-int a(void); int main(void) { return a(); \}}" "$@"; }
  grandchild() { lib lib/libb.so 'int b(void) { return 0; }'; lib lib/liba.so 'int b(void); int a(void) { return b(); }' lib/libb.so "$@"; }
  versioned() { echo "$1" >v.map; lib lib/liba.so "${2:-int a(void) { return 0; \}}" -Wl,--version-script=v.map "${@:3}"; }
  RUNPATH=-Wl,--enable-new-dtags,-rpath,'$ORIGIN/../lib' RPATH=-Wl,--disable-new-dtags,-rpath,'$ORIGIN/../lib'
)";

constexpr Rule kRules[] = {
    {"RunpathIsNotInheritedByGrandchildren", "grandchild; app lib/liba.so $RUNPATH", kNotFound, ""},
    {"RpathIsInherited", "grandchild; app lib/liba.so $RPATH", "", ""},
    {"AChildsRunpathTurnsOffInheritedRpaths",
     "grandchild -Wl,--enable-new-dtags,-rpath,/none; app lib/liba.so $RPATH", kNotFound, ""},
    {"ALoadedLibraryNeedsNoSearch", "grandchild; app lib/liba.so lib/libb.so $RUNPATH", "", ""},
    {"OriginOfALibraryIsItsLinksDirectory",
     "grandchild -Wl,-rpath,'$ORIGIN'; app lib/liba.so $RUNPATH; mkdir real; mv lib/liba.so real; ln -s "
     "../real/liba.so lib/",
     "", ""},
    {"OriginOfALibraryIsNotItsRealDirectory",
     "grandchild -Wl,-rpath,'$ORIGIN'; app lib/liba.so $RUNPATH; mv lib real; mkdir lib; ln -s "
     "../real/liba.so lib/",
     kNotFound, kNotFound},
    {"OriginOfAnExecutableIsItsRealDirectory",
     "grandchild; app lib/liba.so $RPATH; mkdir real; mv bin lib real; mkdir bin; ln -s ../real/bin/app bin/",
     "", ""},
    {"OriginOneLevelOff", "grandchild; app lib/liba.so -Wl,-rpath,'$ORIGIN/lib'", kNotFound, kNotFound},
    {"AnotherCpuComesFirst",
     "bare aarch64-linux-gnu first/liba.so 'int a(void) { return 0; } void* p = a;'; lib lib/liba.so 'int "
     "a(void) { return 0; }';"
     "app lib/liba.so -Wl,-rpath,'$ORIGIN/../first' $RUNPATH",
     "", "error arch-mismatch"},
    {"ATextFileComesFirst",
     "mkdir first; seq 200 >first/liba.so; lib lib/liba.so 'int a(void) { return 0; }'; app lib/liba.so "
     "-Wl,-rpath,'$ORIGIN/../first' $RUNPATH",
     kNotFound, kNotFound},
    {"AVersionIsMissing", "versioned 'V2 { a; };'; app lib/liba.so $RUNPATH; versioned 'V1 { a; };'",
     "error version-unresolved", ""},
    {"TheLibraryHasNoVersions",
     "versioned 'V2 { a; };'; app lib/liba.so $RUNPATH; lib lib/liba.so 'int getpid(void); int a(void) { "
     "return !getpid(); }'",
     "", ""},
    {"AVersionedSymbolMovedToAnotherLibrary",
     "versioned 'V1 { a; };'; app lib/liba.so $RPATH; lib lib/libb.so 'int a(void) { return 0; }' "
     "-Wl,--version-script=v.map;"
     "versioned 'V1 { c; };' 'int c;' lib/libb.so",
     "", ""},
    {"AnUnversionedImportTakesTheFirstVersion",
     R"(lib lib/liba.so 'int a;'; MAIN='int a(void); void* p = a; int main(void) {}' app lib/liba.so $RUNPATH
        versioned 'V1 {}; V2 {};' 'int old(void) { return 0; } __asm__(".symver old, a@V1");')",
     "", kUnresolved},
    {"AnUnversionedImportTakesNoLaterHiddenVersion",
     R"(lib lib/liba.so 'int a(void) { return 0; }'; app lib/liba.so $RUNPATH
        versioned 'V1 {}; V2 {};' 'int old(void) { return 0; } __asm__(".symver old, a@V2");')",
     kUnresolved, kUnresolved},
    {"AnUndefinedSymbolThatNoRelocationUses",
     "lib lib/liba.so 'int a(void) { return 0; }' -Wl,-u,ghost; app lib/liba.so $RUNPATH", "", ""},
    {"ACopyRelocatedGlobalIsAnImport",
     "lib lib/liba.so 'int flag;'; MAIN='extern int flag; int main(void) { return flag; }' app lib/liba.so "
     "$RUNPATH; lib lib/liba.so 'int other;'",
     kUnresolved, kUnresolved},
    {"ACopyRelocatedGlobalIsNoDuplicate",
     "lib lib/liba.so 'int flag;'; MAIN='extern int flag; int main(void) { return flag; }' app lib/liba.so "
     "$RUNPATH",
     "", ""},
    {"AFunctionThatIsNeverCalled",
     "lib lib/liba.so 'int gone(void); int b(void) { return gone(); } int a(void) { return 0; }'; app "
     "lib/liba.so $RUNPATH",
     kUnresolved, kUnresolved},
    {"AWeakImportMayStayUnbound",
     "lib lib/liba.so '__attribute__((weak)) int gone(void); int a(void) { return gone ? gone() : 0; }'; app "
     "lib/liba.so $RUNPATH",
     "", ""},
    {"AnOlderLibraryComesFirst",
     "lib old/liba.so 'int other;'; lib lib/liba.so 'int a(void) { return 0; }'; app lib/liba.so "
     "-Wl,-rpath,'$ORIGIN/../old' $RUNPATH",
     "error symbol-unresolved shadowed-library", "error symbol-unresolved shadowed-library"},
    {"ACycleEnds",
     "grandchild; lib lib/libb.so 'int b(void) { return 0; }' lib/liba.so; app lib/liba.so $RPATH", "", ""},
    {"OnlyTheOldHashTable", "grandchild -Wl,--hash-style=sysv; app lib/liba.so $RPATH", "", ""},
    {"NoSectionHeaders",
     "grandchild; app lib/liba.so $RPATH; llvm-objcopy-19 --strip-sections lib/liba.so; llvm-objcopy-19 "
     "--strip-sections bin/app",
     "", ""},
    {"AStaticExecutable", "MAIN='int main(void) {}' app -static", "", ""},
    {"ANameWithASlashIsAPath",
     "elf lib/liba.so 'int a(void) { return 0; }' -shared -fPIC; app \"$PWD/lib/liba.so\"", "", ""},
    {"ATruncatedLibrary", "grandchild; app lib/liba.so $RPATH; truncate -s 300 lib/libb.so",
     "error file-unreadable", "error file-unreadable"},
};

class ElfLoaders : public Sandbox, public testing::WithParamInterface<Rule> {
 protected:
  void expectVerdict(const std::string& compiler, const std::string& expected) const {
    sh("CC=" + compiler + kPrelude + GetParam().script);
    EXPECT_EQ(verdict("bin/app"), expected);
    if (expected.empty()) {
      EXPECT_THAT(imports("bin/app"), testing::MatchesRegex("([0-9]+ bound)?")) << "nothing passes unchecked";
    }
    const Result real = run("LD_BIND_NOW=1 bin/app");
    EXPECT_EQ(real.status == 0, expected.empty()) << real;
  }
};

TEST_P(ElfLoaders, Glibc) {
  expectVerdict("gcc", GetParam().glibc);
}

TEST_P(ElfLoaders, Musl) {
  expectVerdict("musl-gcc", GetParam().musl);
}

std::ostream& operator<<(std::ostream& out, const Rule& rule) {
  return out << rule.name;
}

INSTANTIATE_TEST_SUITE_P(Rule, ElfLoaders, testing::ValuesIn(kRules), testing::PrintToStringParamName());

}  // namespace
}  // namespace linkproof
