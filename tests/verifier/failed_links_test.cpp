// `linkproof link` without CMake. Each cause is met with every linker that fails on it, its fix is applied,
// and the program must then print 42. Each is followed by a near miss.
#include "cmake/applying_fixes.h"

namespace linkproof {
namespace {

constexpr const char* kAllLinkers = "bfd gold lld mold";

struct BrokenLink {
  const char* name;
  const char* cause;  ///< empty if none must be given
  const char* files;  ///< every source is compiled, with the flags in `flags`, and then `prepare` is run
  const char* arguments;
  const char* linkers = "bfd";
  const char* edit =
      "";  ///< for a fix that is no code: what it says, as a shell command. `-` for a near miss
};

// Unless a case has its own, main.c prints answer(), and answer.c returns 42.
constexpr BrokenLink kBrokenLinks[] = {
    {"FunctionInACHeader", "defined-in-header", R"(--- half.h
        #ifndef HALF_H
        #define HALF_H
        int half(void) { return 21; }
        #endif
        --- a.c
        #include "half.h"
        int other(void) { return half(); }
        --- b.c
        #include "half.h"
        int other(void); int answer(void) { return half() + other(); })",
     "main.o a.o b.o", "bfd gold lld mold gcc-lto clang-lto"},
    {"ImplementationMacroTwice", "defined-in-header", R"(--- lib.h
        int half(void);
        #ifdef LIB_IMPLEMENTATION
        int half(void) { return 21; }
        #endif
        --- a.c
        #define LIB_IMPLEMENTATION
        #include "lib.h"
        --- b.c
        #define LIB_IMPLEMENTATION
        #include "lib.h"
        int answer(void) { return 2 * half(); })",
     "main.o a.o b.o"},
    {"IncludedSource", "defined-in-header", R"(--- b.c
        #include "answer.c")",
     "main.o answer.o b.o", "bfd", "echo 'int answer(void);' >answer.h; sed -i s/answer.c/answer.h/ b.c"},
    {"AHeaderThatOnlyDeclares", "defined-in-two-sources", R"(--- x.h
        extern int value;
        struct S { int value; };
        --- a.c
        #include "x.h"
        int value;
        --- b.c
        #include "x.h"
        int value = 42; int answer(void) { return value; })",
     "main.o a.o b.o", kAllLinkers, "sed -i '2s/^/extern /' a.c"},
    {"WeakCommonAndInlineAreNoDuplicates", "", R"(--- flags
        -fcommon
        --- a.c
        int common; __attribute__((weak)) int weak(void) { return 0; }
        --- b.c
        int common; int weak(void) { return 0; }
        --- x.cpp
        inline int shared() { static int count; return count; } int x() { return shared(); }
        --- y.cpp
        inline int shared() { static int count; return count; } int y() { return shared(); }
        --- prepare
        rm answer.c)",
     "main.o a.o b.o x.o y.o", "bfd gcc-lto clang-lto", "-"},
    {"OneObjectTwice", "source-compiled-twice", "", "main.o answer.o answer.o", "bfd lld",
     "sed -i 's/answer.o//' line"},
    {"TwoMains", "two-mains", "--- demo.c\nint main(void) { return 1; }", "demo.o main.o answer.o",
     kAllLinkers},
    {"AMainInAMemberThatIsNotTaken", "",
     "--- demo.c\nint main(void) { return 1; }\n--- prepare\nar rc libdemo.a demo.o; rm answer.c",
     "main.o libdemo.a", "bfd lld", "-"},
    {"TwoLibrariesThatBothHaveMore", "defined-in-two-libraries", R"(--- a.c
        int same(void) { return 20; } int a(void) { return same(); }
        --- b.c
        int same(void) { return 20; } int b(void) { return same() + 2; }
        --- answer.c
        int a(void), b(void); int answer(void) { return a() + b(); }
        --- prepare
        ar rc liba.a a.o; ar rc libb.a b.o)",
     "main.o answer.o -L. -la -lb", kAllLinkers, "sed -i 's/^/static /' b.c"},
    {"FixedCodeInAPie", "not-position-independent", R"(--- flags
        -fno-pic)",
     "-pie main.o answer.o", kAllLinkers, "echo -n ' -no-pie' >>line"},
    {"PieCodeInASharedLibrary", "not-position-independent", R"(--- answer.c
        int value = 42; int answer(void) { return value; })",
     "-shared answer.o", kAllLinkers,
     "echo -fPIC >flags; echo -n ' -o libanswer.so && gcc main.o ./libanswer.so' >>line"},
    {"HiddenDataNeedsNoPic", "", R"(--- a.c
        __attribute__((visibility("hidden"))) int value; int gone(void); int f(void) { return value + gone(); })",
     "-shared -Wl,--no-undefined a.o", "bfd", "-"},
    {"LibPrefixGivenTwice", "library-name-wrong", "--- prepare\nar rc libsdk.a answer.o",
     "main.o -L. -llibsdk", kAllLinkers},
    {"VersionInTheName", "library-name-wrong", "--- prepare\nar rc libsdk5.4.a answer.o", "main.o -L. -lsdk"},
    {"ASimilarNameWithOtherSymbols", "library-not-installed",
     "--- a.c\nint other;\n--- prepare\nar rc libsdl.a a.o", "main.o -L. -lsdk", kAllLinkers,
     "ar rc libsdk.a answer.o"},
    {"LibraryBelow", "directory-not-searched", "--- prepare\nlib 'v d/libsdk.so' '' answer.o", "main.o -lsdk",
     kAllLinkers},
    {"LibraryBelowForAnotherCpu", "library-not-installed",
     "--- prepare\nbare aarch64-linux-gnu v/libsdk.so 'int answer;'", "main.o -lsdk", "bfd", "-"},
    {"OnlyTheVersionedFile", "development-files-missing", "--- prepare\nlib l/libsdk.so.1 '' answer.o",
     "main.o -Ll -lsdk -Wl,-rpath,l", "bfd lld"},
    {"ALibraryThatNothingUses", "library-not-needed", "", "main.o answer.o -lnosuch", "bfd mold"},
    {"OnlyShared", "only-shared-library", "--- prepare\nlib l/libsdk.so '' answer.o",
     "-static main.o -Ll -lsdk -Wl,-rpath,l", "bfd lld"},
    {"StaticAndNoSharedEither", "library-not-installed", "", "-static main.o -lsdk", "bfd", "-"},
    {"SharedByItsPath", "shared-library-in-static-link", "--- prepare\nlib libsdk.so '' answer.o",
     "-static main.o ./libsdk.so -Wl,-rpath,.", "bfd lld"},
    {"SharedAfterBdynamic", "", "--- prepare\nlib libsdk.so 'int other;'; rm answer.c",
     "main.o -Wl,-Bstatic -Wl,-Bdynamic ./libsdk.so", "bfd", "-"},
    {"LfsPointer", "not-a-library", "--- libsdk.a\nversion https://git-lfs.example/spec/v1",
     "main.o -L. -lsdk", kAllLinkers, "rm libsdk.a; ar rc libsdk.a answer.o"},
    {"AScriptIsALibrary", "", "--- libsdk.a\nINPUT(-lm)\n--- prepare\nrm answer.c", "main.o -L. -lsdk", "bfd",
     "-"},
    {"ImportOfALibrary", "library-not-linked", R"(--- prepare
        lib l/libbase.so 'int base(void) { return 42; }'; lib l/libsdk.so 'int base(void); int answer(void) { return base(); }' -nostdlib)",
     "main.o -Ll -lsdk -Wl,-rpath,l", "bfd gold lld"},
    {"DependencyNotFound", "dependency-not-found", R"(--- prepare
        lib d/libbase.so 'int base(void) { return 42; }'; lib libsdk.so 'int base(void); int answer(void) { return base(); }' d/libbase.so)",
     "main.o ./libsdk.so -Ld -Wl,-rpath,."},
    {"ALostDependencyThatGivesNothing", "",
     "--- prepare\nlib d/libbase.so ''; lib libsdk.so 'int other;' d/libbase.so; rm answer.c",
     "main.o -Wl,--no-as-needed ./libsdk.so", "bfd", "-"},
    {"DsoMissingFromCommandLine", "library-not-linked", R"(--- prepare
        lib d/libbase.so '' answer.o; lib libsdk.so '' d/libbase.so -Wl,-rpath,d)",
     "main.o -Wl,--no-as-needed ./libsdk.so -Wl,-rpath,.:d", kAllLinkers},
    {"LibraryBeforeTheObject", "dropped-as-not-needed", "--- prepare\nlib libsdk.so '' answer.o",
     "-Wl,--as-needed,-rpath,. -L. -lsdk main.o"},
    {"NamedAgainAfterTheObject", "",
     "--- a.c\ndouble cos(double), x; int gone(void); int answer(void) { return cos(x) + gone(); }",
     "-Wl,--as-needed -lm main.o a.o -lm", "bfd", "-"},
    {"LibmUnderLto", "library-not-linked",
     "--- answer.c\ndouble cos(double); volatile double zero; int answer(void) { return 42 * cos(zero); }",
     "main.o answer.o", "bfd gcc-lto clang-lto"},
    {"ArchiveOrderUnderLto", "archive-order", "--- prepare\ngcc-ar rc libsdk.a answer.o", "-L. -lsdk main.o",
     "gcc-lto"},
    {"ClangsLtoGivenToGcc", "lto-mismatch", "--- prepare\n[[ -e plain ]] || clang-19 -flto -c answer.c",
     "main.o answer.o", "bfd gold", "touch plain"},
    {"GccsLtoGivenToLld", "lto-mismatch", "--- flags\n-flto", "main.o answer.o", "lld", ": >flags"},
    {"AFatObjectServesAnyLinker", "", "--- flags\n-flto -ffat-lto-objects\n--- prepare\nrm answer.c",
     "main.o", "lld", "-"},
    {"ArchiveWithNoIndex", "archive-not-indexed",
     "--- prepare\n[[ -e libsdk.a ]] || ar rcS libsdk.a answer.o", "main.o libsdk.a", "bfd gold",
     "ranlib libsdk.a"},
    {"LldNeedsNoIndex", "",
     "--- a.c\nint gone(void); int answer(void) { return gone(); }\n--- prepare\nar rcS libsdk.a a.o",
     "main.o libsdk.a", "lld", "-"},
    {"Coverage", "runtime-flag-missing", "--- flags\n--coverage", "main.o answer.o", "bfd mold"},
    {"ANameThatOnlyLooksLikeARuntimes", "",
     "--- a.c\nint asan_report(void); int answer(void) { return asan_report(); }", "main.o a.o", "bfd", "-"},
    {"MainInANamespace", "main-missing", R"(--- a.cpp
        extern "C" int puts(const char*);
        namespace app { int main() { return puts("42") < 0; } })",
     "a.o", "bfd gold lld mold gcc-lto", "sed -i '2s/namespace app {\\(.*\\)}/\\1/' a.cpp"},
    {"MainOfGoogleTest", "main-missing", R"(--- a.cpp
        extern "C" int puts(const char*), fflush(void*), close(int);
        int done = puts("42") + fflush(0) + close(1);)",
     "a.o -lgtest -lstdc++ -lm", "lld"},
    {"AMainForAnotherCpu", "wrong-architecture",
     "--- prepare\nCC=aarch64-linux-gnu-gcc obj arm.o 'int main;'; ar rc libmain.a arm.o",
     "answer.o -L. -lmain", "bfd", "-"},
    {"StaticFunction", "defined-static", "--- answer.c\nstatic int answer(void) { return 42; }",
     "main.o answer.o", "bfd lld gcc-lto clang-lto"},
    {"StaticFunctionInCxx", "defined-static", R"(--- a.cpp
        static int forty() { return 40; } int two() { return forty() / 20; }
        --- b.cpp
        int forty(), two(); extern "C" int answer() { return forty() + two(); })",
     "main.o a.o b.o"},
    {"AStaticNamesakeOfALibrarysFunction", "library-not-linked", R"(--- a.c
        static int adler32(void) { return 0; } int a(void) { return adler32(); }
        --- answer.c
        long adler32(long, void*, int); int answer(void) { return 41 + adler32(0, 0, 0); })",
     "main.o a.o answer.o"},
    {"InlineInACHeader", "defined-inline", R"(--- half.h
        inline int half(void) { return 21; }
        --- answer.c
        #include "half.h"
        int answer(void) { return 2 * half(); })",
     "main.o answer.o"},
    {"InlineInASource", "defined-inline", R"(--- a.cpp
        inline int value() { return 42; }
        --- b.cpp
        int value(); extern "C" int answer() { return value(); })",
     "main.o a.o b.o"},
    {"AnInlineMethodOfThatName", "", R"(--- a.cpp
        struct Other { inline int value() { return 42; } };
        --- b.cpp
        int value(); extern "C" int answer() { return value(); })",
     "main.o a.o b.o", "bfd", "-"},
    {"MethodWithoutItsClass", "qualifier-missing", R"(--- box.h
        struct Box { int get(int); };
        --- a.cpp
        #include "box.h"
        int get(int x) { return 2 * x; }
        --- b.cpp
        #include "box.h"
        extern "C" int answer() { return Box().get(21); })",
     "main.o a.o b.o", "bfd gcc-lto clang-lto"},
    {"AFreeFunctionWithOtherParameters", "", R"(--- a.cpp
        int get(long x) { return x; }
        --- b.cpp
        struct Box { int get(int); }; extern "C" int answer() { return Box().get(21); })",
     "main.o a.o b.o", "bfd", "-"},
    {"FortransUnderscore", "fortran-name", "--- answer.c\nint answer_(void) { return 42; }",
     "main.o answer.o", "bfd lld", "sed -i s/answer/answer_/g main.c"},
    {"AnotherSuffix", "", "--- answer.c\nint answer_x(void) { return 42; }", "main.o answer.o", "bfd", "-"},
    {"ForAnotherPlatform", "excluded-by-condition",
     "--- answer.c\n#ifdef _WIN32\nint answer(void) { return 42; }\n#endif", "main.o answer.o", "bfd",
     "sed -i '2a #else\\nint answer(void) { return 42; }' answer.c"},
    {"OnlyACallIsUnderTheCondition", "",
     "--- answer.c\nint answer(void);\nint f(void) {\n#ifdef _WIN32\nanswer();\n#endif\n}", "main.o answer.o",
     "bfd", "-"},
    {"ObjectLeftOut", "source-not-compiled", "", "main.o", "bfd", "echo -n ' answer.o' >>line"},
    {"NewerCopyLaterOnThePath", "other-copy-linked",
     "--- prepare\nlib old/libsdk.so 'int other;'; lib new/libsdk.so '' answer.o",
     "main.o -Lold -Lnew -lsdk -Wl,-rpath,new", "bfd lld", "sed -i 's|-lsdk|new/libsdk.so|' line"},
    {"BothCopiesLackIt", "",
     "--- prepare\nlib old/libsdk.so 'int other;'; lib new/libsdk.so 'int more;'; rm answer.c",
     "main.o -Lold -Lnew -lsdk", "bfd", "-"},
    {"MethodNeverWritten", "declared-not-defined", R"(--- box.h
        struct Box { int get(); int put(); };
        --- box.cpp
        #include "box.h"
        int Box::put() { return 0; }
        --- b.cpp
        #include "box.h"
        extern "C" int answer() { return Box().get(); })",
     "main.o box.o b.o", "bfd", "echo 'int Box::get() { return 42; }' >>box.cpp"},
    {"LibraryOlderThanItsHeader", "declared-not-defined", R"(--- api.h
        int sdk_open(void), sdk_read(void);
        --- answer.c
        #include "api.h"
        int answer(void) { return sdk_open() + sdk_read(); }
        --- prepare
        lib libsdk.so "int sdk_open(void) { return 40; } $(cat newer 2>/dev/null || true) ")",
     "main.o answer.o ./libsdk.so -Wl,-rpath,.", "bfd", "echo 'int sdk_read(void) { return 2; }' >newer"},
    {"AHeaderWithNothingBehindIt", "",
     "--- api.h\nint sdk_read(void);\n--- answer.c\n#include \"api.h\"\nint answer(void) { return "
     "sdk_read(); }",
     "main.o answer.o", "bfd", "-"},
    {"ArchiveForAnOlderGlibc", "built-for-other-runtime", R"(--- a.c
        double __exp_finite(double); volatile double zero; int answer(void) { return 42 * __exp_finite(zero); }
        --- prepare
        ar rc libsdk.a a.o)",
     "main.o libsdk.a -lm", "bfd lld", "sed -i s/__exp_finite/exp/g a.c"},
    {"TheProgramsOwnCallOfAHelper", "",
     "--- a.c\nint __isoc23_none(void); int answer(void) { return __isoc23_none(); }", "main.o a.o", "bfd",
     "-"},
    {"OlderDependency", "needs-newer-library", R"(--- prepare
        for v in 1 2; do echo "V$v { *; };" >map; lib v$v/libbase.so.1 'int base(void) { return 42; }' -Wl,--version-script=map; done
        lib libsdk.so 'int base(void); int answer(void) { return base(); }' v2/libbase.so.1)",
     "main.o ./libsdk.so -Wl,-rpath,.,-rpath-link,v1"},
    {"AVersionThatIsThere", "", R"(--- prepare
        echo "V1 { *; };" >map; lib v1/libbase.so.1 'int base;' -Wl,--version-script=map; lib libsdk.so 'extern int base; int* p = &base;' v1/libbase.so.1; rm answer.c)",
     "main.o -Wl,--no-as-needed ./libsdk.so -Wl,-rpath-link,v1", "bfd", "-"},
    {"ApplesOption", "option-of-other-linker", "", "main.o answer.o -Wl,-dead_strip", "bfd lld mold"},
    {"ScriptNamesAMissingSymbol", "version-script-symbol-missing",
     "--- map\nV1 { global: main;\ngone; local: *; };", "main.o answer.o -Wl,--version-script=map", "lld",
     "sed -i 's/gone;//' map"},
    {"AScriptWithOnlyPatterns", "", "--- map\nV1 { global: gone*; };\n--- prepare\nrm answer.c",
     "main.o -Wl,--version-script=map", "lld", "-"},
    {"InlineAssembler", "not-position-independent", R"x(--- flags
        -fPIC
        --- answer.c
        int value = 42;
        int answer(void) { int got; __asm__("mov value(%%rip), %0" : "=r"(got)); return got; })x",
     "-shared answer.o", "bfd",
     R"(sed -i '1s/^/__attribute__((visibility("hidden"))) /' answer.c; echo -n ' -o libanswer.so && gcc main.o ./libanswer.so' >>line)"},
    {"LibraryDeepInTheProject", "library-not-linked",
     "--- prepare\nmkdir -p a/b; ar rc a/b/libsdk.a answer.o; rm -f answer.c", "main.o"},
    {"OlderCopyOfADependency", "other-copy-linked", R"(--- prepare
        lib old/libbase.so.1 'int other;'; lib new/libbase.so.1 'int base(void) { return 42; }'
        lib libsdk.so 'int base(void); int answer(void) { return base(); }' new/libbase.so.1)",
     "main.o ./libsdk.so -Wl,-rpath-link,old,-rpath,.:new"},
    {"ATextFileOnTheCommand", "not-a-library", "--- NOTES\nsome words", "main.o answer.o NOTES", "bfd",
     "sed -i s/NOTES// line"},
    {"StaticOnASharedLink", "not-position-independent", "--- flags\n-fPIC", "-static -shared answer.o", "bfd",
     "echo -n '-shared answer.o -o libanswer.so && gcc main.o ./libanswer.so' >line"},
    {"SourcesOnTheCommand", "library-not-linked",
     "--- answer.c\ndouble cos(double); volatile double zero; int answer(void) { return 42 * cos(zero); }",
     "main.c answer.c", "bfd clang-lto"},
    {"AnotherClassHasQObject", "key-function-missing", R"(--- a.h
        #define Q_OBJECT
        struct Other { Q_OBJECT };
        struct Plain { virtual void key(); };
        --- a.cpp
        #include "a.h"
        extern "C" int answer() { Plain plain; return 42; })",
     "main.o a.o -lstdc++", "bfd", "echo 'void Plain::key() {}' >>a.cpp"},
};

