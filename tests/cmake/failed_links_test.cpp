// A project whose link fails gets a cause and a fix. The fix is applied as it is printed, and the program
// must then print 42. verifier/failed_links_test.cpp has the other linkers, and each cause's near miss.
#include "cmake/applying_fixes.h"

namespace linkproof {
namespace {

struct BrokenProject {
  const char* name;
  const char* cause;
  const char* fix;  ///< a part of it
  const char* files;
  const char* languages = "C";
  const char* options = "";
  const char* edit = "";  ///< for a fix that is no code: what it says, as a shell command
};

// Unless a case has its own, main.c prints answer(), and answer.c returns 42. `cmake` is the CMakeLists.txt.
constexpr BrokenProject kOnLinux[] = {
    {"VariableInACHeader", "defined-in-header", "write extern before the variable in", R"(--- cmake
        add_executable(app main.c a.c b.c)
        target_include_directories(app PRIVATE inc/x)
        --- inc/x/state.h
        /* int count; */
        struct { int count; } typedef Other;
        int count;
        --- a.c
        #include <state.h>
        void set(void) { count = 42; }
        --- b.c
        #include <state.h>
        void set(void); int answer(void) { set(); return count; })",
     "C", "", "sed -i '3s/^/extern /' src/inc/x/state.h; echo 'int count;' >>src/a.c"},
    {"FunctionInAHeaderUnderMakeAndLto", "defined-in-header", "write inline before the function", R"(--- cmake
        add_library(half STATIC a.cpp)
        add_executable(app main.c b.cpp)
        target_link_libraries(app half)
        --- twice.h
        #pragma once
        namespace n {
        int twice(int x) { return 2 * x; }
        }
        --- a.cpp
        #include "twice.h"
        int half() { return n::twice(10) + 1; }
        --- b.cpp
        #include "twice.h"
        int half(); extern "C" int answer() { return n::twice(half()); })",
     "C CXX", "-G 'Unix Makefiles' -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"},
    {"OneSourceInTwoTargets", "source-compiled-twice", "remove answer.c from the sources of target app",
     R"(--- cmake
        add_library(parts OBJECT answer.c)
        add_executable(app main.c answer.c)
        target_link_libraries(app PRIVATE parts))"},
    {"TwoMains", "two-mains", "remove demo.c from the sources of target app", R"(--- cmake
        set(sources demo.c main.c answer.c)
        add_executable(app ${sources})
        --- demo.c
        int main(void) { return 1; })"},
    {"TwoLibraries", "defined-in-two-libraries", "remove small from the link", R"(--- cmake
        add_library(small STATIC small.c)
        add_library(big STATIC big.c)
        add_executable(app main.c user.c)
        target_link_libraries(app PRIVATE small big)
        --- small.c
        int forty(void) { return 40; }
        --- big.c
        int forty(void) { return 40; }
        int two(void) { return 2; }
        --- user.c
        int forty(void), two(void); int answer(void) { return forty() + two(); })"},
    {"StaticLibraryWithoutPic", "not-position-independent",
     "set_target_properties(core PROPERTIES POSITION_INDEPENDENT_CODE ON)", R"(--- cmake
        add_subdirectory(core)
        add_library(shared SHARED user.c)
        target_link_libraries(shared PRIVATE core)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE shared)
        --- core/CMakeLists.txt
        project(core C)
        add_library(parts OBJECT unused.c)
        add_library(${PROJECT_NAME} STATIC data.c $<TARGET_OBJECTS:parts>)
        --- core/unused.c
        int other; int unused(void) { return other; }
        --- core/data.c
        int value = 42; int get(void) { return value; }
        --- user.c
        int get(void); int answer(void) { return get(); })"},
    {"ObjectLibraryWithAFlagAgainstPic", "not-position-independent",
     "target_compile_options(parts PRIVATE -fPIC)", R"(--- cmake
        add_library(parts OBJECT data.c)
        target_compile_options(parts PRIVATE -fno-pic)
        add_library(shared SHARED $<TARGET_OBJECTS:parts>)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE shared)
        --- data.c
        static int value = 42; int* at(void) { return &value; } int answer(void) { return *at(); })"},
    {"MistypedTarget", "library-name-wrong", "replace utlis with utils", R"(--- cmake
        add_library(utils STATIC EXCLUDE_FROM_ALL answer.c)
        add_library(utles STATIC EXCLUDE_FROM_ALL used.c)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE utlis))"},
    {"ImportedInASibling", "target-not-visible", "add GLOBAL after IMPORTED", R"(--- prepare
        gcc -c answer.c; ar rc vendor/x.a answer.o
        --- cmake
        add_subdirectory(vendor)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE sdk)
        --- vendor/CMakeLists.txt
        add_library(sdk STATIC IMPORTED)
        set_target_properties(sdk PROPERTIES IMPORTED_LOCATION ${CMAKE_CURRENT_SOURCE_DIR}/x.a))"},
    {"DirectoryNeverAdded", "target-not-visible", "add_subdirectory(libs/core)", R"(--- cmake
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core)
        --- libs/core/CMakeLists.txt
        add_library(core ../../answer.c))"},
    {"NoFindPackage", "find-package-missing",
     "find_package(ZLIB REQUIRED) and then replace ZLIB with ZLIB::ZLIB", R"(--- cmake
        add_executable(app main.c answer.c)
        target_link_libraries(app PRIVATE ZLIB)
        --- answer.c
        #include <zlib.h>
        int answer(void) { return 41 + adler32(0, 0, 0); })"},
    {"NoFindPackageForAConfigFile", "find-package-missing", "find_package(Sdk REQUIRED)", R"(--- prepare
        gcc -c answer.c; mkdir -p ../prefix/lib/cmake/Sdk; ar rc ../prefix/lib/libx.a answer.o; mv SdkConfig.cmake ../prefix/lib/cmake/Sdk
        --- SdkConfig.cmake
        add_library(sdk_core STATIC IMPORTED)
        set_target_properties(sdk_core PROPERTIES IMPORTED_LOCATION ${CMAKE_CURRENT_LIST_DIR}/../../libx.a)
        --- cmake
        add_executable(app main.c)
        target_link_libraries(app PRIVATE sdk_core))",
     "C", R"("-DCMAKE_PREFIX_PATH=$PWD/prefix")"},
    {"DirectoryNotSearched", "directory-not-searched",
     R"x(target_link_directories(app PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/vendor/lib"))x", R"(--- prepare
        lib vendor/lib/libsdk.so '' answer.c
        --- cmake
        add_executable(app main.c)
        target_link_libraries(app PRIVATE sdk))"},
    {"OnlySharedUnderStatic", "only-shared-library", "remove -static", R"(--- prepare
        lib lib/libsdk.so '' answer.c
        --- cmake
        add_executable(app main.c)
        target_link_directories(app PRIVATE lib)
        target_link_options(app PRIVATE -static)
        target_link_libraries(app PRIVATE sdk))"},
    {"DependencyOfAPrebuiltLibrary", "dependency-not-found", "/deps/libbase.so", R"(--- prepare
        lib deps/libbase.so 'int base(void) { return 42; }'; lib lib/libsdk.so 'int base(void); int answer(void) { return base(); }' deps/libbase.so
        --- cmake
        add_executable(app main.c)
        target_link_libraries(app PRIVATE ${CMAKE_SOURCE_DIR}/lib/libsdk.so))"},
    {"LibmBesideThePlainSignature", "library-not-linked", "target_link_libraries(P m)", R"(--- cmake
        add_executable(${PROJECT_NAME} main.c answer.c)
        set_target_properties(${PROJECT_NAME} PROPERTIES OUTPUT_NAME app)
        target_link_libraries(${PROJECT_NAME} -static)
        --- answer.c
        #include <math.h>
        volatile double zero; int answer(void) { return 42 * cos(zero); })"},
    {"ZlibWhereAFunctionLinksTheTarget", "library-not-linked",
     "set_property(TARGET app APPEND PROPERTY LINK_LIBRARIES z)", R"(--- cmake
        function(program name)
        add_executable(${name} main.c answer.c)
        target_link_libraries(${name} m)
        endfunction()
        program(app)
        --- answer.c
        #include <zlib.h>
        int answer(void) { return 41 + adler32(0, 0, 0); })"},
    {"LibraryInTheFlags", "dropped-as-not-needed", "target_link_libraries(app PRIVATE m)", R"(--- cmake
        set(CMAKE_EXE_LINKER_FLAGS "-Wl,--as-needed -lm")
        add_executable(app main.c answer.c)
        --- answer.c
        #include <math.h>
        volatile double zero; int answer(void) { return 42 * cos(zero); })"},
    {"OpenMp", "runtime-flag-missing",
     "find_package(OpenMP REQUIRED) and then target_link_libraries(app PRIVATE OpenMP::OpenMP_C)",
     R"(--- cmake
        add_executable(app main.c answer.c)
        target_compile_options(app PRIVATE -fopenmp)
        --- answer.c
        int answer(void) { int sum = 0;
        #pragma omp parallel for reduction(+ : sum)
        for (int i = 0; i < 42; ++i) ++sum;
        return sum; })"},
    {"SanitizerForTheCompilerOnly", "runtime-flag-missing",
     "target_link_options(app PRIVATE -fsanitize=address)", R"(--- cmake
        add_library(core STATIC answer.c)
        target_compile_options(core PRIVATE -fsanitize=address)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core))"},
    {"MainNotListed", "main-missing", R"x(target_sources(app PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/main.c"))x",
     R"(--- cmake
        add_executable(app answer.c))"},
    {"CNotEnabled", "language-not-enabled", "enable_language(C)", R"(--- cmake
        add_executable(app main.cpp answer.c)
        --- main.cpp
        extern "C" int answer(), printf(const char*, ...); int main() { printf("%d\n", answer()); })",
     "CXX"},
    {"StaticInASharedLibrary", "defined-static", "remove static", R"(--- cmake
        add_library(core SHARED answer.c)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core)
        --- answer.c
        int other;
        static int answer(void) { return 42; })"},
    {"HiddenAndGoneUnderLto", "hidden-visibility",
     "target_compile_options(core PRIVATE -fvisibility=default)", R"(--- cmake
        add_library(core SHARED answer.c)
        target_compile_options(core PRIVATE -fvisibility=hidden -O2)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core))",
     "C", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"},
    {"BehindAnOption", "excluded-by-condition", "target_compile_definitions(core PRIVATE WITH_ANSWER)",
     R"(--- cmake
        add_library(core STATIC answer.c)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core)
        --- answer.c
        #ifdef WITH_ANSWER
        int answer(void) { return 42; }
        #endif)"},
    {"QObjectWithoutMoc", "moc-not-run",
     "set_target_properties(app PROPERTIES AUTOMOC ON) and then target_sources(app", R"(--- cmake
        find_package(Qt5Core REQUIRED)
        add_executable(app main.c counter.cpp)
        target_link_libraries(app PRIVATE Qt5::Core)
        --- include/counter.h
        #include <QObject>
        class Counter : public QObject {
        Q_OBJECT
        signals:
        void changed();
        };
        --- counter.cpp
        #include "include/counter.h"
        extern "C" int answer() { Counter counter; counter.changed(); return 41 + counter.inherits("Counter"); })",
     "C CXX"},
    {"OlderCopy", "other-copy-linked", R"(replace sdk with "${CMAKE_CURRENT_SOURCE_DIR}/new/lib/libsdk.a")",
     R"(--- prepare
        mkdir -p old new/lib; gcc -c used.c answer.c; ar rc old/libsdk.a used.o; ar rc new/lib/libsdk.a answer.o; rm answer.c
        --- new/include/sdk.h
        int answer(void);
        --- cmake
        add_executable(app main.c)
        target_compile_options(app PRIVATE -I${CMAKE_SOURCE_DIR}/new/include -includesdk.h)
        target_link_directories(app PRIVATE old)
        target_link_libraries(app PRIVATE sdk))"},
    {"LtoArchiveWithoutAnIndex", "archive-not-indexed",
     "set_target_properties(core PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)", R"(--- cmake
        set(CMAKE_C_ARCHIVE_FINISH "<CMAKE_RANLIB> --plugin /dev/null <TARGET>")
        add_library(core STATIC answer.c)
        target_compile_options(core PRIVATE -flto)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core))"},
    {"PluginCallsItsProgram", "program-does-not-export",
     "set_target_properties(app PROPERTIES ENABLE_EXPORTS ON)", R"(--- cmake
        add_library(plugin MODULE plugin.c)
        add_executable(app main.c state.c)
        target_compile_definitions(app PRIVATE PLUGIN="$<TARGET_FILE:plugin>")
        --- state.c
        static int count; int next(void) { return ++count; }
        --- plugin.c
        int next(void); int run(void) { return 40 + next(); }
        --- main.c
        #include <dlfcn.h>
        #include <stdio.h>
        int next(void);
        int main(void) { next(); printf("%d\n", ((int (*)(void))dlsym(dlopen(PLUGIN, RTLD_NOW), "run"))()); })"},
    {"LibcxxReturnsAString", "stdlib-mismatch", "target_compile_options(core PRIVATE -stdlib=libstdc++)",
     R"(--- cmake
        add_library(core SHARED text.cpp)
        target_compile_options(core PRIVATE -stdlib=libc++)
        target_link_options(core PRIVATE -stdlib=libc++)
        add_executable(app main.cpp)
        target_link_libraries(app PRIVATE core)
        --- text.cpp
        #include <string>
        std::string text() { return "42"; }
        --- main.cpp
        #include <string>
        extern "C" int puts(const char*); std::string text(); int main() { puts(text().c_str()); })",
     "CXX", "-DCMAKE_CXX_COMPILER=clang++-19"},
};

