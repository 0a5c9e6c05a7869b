// The check that ends `cmake --install` under VerifyAll.cmake, and the INSTALL_TREE test. The real loader is
// the judge.
#include "support/installed_library.h"

namespace linkproof {
namespace {

class AfterInstall : public InstalledLibrary {
 protected:
  static constexpr const char* kRunPath = " '-DCMAKE_INSTALL_RPATH=$ORIGIN/../lib' ";

  AfterInstall() {
    write("src/nav.pc.in",
          "prefix=@escaped@\nlibdir=${prefix}/lib\nName: nav\nDescription: d\nVersion: 1\n"
          "Libs: -L${libdir} -lnav\n@PRIVATE@\n");
    write("src/cli.c", read("user/main.c"));
  }

  static std::string withPcFile() {
    return R"(
      string(REPLACE " " "\\ " escaped "${CMAKE_INSTALL_PREFIX}")
      configure_file(nav.pc.in nav.pc @ONLY)
      install(FILES "${CMAKE_CURRENT_BINARY_DIR}/nav.pc" DESTINATION lib/pkgconfig)
      )";
  }

  /// Its rules are in a subdirectory, which an old project installs last.
  void libraryAndProgram(const std::string& more = "") const {
    write("src/sub/CMakeLists.txt", R"(add_library(nav SHARED ../nav.c)
      target_link_libraries(nav PRIVATE z)
      add_executable(cli ../cli.c)
      target_link_libraries(cli nav)
      install(TARGETS nav EXPORT navTargets DESTINATION lib COMPONENT library)
      install(TARGETS cli DESTINATION bin COMPONENT program)
      install(EXPORT navTargets NAMESPACE nav:: DESTINATION lib/cmake/nav COMPONENT development)
      install(FILES ../navConfig.cmake DESTINATION lib/cmake/nav COMPONENT development))");
    plainProject("add_subdirectory(sub)\n" + withPcFile() + more);
  }

  Result installAgain(const std::string& arguments, const std::string& variables = "") const {
    return run(variables + " cmake --install out --config Debug " + arguments);
  }