class FailedLinks : public ApplyingFixes<> {
 protected:
  void writeCase(StringRef files) const {
    sh("rm -rf ./*");
    write("main.c",
          "int answer(void), printf(const char*, ...);\nint main(void) { printf(\"%d\\n\", answer()); }\n");
    write("answer.c", "int answer(void) { return 42; }\n");
    writeFiles("", files);
  }
};

class FailedLink : public FailedLinks, public testing::WithParamInterface<BrokenLink> {
 protected:
  void expectFixed(StringRef linker) const {
    const BrokenLink& broken = GetParam();
    const std::string compiler = linker == "clang-lto" ? "clang-19 -flto"
                                 : linker == "gcc-lto" ? "gcc -flto"
                                                       : "gcc";
    const StringRef used = linker == "clang-lto" ? "lld" : linker == "gcc-lto" ? "bfd" : linker;
    writeCase(broken.files);
    write("line", broken.arguments);
    const std::string link =
        cat("touch flags prepare; shopt -s nullglob; ", compiler, " -w -c $(<flags) *.c *.cpp; . ./prepare\n",
            "eval \"linkproof link ", *broken.cause != '\0' ? "--verbose" : "", " -- ", compiler,
            " -B/usr/lib/llvm-19/bin -fuse-ld=", used, " $(<line) -o app\"");
    const Result failed = run(link);
    if (*broken.cause == '\0') {
      EXPECT_THAT(failed, AllOf(Fails("the cause was not found"), Lacks("  cause  "), Lacks("  fix  "),
                                Lacks("more symbol")));
    } else {
      ASSERT_THAT(failed, Fails(cat("[", broken.cause, "]")));
    }
    if (broken.edit == StringRef("-")) return;
    if (*broken.edit != '\0') {
      sh(broken.edit);
    } else if (!applyToFiles(failed)) {
      std::string line = read("line");
      applyToLine(detailOf(failed, "fix"), line);
      write("line", line);
    }
    ASSERT_THAT(run(link), IsSilent()) << failed;
    EXPECT_EQ(run("./app").output, "42\n") << failed;
  }
};