constexpr const char* kStaticHeader = R"(--- cmake
    add_library(core STATIC answer.c)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE core)
    target_compile_options(app PRIVATE -I${CMAKE_SOURCE_DIR})
    --- core_export.h
    #ifdef CORE_STATIC_DEFINE
    #  define CORE_API
    #else
    #  define CORE_API __declspec(dllimport)
    #endif
    --- core.h
    #include "core_export.h"
    CORE_API int answer(void);
    --- main.c
    #include "core.h"
    int main(void) { return answer(); })";

constexpr const char* kUnexportedInstance = R"(--- cmake
    add_library(core SHARED core.cpp)
    add_executable(app main.cpp)
    target_link_libraries(app PRIVATE core)
    --- core.cpp
    __declspec(dllexport) int other() { return 0; }
    template <class T> T twice(T x) { return 2 * x; }
    template int twice(int);
    --- main.cpp
    template <class T> T twice(T x);
    int main() { return twice(21); })";

// These programs have no C library under clang-cl, so they give their 42 as the exit status.
constexpr BrokenProject kWithMinGw[] = {
    {"DllImportOfAStaticLibrary", "dllimport-mismatch",
     "target_compile_definitions(core PUBLIC CORE_STATIC_DEFINE)", kStaticHeader},
    {"TemplateInstanceNotExported", "hidden-visibility", "LINKER:--export-all-symbols", kUnexportedInstance,
     "CXX"},
    {"DllImportInsideTheDll", "dllimport-mismatch", "target_compile_definitions(core PRIVATE BUILDING_CORE)",
     R"(--- cmake
        add_library(core SHARED half.c answer.c)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core)
        --- core.h
        #if defined(BUILDING_CORE)
        #  define API __declspec(dllexport)
        #else
        #  define API __declspec(dllimport)
        #endif
        API int half(void);
        API int answer(void);
        --- half.c
        #include "core.h"
        int half(void) { return 21; }
        --- answer.c
        #include "core.h"
        int answer(void) { return 2 * half(); }
        --- main.c
        #include "core.h"
        int main(void) { return answer(); })"},
    {"WideEntryPoint", "main-missing", "target_link_options(app PRIVATE -municode)", R"(--- cmake
        add_executable(app main.c)
        --- main.c
        int wmain(void) { return 42; })"},
    {"Sockets", "library-not-linked", "target_link_libraries(app PRIVATE ws2_32)", R"(--- cmake
        add_executable(app main.c)
        --- main.c
        __declspec(dllimport) unsigned short htons(unsigned short);
        int main(void) { return htons(42 << 8); })"},
};

