// The verdict of an incremental build is that of a clean one, and nothing that was asked for goes unchecked.
#include "support/consumer.h"

namespace linkproof {
namespace {

class GateFreshness : public Consumer {
 protected:
  static constexpr const char* kBroken = "add_library(user SHARED user.c)\nverify_arch_and_symbols(user)";
};

TEST_F(GateFreshness, ALibraryIsReplacedByAnOlderFile) {
  sh(R"(lib good/libused.so 'int used(void) { return 0; }'; lib bad/libused.so 'int usee(void) { return 0; }'
        touch -d 2001-01-01 good/* bad/*; cp -p good/libused.so src)");
  project(R"(add_library(user SHARED user.c)
    target_link_libraries(user "${CMAKE_SOURCE_DIR}/libused.so")
    target_link_options(user PRIVATE LINKER:--no-as-needed)
    verify_arch_and_symbols(user))");
  EXPECT_THAT(make(), IsSilent());
  for (const char* goal : {"", "--target user"}) {
    sh("cp -p bad/libused.so src");
    EXPECT_THAT(build(goal), Fails("error[symbol-unresolved]")) << goal;
    sh("cp -p good/libused.so src");
    EXPECT_THAT(build(goal), IsSilent()) << goal;
    sh("cp -p good/libused.so src");
    EXPECT_THAT(build(goal), AllOf(IsSilent(), Lacks("Linking"))) << "a healthy change needs no link";
  }
}

TEST_F(GateFreshness, APluginOutsideTheDefaultBuildIsCheckedWheneverItIsBuilt) {
  write("src/app.c", "int main(void) { return 0; }");
  project(R"(add_library(plugin MODULE EXCLUDE_FROM_ALL user.c)
    add_executable(app app.c ${MORE})
    set_target_properties(app PROPERTIES ENABLE_EXPORTS ON)
    add_dependencies(app plugin)
    verify_arch_and_symbols(plugin HOST app))");
  ASSERT_THAT(configure(), Exits(0));
  EXPECT_THAT(build("--target plugin"),
              Exits(0, "plugin is not checked yet: it depends on targets that are built later"));
  EXPECT_THAT(build("--target app"), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(build(), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(make("-DMORE=used.c"), IsSilent());
}

TEST_F(GateFreshness, WhatIsNamedAndCannotBeCheckedGetsALine) {
  project(R"(add_library(used SHARED used.c)
    add_custom_command(TARGET used POST_BUILD COMMAND mv $<TARGET_FILE:used> renamed.node)
    add_custom_target(crate ALL COMMAND true)
    verify_arch_and_symbols(used crate))");
  EXPECT_THAT(make(), Exits(0, "libused.so was not checked", "crate was not checked"));
  EXPECT_THAT(check("out"), Exits(0, "linkproof_add_test(PATHS)"));
}

TEST_F(GateFreshness, ALibraryThatOthersLinkIsCheckedByItself) {
  plainProject("add_library(user SHARED user.c)\nadd_executable(app app.c)\ntarget_link_libraries(app user)");
  const std::string main = "int user(void);\nint main(void) { return user(); }\n";
  write("src/app.c", main);
  ASSERT_THAT(configure(verifyAll()), Exits(0));
  EXPECT_THAT(build("--target user"), Fails("error[symbol-unresolved]", "needs  used"));
  write("src/hook.h", "#define HOOK(name) int name##ed(void) { return 0; }\n");
  write("src/body.h", "int used(void) { return 0; }\n");
  for (const char* callback :
       {"int used(void) { return 0; }\n", "#include <hook.h>\nHOOK(us)\n", "#include \"body.h\"\n"}) {
    write("src/app.c", callback + main);
    sh("touch src/user.c");
    ASSERT_THAT(configure("-DCMAKE_INCLUDE_CURRENT_DIR=ON"), Exits(0));
    EXPECT_THAT(build("--target user"), AllOf(IsSilent(), Exits(0, "built later"))) << callback;
    EXPECT_THAT(build(), IsSilent()) << callback;
  }
}

TEST_F(GateFreshness, ABuildIsKilledBetweenTheLinkAndItsCheck) {
  write("src/die", "if [ -e \"$1\" ]; then rm \"$1\"; kill -KILL 0; fi\n");
  project(R"(add_library(user SHARED user.c ${MORE})
    add_custom_command(TARGET user POST_BUILD COMMAND sh "${CMAKE_SOURCE_DIR}/die" "${CMAKE_SOURCE_DIR}/now" VERBATIM)
    verify_arch_and_symbols(user))");
  EXPECT_THAT(make("-G 'Unix Makefiles' -DMORE=used.c"), IsSilent());
  ASSERT_THAT(configure("-DMORE="), Exits(0));
  EXPECT_THAT(run("touch src/now src/user.c; setsid --fork --wait make -C out user || test ! -e src/now"),
              AllOf(Exits(0), Lacks("error[")));
  EXPECT_THAT(build("--target user"), Fails("error[symbol-unresolved]"));
}

TEST_F(GateFreshness, LinkProofMayBeLoadedAfterATargetsDirectoryHasEnded) {
  write("src/sub/CMakeLists.txt", "add_library(user SHARED ../user.c ${MORE})");
  plainProject("add_subdirectory(sub)\nfind_package(LinkProof REQUIRED)\nverify_arch_and_symbols(user)");
  ASSERT_THAT(configure(), Exits(0));
  EXPECT_THAT(build("--target user"), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(build(), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(make("-DMORE=../used.c"), IsSilent());
  EXPECT_THAT(build(), AllOf(IsSilent(), Lacks("Linking")));
}

TEST_F(GateFreshness, OddPathsAndInSourceBuildsWork) {
  project(kBroken);
  for (const std::string place : {"C#/p", "a$b"}) {
    const std::string start = "cd '" + place + "'; ";
    EXPECT_THAT(
        run("mkdir -p '" + place + "'; cp src/* '" + place + "'; " + start +
            R"(cmake -G Ninja -S . -B . "-DCMAKE_PREFIX_PATH=$BINARY_DIR" -DLINKPROOF_MODE=warn; ninja)"),
        Exits(0, "warning[symbol-unresolved]"));
    EXPECT_THAT(run(start + "ninja"), AllOf(IsSilent(), Lacks("libuser")));
    EXPECT_THAT(run(start + "echo 'strict = 1 1' >linkproof.toml; ninja"), Fails("linkproof.toml:1"));
  }
}

TEST_F(GateFreshness, NothingIsCheckedAgainWithoutAReason) {
  project("add_library(user SHARED user.c)\nverify_arch_and_symbols(user WARN_ONLY)");
  write("src/linkproof.toml", "version = 1\n");
  EXPECT_THAT(make(), Exits(0, "warning[symbol-unresolved]"));
  const std::string records = "stat -c %y $(find out -name '*.record')";
  for (const std::string change :
       {"touch src/.main.c.swp", "rm src/linkproof.toml; cmake --build out", "cmake out"}) {
    sh(change);
    const std::string before = sh(records);
    EXPECT_THAT(build(), AllOf(IsSilent(), Lacks("Linking"))) << change;
    EXPECT_EQ(sh(records), before) << change;
  }
}

TEST_F(GateFreshness, TheBuildDirectoryMayBeBehindASymlink) {
  project(R"(add_library(used SHARED used.c)
    add_executable(app main.c)
    target_link_libraries(app used)
    verify_arch_and_symbols(app SELF_CONTAINED STRICT))");
  sh("mkdir real; ln -s real out");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(GateFreshness, ALibraryThatOnlyTheSearchVariableFindsIsNamed) {
  sh("lib modules/libused.so 'int used(void) { return 0; }'");
  project("add_executable(app main.c)\ntarget_link_libraries(app used)\nverify_arch_and_symbols(app)");
  ASSERT_THAT(configure(), Exits(0));
  const std::string inShell =
      "export LIBRARY_PATH=$PWD/modules LD_LIBRARY_PATH=$PWD/modules; cmake --build out";
  EXPECT_THAT(run(inShell), Fails("error[library-not-found]", "only through LD_LIBRARY_PATH"));
  sh("{ " + inShell + R"( || true; } | grep -o 'library-path = \[.*\]' >src/linkproof.toml)");
  EXPECT_THAT(run(inShell), IsSilent());
}

TEST_F(GateFreshness, EightRunsOfAcceptAllCount) {
  sh(R"(for n in {1..8}; do lib lib$n.so "int gone$n(void); void* p = gone$n;"; done
        for n in {1..8}; do linkproof accept lib$n.so & done; wait)");
  EXPECT_EQ(verdict("lib?.so"), "");
  EXPECT_EQ(sh("ls linkproof*"), "linkproof.toml\n");
}

TEST_F(GateFreshness, AnEntryCoversALibraryUnderEachOfItsNames) {
  sh(R"(lib libv.so.1 'int gone(void); void* p = gone;'; mv libv.so.1{,.0}; ln -s libv.so.1.0 libv.so.1
        exe app 'int main(void) {}' libv.so.1 '-Wl,-rpath,$ORIGIN')");
  EXPECT_THAT(check("app"), Exits(1, "libv.so.1.0 (x86_64)"));
  EXPECT_EQ(verdict("--ignore symbol-unresolved:libv.so.1 app"), "");
  for (const std::string name : {"libv.so.1", "libv.so.1.0"}) {
    write("linkproof.toml", "version = 1\n[[accept]]\nrule = 'symbol-unresolved'\nfile = '" + name +
                                "'\narch = 'x86_64'\nsymbol = 'gone'\nexact = true\n");
    for (const char* input : {"app", "libv.so.1", "libv.so.1.0", "."})
      EXPECT_EQ(verdict(input), "") << name << " " << input;
  }
}

// Xcode runs only on a Mac, so LinkProof is only told that it is the generator.
TEST_F(GateFreshness, XcodeChecksTheInputsOfEachConfigurationBeforeTheLink) {
  sh("dylib src/release.dylib 'int used;'; ARCH=x86_64 dylib src/debug.dylib 'int used;'");
  plainProject(R"(set(CMAKE_GENERATOR Xcode)
    add_library(used SHARED IMPORTED)
    set_target_properties(used PROPERTIES IMPORTED_CONFIGURATIONS "DEBUG;RELEASE"
      IMPORTED_LOCATION_DEBUG "${CMAKE_SOURCE_DIR}/debug.dylib" IMPORTED_LOCATION_RELEASE "${CMAKE_SOURCE_DIR}/release.dylib")
    add_library(user SHARED user.c)
    target_link_libraries(user used))");
  ASSERT_THAT(configure(kMac + verifyAll() + "-G 'Ninja Multi-Config' \"-DCMAKE_BUILD_RPATH=$PWD/src\""),
              Exits(0));
  EXPECT_THAT(build("--config Debug"),
              AllOf(Fails("error[arch-mismatch]", "debug.dylib"), Lacks(" link any ")));
  EXPECT_THAT(build("--config Release"), IsSilent());
}

// For iOS, CMake leaves a variable in each path, which Xcode sets for the steps that it runs.
TEST_F(GateFreshness, XcodesPlatformNameIsFilledIn) {
  project("add_library(user SHARED user.c)\nverify_arch_and_symbols(user)");
  ASSERT_THAT(configure("-G Ninja"), Exits(0));
  sh(R"(lib out/Debug-iphoneos/libuser.so '' src/user.c
        sed -i 's|/libuser|/Debug${EFFECTIVE_PLATFORM_NAME}&|' out/CMakeFiles/LinkProof/config-.files)");
  EXPECT_THAT(run("EFFECTIVE_PLATFORM_NAME=-iphoneos linkproof cmake-step out/CMakeFiles/LinkProof/requests "
                  "built config- user"),
              Fails("error[symbol-unresolved]"));
  EXPECT_THAT(check("out"), Exits(1, "Debug-iphoneos/libuser.so", "needs  used"));
}

using CondaFortran = Consumer;

// CMake has a launcher for Fortran's links from 4.1.
TEST_F(CondaFortran, AFailedLinkIsExplained) {
  write("src/main.f90",
        "program p\ninterface\nsubroutine used() bind(c)\nend subroutine\nend interface\ncall used()\nend "
        "program\n");
  project("add_library(used STATIC used.c)\nadd_executable(app main.f90)\nverify_arch_and_symbols(app)",
          "C Fortran");
  const std::string make =
      R"("$TOOLS/cmake-4/bin/cmake" -S src -B out "-DCMAKE_PREFIX_PATH=$BINARY_DIR"; ninja -C out used app)";
  EXPECT_THAT(run(make), Fails("error[symbol-unresolved]", "target_link_libraries(app PRIVATE used)"));
  append("target_link_libraries(app PRIVATE used)");
  EXPECT_THAT(run(make + "; out/app"), IsSilent());
}

}  // namespace
}  // namespace linkproof