TEST_P(FailedLink, GetsItsCause) {
  for (const StringRef linker : piecesOf(GetParam().linkers, ' ')) {
    SCOPED_TRACE(linker.str());
    expectFixed(linker);
  }
}

INSTANTIATE_TEST_SUITE_P(, FailedLink, testing::ValuesIn(kBrokenLinks),
                         [](const auto& row) { return row.param.name; });

// The kinds that every format has. Those that are not run here are run, for Windows, by
// cmake/failed_links_test.cpp.
TEST_F(FailedLinks, OfOtherFormatsGetTheSameCauses) {
  const std::string mac = R"(clang-19 --target=arm64-apple-macos11 -isysroot "$SDK")";
  const std::string macLinker =
      R"sh( $([[ -n ${EXAMPLE_LD64:-} ]] && echo "--ld-path=$EXAMPLE_LD64 -mlinker-version=956" || echo -fuse-ld=lld))sh";
  const std::string microsoft = "clang-19 --target=x86_64-pc-windows-msvc";
  const std::string lldLink = "lld-link-19 /entry:main /subsystem:console /out:app";
  const std::string minGw = "x86_64-w64-mingw32-gcc-posix";
  const std::pair<std::string, std::string> toolchains[] = {{mac, mac + macLinker + " -o app"},
                                                            {mac + " -flto", mac + " -fuse-ld=lld -o app"},
                                                            {microsoft + " -ffunction-sections", lldLink},
                                                            {microsoft + " -flto", lldLink},
                                                            {minGw + " -Wa,-mbig-obj", minGw + " -o app"},
                                                            {minGw + " -flto", minGw + " -o app"}};
  for (const auto& [compiler, linker] : toolchains) {
    SCOPED_TRACE(compiler);
    writeCase(R"(--- half.h
        int half() { return 21; }
        inline int merged() { static int count; return count; }
        --- main.cpp
        #include "half.h"
        int other(); int main() { return half() + other() + merged(); }
        --- a.cpp
        #include "half.h"
        struct Box { int get(); }; int other() { return half() + merged() + Box().get(); }
        --- box.cpp
        struct Box { int get(); };
        int get() { return 0; })");
    const std::string compile = "rm -f *.c; " + compiler + " -c -fno-exceptions *.cpp; ";
    const std::string link = "linkproof link -- " + linker + " a.o box.o ";
    const std::string missing = linker == lldLink ? "nosuch.lib" : "-lnosuch";
    EXPECT_THAT(run(compile + link), Fails("[main-missing]"));
    EXPECT_THAT(run(link + "main.o " + missing), Fails("error[library-not-found]", missing));
    const Result twice = run(link + "main.o");
    ASSERT_THAT(twice, AllOf(Fails("[defined-in-header]", "half.h:1"), Lacks("more symbol")));
    ASSERT_TRUE(applyToFiles(twice));
    const Result unqualified = run(compile + link + "main.o");
    ASSERT_THAT(unqualified, Fails("[qualifier-missing]"));
    ASSERT_TRUE(applyToFiles(unqualified));
    EXPECT_THAT(run(compile + link + "main.o; linkproof check app*"), AllOf(Exits(0), Lacks("error[")));
  }
}