constexpr BrokenProject kWithClangCl[] = {
    {"DllImportOfAStaticLibrary", "dllimport-mismatch",
     "target_compile_definitions(core PUBLIC CORE_STATIC_DEFINE)", kStaticHeader},
    {"TemplateInstanceNotExported", "hidden-visibility",
     "set_target_properties(core PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)", kUnexportedInstance, "CXX"},
    {"StaticAgainstDynamicRuntime", "msvc-runtime-mismatch",
     "set_target_properties(core PROPERTIES MSVC_RUNTIME_LIBRARY MultiThreadedDLL)", R"(--- cmake
        add_compile_options(/FI${CMAKE_SOURCE_DIR}/runtime.h)
        add_library(core STATIC answer.c)
        set_target_properties(core PROPERTIES MSVC_RUNTIME_LIBRARY MultiThreaded)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core)
        --- runtime.h
        #ifdef _DLL
        #pragma detect_mismatch("RuntimeLibrary", "MD_DynamicRelease")
        #else
        #pragma detect_mismatch("RuntimeLibrary", "MT_StaticRelease")
        #endif
        --- main.c
        int answer(void); int main(void) { return answer(); })"},
    // lld-link writes an import library all the same, so it is taken away.
    {"DllWithNoExports", "import-library-missing", "WINDOWS_EXPORT_ALL_SYMBOLS ON", R"(--- cmake
        add_library(core SHARED answer.c)
        add_custom_command(TARGET core POST_BUILD COMMAND sh -c "grep -q answer core.lib || rm -f core.lib" VERBATIM)
        add_executable(app main.c)
        target_link_libraries(app PRIVATE core)
        --- main.c
        int answer(void); int main(void) { return answer(); })"},
};