  static testing::Matcher<Result> passes() {
    return AllOf(IsSilent(), Exits(0, "Verifying the installed files"));
  }
};

TEST_F(AfterInstall, AProgramMustReachItsOwnLibrary) {
  libraryAndProgram();
  const Result result = install(verifyAll());
  EXPECT_THAT(result, Fails("error[library-not-found]", "libnav.so",
                            "set_property(TARGET cli APPEND PROPERTY INSTALL_RPATH \"$ORIGIN/../lib\")"));
  EXPECT_THAT(run("prefix/bin/cli || echo $?"), Exits(0, "libnav.so", "127"));
  EXPECT_THAT(read("out/install_manifest.txt"), HasSubstr("bin/cli"));
  EXPECT_THAT(installAgain("--prefix elsewhere"), Fails("error[library-not-found]"));
  EXPECT_THAT(installAgain("", "DESTDIR=$PWD/stage"), Fails("error[library-not-found]"));

  // The loader will search these by itself, and conda-build adds the run path.
  EXPECT_THAT(installAgain("--prefix /usr", "DESTDIR=$PWD/stage"), passes());
  EXPECT_THAT(installAgain("--prefix /usr/local", "DESTDIR=relative"), passes());
  EXPECT_THAT(installAgain("", "CONDA_BUILD=1 PREFIX=$PWD/prefix"), passes());

  EXPECT_THAT(install("-DLINKPROOF_MODE=warn"), Exits(0, "warning[library-not-found]"));
  EXPECT_THAT(install("-DLINKPROOF_MODE=off"), AllOf(IsSilent(), Lacks("Verifying")));
  append(fixIn(result, "set_property"));
  EXPECT_THAT(install("-DLINKPROOF_MODE=error"), passes());
  EXPECT_THAT(run("prefix/bin/cli"), Exits(0));
}

TEST_F(AfterInstall, AHealthyProjectPassesHoweverItIsInstalled) {
  libraryAndProgram();
  EXPECT_THAT(install(verifyAll() + kRunPath), passes());
  const std::string listing = "find out -type f | sort; find prefix -type f -exec cksum {} +";
  const std::string before = sh(listing);
  EXPECT_THAT(installAgain(""), passes());
  EXPECT_EQ(sh(listing), before);
  sh("rm -rf prefix");
  EXPECT_THAT(installAgain("--strip --prefix out/inside"), passes());
  for (const std::string component : {"program", "development", "Unspecified", "library"}) {
    EXPECT_THAT(installAgain("--prefix only-" + component + " --component " + component),
                AllOf(Exits(0, "Verifying"), Lacks("error["), Lacks("warning[")))
        << component;
  }
}

TEST_F(AfterInstall, CPackJudgesAPackageWhereItWillBeInstalled) {
  libraryAndProgram("set(CPACK_PACKAGE_CONTACT nobody)\ninclude(CPack)");
  const auto pack = [&](const std::string& arguments) {
    return run(
        "cd out; \"$(sed -n 's/^CMAKE_CPACK_COMMAND:INTERNAL=//p' CMakeCache.txt)\" -C Debug --verbose " +
        arguments);
  };
  ASSERT_THAT(make(verifyAll() + "-DCMAKE_BUILD_TYPE=Debug"), IsSilent());
  EXPECT_THAT(pack("-G TGZ"), passes());
  EXPECT_THAT(pack("-G TGZ -D CPACK_ARCHIVE_COMPONENT_INSTALL=ON"), AllOf(Exits(0), Lacks("error[")));
  ASSERT_THAT(make("-DCMAKE_INSTALL_PREFIX=/opt/nav"), IsSilent());
  EXPECT_THAT(pack("-G DEB"), passes());
  EXPECT_THAT(pack("-G TGZ"), Fails("error[library-not-found]"));
  ASSERT_THAT(make("-DCMAKE_INSTALL_RPATH=/opt/nav/lib"), IsSilent());
  EXPECT_THAT(pack("-G TGZ"), passes());
}

TEST_F(AfterInstall, AnotherProjectsLibraryMayBeAddedLater) {
  sh("lib other/libnav.so 'int nav(void) { return 0; }'");
  const std::string program = "add_executable(cli cli.c)\ninstall(TARGETS cli DESTINATION bin)\n";
  plainProject(program + "target_link_libraries(cli \"${CMAKE_SOURCE_DIR}/../other/libnav.so\")");
  EXPECT_THAT(install(verifyAll()), AllOf(Exits(0, "unverified[library-not-found]"), Lacks("error[")));
  plainProject(program +
               "add_library(nav SHARED nav.c)\ntarget_link_libraries(nav z)\ntarget_link_libraries(cli nav)");
  EXPECT_THAT(install(kRunPath), Fails("error[library-not-found]", "install(TARGETS nav)"));
}

TEST_F(AfterInstall, TheSystemsLibraryIsNoStandInForItsOwn) {
  write("src/cli.c", "const char* zlibVersion(void);\nint main(void) { return !zlibVersion(); }\n");
  write("src/z.c", "const char* zlibVersion(void) { return \"own\"; }\n");
  plainProject(R"(add_library(z SHARED z.c)
    set_target_properties(z PROPERTIES SOVERSION 1)
    add_executable(cli cli.c)
    target_link_libraries(cli z)
    install(TARGETS z cli))");
  EXPECT_THAT(install(verifyAll()),
              Exits(0, "warning[library-not-found]", "the system's library", "INSTALL_RPATH"));
  EXPECT_THAT(install(kRunPath), passes());
}

TEST_F(AfterInstall, ItsUsersAreTriedInTheProjectsTerms) {
  const std::string library = R"(add_library(nav_static STATIC nav.c)
    set_target_properties(nav_static PROPERTIES OUTPUT_NAME nav EXPORT_NAME nav))" +
                              exporting("nav_static") + withPcFile();
  plainProject(library);
  const Result result = install(verifyAll());
  EXPECT_THAT(result, Fails("target_link_libraries(nav_static PRIVATE z)", "Libs.private: -lz"));
  EXPECT_THAT(installAgain("--prefix elsewhere"), Fails("Libs.private: -lz"));
  plainProject(library + fixIn(result, "target_link_libraries"));
  EXPECT_THAT(install("'-DPRIVATE=Libs.private: -lz'"), passes());
  EXPECT_THAT(realCMakeUser(), Exits(0));
  EXPECT_THAT(installAgain("", "PKG_CONFIG=absent"), Exits(0, "unverified[", "pkg-config is not installed"));
}

TEST_F(AfterInstall, AStagedExportWithAbsoluteDestinationsIsTriedToo) {
  const std::string library = R"(add_library(nav STATIC nav.c)
    target_link_libraries(nav m)
    install(TARGETS nav EXPORT navTargets DESTINATION "${CMAKE_INSTALL_PREFIX}/lib")
    install(EXPORT navTargets NAMESPACE nav:: DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/cmake/nav")
    install(FILES navConfig.cmake DESTINATION lib/cmake/nav)
    )";
  plainProject(library);
  ASSERT_THAT(make(verifyAll() + "-DCMAKE_BUILD_TYPE=Debug -DCMAKE_INSTALL_PREFIX=/opt/nav"), IsSilent());
  const Result result = installAgain("", "DESTDIR=$PWD/stage");
  EXPECT_THAT(result, Fails("target_link_libraries(nav z)"));
  plainProject(library + fixIn(result, "target_link_libraries"));
  ASSERT_THAT(make(), IsSilent());
  EXPECT_THAT(installAgain("", "DESTDIR=$PWD/stage"), passes());
  EXPECT_THAT(run("cmp stage/opt/nav/lib/libnav.a $(find out -name libnav.a)"), Exits(0));
}