TEST_F(FailedLinks, OnWindowsACauseNeedsItsEvidence) {
  const std::string link = "linkproof link -- lld-link-19 /entry:main /subsystem:console main.obj ";
  const std::string setting = "'#pragma detect_mismatch(\"_ITERATOR_DEBUG_LEVEL\", \"'$1'\")\n'";
  sh("msvc d.dll '__declspec(dllexport) int value = 1;'; winobj main.obj 'extern int value; int main(void) { "
     "return value; }'");
  EXPECT_THAT(run(link + "d.lib"), Fails("[dllimport-mismatch]", "declare it __declspec(dllimport)"));
  EXPECT_THAT(run(link + "d.dll"), Fails("[not-a-library]", "link d.lib in its place"));
  sh("winobj main.obj '__declspec(dllimport) extern int value; int main(void) { return value; }'");
  EXPECT_THAT(run(link + "d.lib"), IsSilent());
  EXPECT_THAT(run(link), AllOf(Fails("[library-not-linked]"), Lacks("dllimport-mismatch")));
  EXPECT_THAT(run("mv d.lib kept; " + link + "d.lib"),
              AllOf(Fails("error[library-not-found]"), Lacks("import-library-missing")));
  EXPECT_THAT(run(link), AllOf(Fails("needs  value"), Lacks("add d.dll")));
  sh(R"(echo 'int crt(void) { return 0; }' >crt.c; clang-cl-19 /c /Zl crt.c; for name in libcmt msvcrt oldnames; do llvm-lib-19 crt.obj /out:$name.lib; done
        printf '#ifdef _DLL\n__declspec(dllimport)\n#endif\nint crt(void); int f(void) { return crt(); }' >f.c; echo 'int f(void); int main(void) { return f(); }' >m.c)");
  const std::string mixed =
      "clang-cl-19 /c /MT m.c; linkproof link -- lld-link-19 /entry:main /subsystem:console m.obj f.obj";
  EXPECT_THAT(run("clang-cl-19 /c /MD f.c; " + mixed),
              Fails("[msvc-runtime-mismatch]", "compile f.obj with /MT"));
  EXPECT_THAT(run("clang-cl-19 /c /MT f.c; " + mixed), IsSilent());
  sh("mv kept d.lib; with() { winobj $2 " + setting +
     "; }; with 2 debug.obj; with 0 release.obj; with 0 same.obj");
  EXPECT_THAT(run(link + "d.lib release.obj debug.obj"),
              Fails("[msvc-runtime-mismatch]", "compile debug.obj with /D_ITERATOR_DEBUG_LEVEL=0"));
  EXPECT_THAT(run(link + "release.obj same.obj"),
              AllOf(Fails("needs  value"), Lacks("msvc-runtime-mismatch")));
}