class FailedProjects : public ApplyingFixes<> {
 protected:
  void expectFixed(const BrokenProject& broken, const std::string& toolchain) const {
    SCOPED_TRACE(broken.name);
    sh("rm -rf src out");
    write("src/main.c",
          "#include <stdio.h>\nint answer(void);\nint main(void) { printf(\"%d\\n\", answer()); }\n");
    write("src/answer.c", "int answer(void) { return 42; }\n");
    write("src/used.c", "int used;\n");
    writeFiles("src/", broken.files);
    write("src/CMakeLists.txt", cat("cmake_minimum_required(VERSION 3.22)\nproject(P ", broken.languages,
                                    ")\n", read("src/cmake")));
    sh("cd src; " + read("src/prepare"));
    const Result failed = make(cat(verifyAll(), toolchain, broken.options));
    ASSERT_THAT(failed, Fails(cat("[", broken.cause, "]")));
    EXPECT_THAT(detailOf(failed, "fix"),
                AllOf(HasSubstr(broken.fix), Not(HasSubstr("/usr/")), Not(HasSubstr(root_ + "/out"))))
        << failed;
    EXPECT_THAT(detailOf(failed, "where"), ContainsRegex(":[0-9]+ .target ")) << failed;
    if (*broken.edit != '\0') {
      sh(broken.edit);
    } else {
      ASSERT_TRUE(applyToFiles(failed)) << failed;
    }
    EXPECT_THAT(make(broken.options), IsSilent()) << failed;
  }
};

