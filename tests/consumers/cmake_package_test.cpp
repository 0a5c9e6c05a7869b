// `linkproof consumers` on CMake packages. A real project that finds the package is the judge.
#include "support/installed_library.h"

namespace linkproof {
namespace {

class Exports : public InstalledLibrary {
 protected:
  void library(const std::string& lines, const std::string& targets = "nav") const {
    plainProject("add_library(nav STATIC nav.c)\n" + lines + exporting(targets));
    ASSERT_THAT(install(), Exits(0));
  }

  /// A package that needs no build.
  void handWritten(const std::string& text) const {
    write("prefix/lib/cmake/nav/navConfig.cmake", text + "\n");
  }
};

TEST_F(Exports, AStaticLibraryMustLinkWhatItCalls) {
  library("");
  EXPECT_THAT(realCMakeUser(), Fails("zlibVersion"));
  const Result result = consumers();
  EXPECT_THAT(result, Exits(1, "error[consumer-fails]", "nav::nav", "zlibVersion",
                            "target_link_libraries(nav PRIVATE z)"));
  library(fixIn(result, "target_link_libraries"));
  EXPECT_THAT(realCMakeUser(), Exits(0));
  EXPECT_THAT(consumers("prefix/lib/cmake/nav"), IsSilent());
}

TEST_F(Exports, TheConfigFileMustFindWhatTheExportLinks) {
  const std::string lines = "find_package(ZLIB REQUIRED)\ntarget_link_libraries(nav PRIVATE ZLIB::ZLIB)";
  library(lines);
  EXPECT_THAT(realCMakeUser(), Fails("ZLIB::ZLIB"));
  EXPECT_THAT(consumers(),
              Exits(1, "ZLIB::ZLIB", "include(CMakeFindDependencyMacro) and find_dependency(ZLIB)"));
  config(kFindsZlib);
  library(lines);
  EXPECT_THAT(realCMakeUser(), Exits(0));
  EXPECT_THAT(consumers(), IsSilent());
}

TEST_F(Exports, NoPathMayLeadIntoTheBuildTree) {
  write("src/nav.c", "int used(void);\nint nav(void) { return used(); }\n");
  library(R"(add_library(used STATIC used.c)
    set_target_properties(used PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}>")
    target_link_libraries(nav PRIVATE "${CMAKE_BINARY_DIR}/libused.a"))");
  EXPECT_THAT(consumers(), Exits(1, "out/libused.a in INTERFACE_LINK_LIBRARIES", "inside the build tree"));
  sh("mv out away");
  EXPECT_THAT(realCMakeUser(), Fails("libused.a"));
  EXPECT_THAT(consumers(), Exits(1, "out/libused.a", "there is no such file"));
  sh("mv away out");

  library("add_library(used STATIC used.c)", "nav used");
  const Result result = consumers();
  EXPECT_THAT(result, Exits(1, "target_link_libraries(nav PRIVATE used)\n"));
  library("add_library(used STATIC used.c)\n" + fixIn(result, "target_link_libraries"), "nav used");
  EXPECT_THAT(consumers(), IsSilent());
}

TEST_F(Exports, OneConfigureJudgesEveryTargetAndOnlyThePackagesOwn) {
  sh("obj nav.o \"$(cat src/nav.c)\"; mkdir -p prefix/lib; ar rc prefix/lib/libnav.a nav.o");
  write("prefix/lib/cmake/nav/FindOther.cmake", R"(add_library(Other::unused INTERFACE IMPORTED)
    target_link_libraries(Other::unused INTERFACE Other::absent))");
  handWritten(R"(file(APPEND "${CMAKE_CURRENT_LIST_DIR}/../../../../configures" "once\n")
    include("${CMAKE_CURRENT_LIST_DIR}/FindOther.cmake")
    get_filename_component(lib "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
    foreach(name unknown headers byPath optional above)
      add_library(nav::${name} INTERFACE IMPORTED)
    endforeach()
    target_link_libraries(nav::unknown INTERFACE Absent::absent)
    target_link_libraries(nav::above INTERFACE nav::unknown)
    target_include_directories(nav::headers INTERFACE "${lib}/include")
    target_link_libraries(nav::byPath INTERFACE "${lib}/libnav.a")
    target_link_libraries(nav::optional INTERFACE $<$<PLATFORM_ID:AIX>:Aix::c++> $<TARGET_NAME_IF_EXISTS:May::be>))");
  EXPECT_THAT(consumers(), AllOf(Exits(1, "uses `nav::unknown", "Absent::absent", "uses `nav::headers",
                                       "uses `nav::byPath"),
                                 Lacks("nav::optional"), Lacks("nav::above"), Lacks("Other::")));
  EXPECT_EQ(read("configures"), "once\n");
}

TEST_F(Exports, ADependencyThatIsNotInstalledIsUnverified) {
  for (const std::string start : {"include(CMakeFindDependencyMacro)\nfind_dependency(Absent)",
                                  "find_package(Absent REQUIRED)", "find_package(Absent)"}) {
    handWritten(start +
                "\nadd_library(nav::nav INTERFACE IMPORTED)\n"
                "target_link_libraries(nav::nav INTERFACE Absent::absent)");
    EXPECT_THAT(consumers(), Exits(0, "unverified[consumer-fails]", "needs  Absent\n")) << start;
  }
}

TEST_F(Exports, ThePackageMustBeWhereCMakeLooks) {
  write("prefix/lib/cmake/other/navConfig.cmake", "add_library(nav::nav INTERFACE IMPORTED)\n");
  EXPECT_THAT(realCMakeUser(), Fails("navConfig.cmake"));
  EXPECT_THAT(consumers(), Exits(1, "does not search this file's directory", "lib/cmake/nav"));
  EXPECT_THAT(consumers("prefix/lib/cmake/other"), IsSilent());
}

TEST_F(Exports, AConfigFileThatFailsOrHangsIsAnErrorAndLeavesNothing) {
  sh("mkdir scratch");
  const std::string command = "TMPDIR=$PWD/scratch linkproof consumers prefix";
  handWritten("find_dependency(ZLIB)");
  const std::string listing =
      "find prefix scratch -printf '%p %s\\n' | grep -v '^scratch '; cat prefix/lib/cmake/nav/*";
  const std::string before = sh(listing);
  EXPECT_THAT(run(command), Exits(1, "navConfig.cmake is broken", "add include(CMakeFindDependencyMacro)"));
  EXPECT_EQ(sh(listing), before);

  handWritten("execute_process(COMMAND sh -c [[echo $$ >\"$0\"; exec sleep 600]] [[" + root_ + "/pid]])");
  const std::string isGone =
      R"sh(; test -z "$(ls scratch)"; while grep -qs sleeping "/proc/$(cat pid)/status"; do
    ((++tries < 100)); sleep 0.1; done)sh";
  EXPECT_THAT(run("LINKPROOF_TIMEOUT=8 TMPDIR=$PWD/scratch finding linkproof consumers prefix" + isGone),
              Exits(0, "error[consumer-fails]", "did not finish loading this file in 8 seconds"));
  EXPECT_THAT(
      run("rm pid; " + command +
          " & until [[ -s pid ]]; do kill -0 $!; sleep 0.1; done; kill $!; if wait $!; then exit 9; fi" +
          isGone),
      Exits(0, "interrupted"));
  EXPECT_THAT(run("PATH=/absent \"$(command -v linkproof)\" consumers prefix"),
              Exits(2, "cmake was not found"));
}

TEST_F(Exports, CheckRunsNoneOfItsCode) {
  handWritten("file(WRITE [[" + root_ + "/ran]] \"\")");
  sh("lib prefix/lib/libnav.so 'int nav;'");
  EXPECT_THAT(check("prefix"), IsSilent());
  EXPECT_THAT(run("test -e ran"), Exits(1));
}

}  // namespace
}  // namespace linkproof