TEST_F(FailedLinks, OfCodeForAnotherCxxRuntime) {
  sh(R"(export X=c++; obj m.o '#include <iostream>
int main() { std::cout << 42; }'
        msvc sdk.dll '__declspec(dllexport) int detect(int) { return 42; } __declspec(dllexport) int detect_more(int) { return 0; }'
        winexe w.o 'int detect(int); int main() { return detect(0); }' -c; winexe x.o 'int detected(int); int main() { return detected(0); }' -c)");
  EXPECT_THAT(run("linkproof link -- clang++-19 -stdlib=libc++ m.o"),
              Fails("[stdlib-mismatch]", "remove -stdlib=libc++"));
  EXPECT_EQ(sh("linkproof link -- clang++-19 m.o; ./a.out"), "42");
  const std::string link = "linkproof link -- x86_64-w64-mingw32-g++-posix ";
  EXPECT_THAT(run(link + "w.o sdk.lib"), Fails("[mangling-mismatch]", "use a build of sdk.lib for MinGW"));
  EXPECT_THAT(run(link + "x.o sdk.lib"), AllOf(Fails("needs  detected"), Lacks("  cause  ")));
  EXPECT_THAT(run("X=c++ dll sdk.dll 'int detect(int) { return 42; }'; " + link + "w.o sdk.dll"), IsSilent());
}