class FailedProject : public FailedProjects, public testing::WithParamInterface<BrokenProject> {};

TEST_P(FailedProject, RunsOnceItsFixIsApplied) {
  expectFixed(GetParam(), "");
  EXPECT_EQ(sh("ASAN_OPTIONS=detect_leaks=0 out/app"), "42\n");
}

INSTANTIATE_TEST_SUITE_P(, FailedProject, testing::ValuesIn(kOnLinux),
                         [](const auto& row) { return row.param.name; });

// Wine is slow to start, so all the cases share one test.
TEST_F(FailedProjects, ForWindowsRunUnderWineOnceTheirFixesAreApplied) {
  write("cl.cmake", R"(set(CMAKE_SYSTEM_NAME Windows)
    set(CMAKE_LINKER lld-link-19)
    set(CMAKE_AR llvm-lib-19)
    set(CMAKE_RC_COMPILER llvm-rc-19)
    set(CMAKE_MT llvm-mt-19)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    foreach(language C CXX)
      set(CMAKE_${language}_COMPILER clang-cl-19)
      set(CMAKE_${language}_FLAGS_INIT /GS-)
      set(CMAKE_${language}_STANDARD_LIBRARIES "" CACHE STRING "")
    endforeach()
    set(CMAKE_EXE_LINKER_FLAGS_INIT "/entry:main /nodefaultlib /manifest:no")
    set(CMAKE_SHARED_LINKER_FLAGS_INIT "/noentry /nodefaultlib /manifest:no"))");
  size_t programs = 0;
  const auto fixAll = [&](llvm::ArrayRef<BrokenProject> projects, const std::string& toolchain) {
    for (const BrokenProject& broken : projects) {
      expectFixed(broken, toolchain);
      sh(cat("mv out fixed-", ++programs));
    }
  };
  fixAll(kWithMinGw, kMinGw);
  fixAll(kWithClangCl, R"( --toolchain "$PWD/cl.cmake" -DCMAKE_BUILD_TYPE=Release )");
  const std::string statuses = sh(R"sh(
    export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml=d'
    export WINEPATH=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")\;/usr/x86_64-w64-mingw32/lib
    mkdir wine; /usr/lib/wine/wineserver -p60; trap '/usr/lib/wine/wineserver -k' EXIT
    for program in fixed-*/app.exe; do /usr/lib/wine/wine64 "$program" >/dev/null 2>&1 || printf '%s ' $?; done)sh");
  EXPECT_EQ(statuses, llvm::join(Strings(programs, "42 "), ""));
}