TEST_F(AfterInstall, ATestTriesThemToo) {
  const std::string library = "add_library(nav STATIC nav.c)" + exporting() +
                              "linkproof_add_test(NAME installed INSTALL_TREE STRICT)\n"
                              "find_package(ZLIB REQUIRED)\ntarget_link_libraries(nav PRIVATE ZLIB::ZLIB)";
  project(library);
  EXPECT_THAT(make(), IsSilent());
  EXPECT_THAT(test(), Fails("error[consumer-fails]", "find_dependency(ZLIB)"));
  config(kFindsZlib);
  EXPECT_THAT(test(), IsSilent());

  project("add_library(nav INTERFACE)" + exporting() +
          "linkproof_add_test(NAME installed INSTALL_TREE STRICT)");
  EXPECT_THAT(make(), IsSilent());
  EXPECT_THAT(test(), IsSilent());
}

TEST_F(AfterInstall, NothingIsRunSoItWorksInACrossBuild) {
  write("src/nav.c", "int used(void);\nint nav(void) { return used(); }\n");
  plainProject(R"(add_library(nav STATIC nav.c)
    add_library(used SHARED used.c)
    target_link_libraries(nav PRIVATE ${LINKS}))" +
               exporting("nav used") + withPcFile());
  for (const std::string toolchain : {kArm64Linux, kMinGw, kMac}) {
    sh("rm -rf out");
    EXPECT_THAT(install(verifyAll() + toolchain),
                Fails("target_link_libraries(nav PRIVATE used)", "Libs.private: -lused"))
        << toolchain;
    EXPECT_THAT(install("-DLINKS=used '-DPRIVATE=Libs.private: -lused'"), passes()) << toolchain;
  }
}

TEST_F(AfterInstall, MicrosoftsLinkerTriesTheUsersToo) {
  write("src/nav.c", "int used(void);\nint nav(void) { return used(); }\n");
  plainProject(
      "add_library(nav STATIC nav.c)\nadd_library(used STATIC used.c)\ntarget_link_libraries(nav PRIVATE "
      "${LINKS})" +
      exporting("nav used"));
  EXPECT_THAT(install(verifyAll() + kClangCl), Fails("target_link_libraries(nav PRIVATE used)"));
  EXPECT_THAT(install("-DLINKS=used"), passes());
}

class CondaInstalls : public AfterInstall {};

TEST_F(CondaInstalls, ScikitBuildCoreMakesAWheelOfAHealthyProject) {
  write("src/m.c",
        "int nav(void); void* PyLong_FromLong(long);\nvoid* PyInit_m(void) { return PyLong_FromLong(nav()); "
        "}\n");
  write("src/pyproject.toml",
        "[build-system]\nrequires = []\nbuild-backend = 'scikit_build_core.build'\n"
        "[project]\nname = 'm'\nversion = '1'\n");
  project(R"(include("${LinkProof_DIR}/VerifyAll.cmake")
    add_library(nav SHARED nav.c)
    target_link_libraries(nav PRIVATE z)
    add_library(m MODULE m.c)
    set_target_properties(m PROPERTIES PREFIX "")
    target_link_libraries(m PRIVATE nav)
    install(TARGETS m nav DESTINATION package))");
  const std::string wheel =
      R"(CMAKE_PREFIX_PATH=$BINARY_DIR "$TOOLS/packers/bin/python" -m pip wheel -v --no-index --no-build-isolation ./src )";
  EXPECT_THAT(run(wheel), Fails("error[library-not-found]", "INSTALL_RPATH \"$ORIGIN\""));
  EXPECT_THAT(run(wheel + "'-Ccmake.define.CMAKE_INSTALL_RPATH=$ORIGIN'"), passes());
}

TEST_F(CondaInstalls, RattlerBuildAddsTheRunPathItself) {
  libraryAndProgram();
  write("src/recipe.yaml", R"(package: {name: nav, version: "1"}
source: {path: .}
build:
  script: cmake -B out "-DCMAKE_INSTALL_PREFIX=$PREFIX" "-DCMAKE_PROJECT_INCLUDE=$VERIFY_ALL" && cmake --build out --target install
tests:
  - script: cli
)");
  // conda cannot build under a space.
  EXPECT_THAT(
      run(R"sh(home=$(mktemp -d); trap 'rm -r "$home"' EXIT; export VERIFY_ALL=$(linkproof --cmake-dir)/VerifyAll.cmake
    "$TOOLS/packers/bin/rattler-build" build --env-isolation none --log-style plain --output-dir "$home" -c "file://$home" -r src)sh"),
      passes());
}

}  // namespace
}  // namespace linkproof