TEST_F(FailedLinks, OfAnIncompleteToolchain) {
  writeCase("");
  const std::string link = "gcc -c *.c; linkproof link -- clang-19 main.o answer.o -o app ";
  EXPECT_THAT(run(link + "-fuse-ld=none"), Fails("[linker-not-installed]", "remove -fuse-ld=none"));
  EXPECT_THAT(run(link + "-fuse-ld=lld -Wl,--no-such-option"),
              AllOf(Fails("was not found"), Lacks("error[")));
  EXPECT_EQ(sh(link + "; ./app"), "42\n");
  write("trace.c", "int backtrace(void**, int); int answer(void) { return 42 + backtrace(0, 0); }");
  const std::string musl = "musl-gcc -c main.c trace.c; linkproof link -- musl-gcc main.o trace.o -o app";
  EXPECT_THAT(run(musl), Fails("[not-in-this-c-library]", "only for systems that have it"));
  write("trace.c", "int no_function_of_glibc(void); int answer(void) { return no_function_of_glibc(); }");
  EXPECT_THAT(run(musl), AllOf(Fails("the cause was not found"), Lacks("  cause  ")));
  write("trace.c", "int answer(void) { return 42; }");
  EXPECT_EQ(sh(musl + "; ./app"), "42\n");
  const std::string mac =
      "macobj m.o 'int main(void) { return 0; }'; linkproof link -- clang-19 --target=arm64-apple-macos11 "
      "-fuse-ld=lld m.o ";
  EXPECT_THAT(run(mac), Fails("[toolchain-incomplete]", "-isysroot"));
  EXPECT_THAT(run(mac + "-isysroot \"$SDK\"; linkproof check a.out"), IsSilent());
}

TEST_F(FailedLinks, ThatHaveNoKnownCauseSaySo) {
  writeCase("");
  EXPECT_THAT(run("gcc -c *.c; linkproof link -- gcc main.o answer.o -Wl,--no-such-option"),
              AllOf(Fails("the cause of the failed link of a.out was not found"), Lacks("error[")));
  write("answer.c", "no C at all");
  EXPECT_THAT(run("linkproof link -- gcc main.c answer.c -lnosuch"),
              AllOf(Fails("answer.c:1"), Lacks("linkproof"), Lacks("error[")));
}

}  // namespace
}  // namespace linkproof