TEST_F(FailedProjects, AForgottenFrameworkIsNamed) {
  sh(R"(cp -r "$SDK" sdk; mkdir -p sdk/System/Library/Frameworks/{Kit,Other}.framework
    for name in Kit Other; do
      printf -- '--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-macos ]\ninstall-name: %s\nexports:\n  - targets: [ arm64-macos ]\n    symbols: [ %s ]\n...\n' \
        /System/Library/Frameworks/$name.framework/Versions/A/$name _${name}Answer >sdk/System/Library/Frameworks/$name.framework/$name.tbd
    done)");
  write("src/main.c", "int KitAnswer(void); int main(void) { return KitAnswer(); }");
  plainProject("add_executable(app main.c)");
  const Result failed = make(cat(kMac, verifyAll(), R"( "-DCMAKE_OSX_SYSROOT=$PWD/sdk")"));
  EXPECT_EQ(detailOf(failed, "fix"), R"(target_link_libraries(app PRIVATE "-framework Kit"))") << failed;
  ASSERT_TRUE(applyToFiles(failed));
  EXPECT_THAT(build(), IsSilent());
  EXPECT_THAT(check("--sysroot sdk out/app"), IsSilent());
}

TEST_F(FailedProjects, AnArchitectureThatAnIncludedFileSetsIsTracedToItsLine) {
  write("src/sub/CMakeLists.txt", "include(cmake/apple.cmake)\nadd_library(used STATIC ../used.c)\n");
  for (const std::string form : {"", " CACHE STRING \"\" FORCE"}) {
    write("src/sub/cmake/apple.cmake", "\nset(CMAKE_OSX_ARCHITECTURES x86_64" + form + ")\n");
    plainProject("add_executable(app main.c)\nadd_subdirectory(sub)\ntarget_link_libraries(app used)");
    EXPECT_THAT(remake(cat(kMac, verifyAll())),
                Fails("error[arch-not-propagated]", "sub/cmake/apple.cmake:2"))
        << form;
    write("src/sub/cmake/apple.cmake", "");
    EXPECT_THAT(make(kMac), IsSilent()) << form;
  }
}

// The near misses of the causes that only a build has. One project holds them all, each as a program of its
// own.
TEST_F(FailedProjects, ACauseNeedsItsEvidence) {
  writeFiles("src/", R"(--- missing.c
    int nowhere(void); int main(void) { return nowhere(); }
    --- skipped.cpp
    extern "C" int another() { return 0; }
    --- opener.c
    #include <dlfcn.h>
    int main(void) { return !dlopen("x", RTLD_NOW); }
    --- plugin.c
    int used(void); int run(void) { return used(); }
    --- other/CMakeLists.txt
    add_library(different ../used.c))");
  plainProject(R"(add_library(utils STATIC used.c)
    add_executable(skipping missing.c skipped.cpp)
    add_executable(similar missing.c)
    target_link_libraries(similar utlis)
    add_executable(package missing.c)
    target_link_libraries(package NoSuchPackage)
    add_executable(opener opener.c)
    add_executable(tool main.c)
    target_link_libraries(tool utils)
    add_library(plugin MODULE plugin.c)
    target_link_options(plugin PRIVATE LINKER:--no-undefined))");
  ASSERT_THAT(configure(verifyAll()), Exits(0));
  EXPECT_THAT(build("--target skipping"),
              AllOf(Fails("needs  nowhere", "the cause was not found"), Lacks("  fix")));
  EXPECT_THAT(build("--target similar"), Fails("[library-not-installed]"));
  EXPECT_THAT(build("--target package"), Fails("[library-not-installed]"));
  EXPECT_THAT(build("--target plugin"),
              Fails("[library-not-linked]", "target_link_libraries(plugin PRIVATE utils)"));
}

}  // namespace
}  // namespace linkproof
