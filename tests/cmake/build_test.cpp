// verify_arch_and_symbols inside a build.
#include "support/consumer.h"

namespace linkproof {
namespace {

class Build : public Consumer {
 protected:
  static constexpr const char* kBroken = "add_library(user SHARED user.c)\n";
  static constexpr const char* kHealthy =
      "add_library(used SHARED used.c)\nadd_library(user SHARED user.c)\ntarget_link_libraries(user PRIVATE "
      "used)\n";
};

TEST_F(Build, AFindingFailsEveryBuildUntilItIsMended) {
  project(std::string(kBroken) + "verify_arch_and_symbols(user)");
  EXPECT_THAT(make(), Fails("error[symbol-unresolved]", "needs  used", "from   user.c.o"));
  EXPECT_THAT(build("--target user"), Fails("error[symbol-unresolved]"));
  append("target_sources(user PRIVATE used.c)");
  EXPECT_THAT(make(), IsSilent());
  EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Linking")));
}

TEST_F(Build, ItCanBeCalledFromAnyDirectoryAtAnyTime) {
  write("src/sub/CMakeLists.txt", "add_library(user SHARED ../user.c)\nadd_library(ns::user ALIAS user)");
  write("src/checks/CMakeLists.txt", "verify_arch_and_symbols(user)");
  for (const std::string body : {"add_subdirectory(sub)\nverify_arch_and_symbols(ns::user)",
                                 "verify_arch_and_symbols(user)\nadd_subdirectory(sub)",
                                 "add_subdirectory(checks)\nadd_library(user SHARED user.c)",
                                 "add_library(user SHARED user.c)\nadd_subdirectory(checks)"}) {
    project(body);
    EXPECT_THAT(remake(), Fails("error[symbol-unresolved]")) << body;
    EXPECT_THAT(build(), Fails("error[symbol-unresolved]")) << body;
    append("add_library(used SHARED used.c)\ntarget_link_libraries(user PRIVATE $<$<BOOL:1>:used>)");
    EXPECT_THAT(make(), IsSilent()) << body;
    EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Linking"))) << body;
  }
}

TEST_F(Build, EveryKindOfTargetIsAccepted) {
  project(std::string(kHealthy) + R"(
    add_library(static STATIC user.c)
    add_library(objects OBJECT user.c)
    target_link_libraries(static PRIVATE used)
    target_link_libraries(objects PRIVATE used)
    add_library(headers INTERFACE)
    add_library(module MODULE used.c)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE used headers $<$<CONFIG:None>:absent>)
    find_library(Z z REQUIRED)
    add_library(prebuilt UNKNOWN IMPORTED)
    set_target_properties(prebuilt PROPERTIES IMPORTED_LOCATION "${Z}")
    verify_arch_and_symbols(user static objects headers module app prebuilt STRICT)
    verify_arch_propagation())");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(Build, AMistypedArgumentOrTargetIsNamed) {
  const std::pair<std::string, std::string> calls[] = {
      {"verify_arch_and_symbols(usr)", "'usr'"},
      {"verify_arch_and_symbols(user STRCT)", "'STRCT'"},
      {"verify_arch_and_symbols(user ALLOW_UNDEFINED x WARNONLY)", "'WARNONLY'"},
      {"verify_arch_and_symbols(user HOST)", "HOST needs a value"},
      {"verify_arch_and_symbols(user HOST pyton)", "'pyton'"},
      {"verify_arch_and_symbols(user IGNORE underlinkd)", "'underlinkd'"},
      {"verify_arch_and_symbols(user ARCHITECTURES arm46)", "'arm46'"},
      {"verify_arch_and_symbols()", "no target"},
      {"verify_arch_propagation(HOST_TOOL user)", "'HOST_TOOL'"},
      {"verify_arch_propagation(HOST_TOOLS gen)", "'gen'"},
      {"linkproof_forward_toolchain(out MESON)", "MESON"},
      {"linkproof_add_test(NAME t)", "one of TARGETS"},
      {"linkproof_add_test(NAME t TARGETS usr)", "'usr'"}};
  for (const auto& [call, named] : calls) {
    project(kBroken + call);
    EXPECT_THAT(configure(), Fails(named)) << call;
  }
  EXPECT_THAT(configure("-DLINKPROOF_MODE=loud"), Fails("'loud'"));
}

TEST_F(Build, ATeamCanAdoptItGradually) {
  project(std::string(kBroken) + "verify_arch_and_symbols(user ${OPTIONS})");
  EXPECT_THAT(make("-DLINKPROOF_MODE=warn"), Exits(0, "warning[symbol-unresolved]"));
  EXPECT_THAT(make("-DLINKPROOF_MODE=off"), IsSilent());
  EXPECT_THAT(make("-DLINKPROOF_MODE=error"), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(remake("-DOPTIONS=WARN_ONLY"), Exits(0, "warning[symbol-unresolved]"));
  EXPECT_THAT(make("'-DOPTIONS=ALLOW_UNDEFINED;us*;a b\"$c'"), IsSilent());
  EXPECT_THAT(make("'-DOPTIONS=IGNORE;symbol-unresolved:used'"), IsSilent());
}

TEST_F(Build, ATreeThatIsNotMeantToRunFindsLibrariesWhereTheyWereLinkedFrom) {
  project(std::string(kHealthy) +
          "set_target_properties(used PROPERTIES LIBRARY_OUTPUT_DIRECTORY far RUNTIME_OUTPUT_DIRECTORY "
          "far)\nverify_arch_and_symbols(user)");
  for (const std::string& arguments :
       {std::string("-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON"), std::string("-DCMAKE_SKIP_BUILD_RPATH=ON"),
        kMac + std::string("-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON"), std::string(kMinGw)}) {
    EXPECT_THAT(remake(arguments), IsSilent()) << arguments;
  }
}

TEST_F(Build, ACrossBuildBindsToTheCompilersOwnLibraries) {
  write("src/a.cpp", "#include <iostream>\nint main() { std::cout << 1; }");
  project("add_executable(app a.cpp)\nverify_arch_and_symbols(app ${OPTIONS})", "CXX");
  EXPECT_THAT(make(kArm64Linux + std::string("-DOPTIONS=STRICT")), IsSilent());
  EXPECT_THAT(remake(kMinGw), IsSilent());
  project(std::string(kBroken) + "verify_arch_and_symbols(user)");
  EXPECT_THAT(remake(kArm64Linux), Fails("error[symbol-unresolved]", "(arm64)"));
}

TEST_F(Build, AnExecutableThatAPluginLinksIsItsHost) {
  write("src/app.c", "int used(void) { return 0; }\nint main(void) { return 0; }");
  project(R"(add_executable(app app.c)
    set_target_properties(app PROPERTIES ENABLE_EXPORTS ON)
    add_library(plugin MODULE user.c)
    target_link_libraries(plugin PRIVATE app)
    verify_arch_and_symbols(plugin STRICT))");
  EXPECT_THAT(make(kMac), IsSilent());
  EXPECT_THAT(remake(), IsSilent());
  write("src/app.c", "int main(void) { return 0; }");
  EXPECT_THAT(build(), Fails("error[symbol-unresolved]"));
}

TEST_F(Build, AHostMayDependOnItsPlugin) {
  write("src/app.c", "int used(void) { return 0; }\nint main(void) { return 0; }");
  project(R"(add_library(plugin MODULE user.c)
    verify_arch_and_symbols(plugin HOST app)
    add_executable(app app.c)
    set_target_properties(app PROPERTIES ENABLE_EXPORTS ON)
    add_dependencies(app plugin))");
  EXPECT_THAT(make(), IsSilent());
  write("src/app.c", "int main(void) { return 0; }");
  EXPECT_THAT(build(), Fails("error[symbol-unresolved]"));
}

TEST_F(Build, TheCheckComesAfterTheProjectsOwnSteps) {
  project(std::string(kHealthy) + R"(verify_arch_and_symbols(user)
    add_custom_command(TARGET user POST_BUILD COMMAND patchelf --remove-rpath $<TARGET_FILE:user> VERBATIM))");
  EXPECT_THAT(make(), Fails("error[library-not-found]"));
}

TEST_F(Build, TheUsersLauncherStillRunsOnce) {
  write("launcher", "#!/bin/sh\necho launched >>\"$(dirname \"$0\")/calls\"\nexec \"$@\"\n");
  sh("chmod +x launcher");
  project("add_executable(app main.c)\nverify_arch_and_symbols(app)\nverify_arch_propagation()");
  EXPECT_THAT(configure("\"-DCMAKE_C_LINKER_LAUNCHER=$PWD/launcher\""), Exits(0));
  sh("rm -f calls");
  EXPECT_THAT(build(), Fails("error[symbol-unresolved]", "does not link"));
  EXPECT_EQ(read("calls"), "launched\n");
}

TEST_F(Build, ANewerPrebuiltLibraryIsAWarningUnlessSelfContained) {
  sh("OS=macos14 dylib brew/libused.dylib 'int used;'");
  project(std::string(kBroken) +
          "target_link_libraries(user PRIVATE "
          "\"${CMAKE_SOURCE_DIR}/../brew/libused.dylib\")\nverify_arch_and_symbols(user ${OPTIONS})");
  EXPECT_THAT(make(kMac), Exits(0, "warning[min-os-too-new]", "macOS 14.0"));
  EXPECT_THAT(make("\"-DOPTIONS=SELF_CONTAINED;LIBRARY_PATH;$PWD/brew\""), Fails("error[min-os-too-new]"));
}

TEST_F(Build, TheSameHoldsForAPrebuiltArchive) {
  sh("OS=macos14 macobj u.o 'int used;'; macar src/libused.a u.o");
  project(std::string(kBroken) +
          "target_link_libraries(user PRIVATE "
          "\"${CMAKE_SOURCE_DIR}/libused.a\")\nverify_arch_and_symbols(user ${OPTIONS})");
  EXPECT_THAT(make(kMac), Exits(0, "warning[min-os-too-new]"));
  EXPECT_THAT(make("-DOPTIONS=SELF_CONTAINED"), Fails("error[min-os-too-new]"));
}

TEST_F(Build, SelfContainedAllowsTheProjectsOwnLibraries) {
  project(std::string(kHealthy) + "verify_arch_and_symbols(user SELF_CONTAINED)");
  EXPECT_THAT(make(), IsSilent());
  append("target_link_libraries(user PRIVATE -Wl,--no-as-needed gflags)");
  EXPECT_THAT(make(), Fails("error[external-dependency]", "libgflags"));
}

TEST_F(Build, TheObjectThatAsksForAnExecutableStackIsNamed) {
  write("src/fast.s", "nop\n");
  project("add_library(m MODULE used.c fast.s)\nverify_arch_and_symbols(m)", "C ASM");
  EXPECT_THAT(make(), Fails("error[executable-stack]", "from   fast.s.o"));
  append("target_link_options(m PRIVATE -Wl,-z,noexecstack)");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(Build, XcodesStandardArchitecturesAreNoName) {
  project(
      "add_library(used SHARED used.c)\nset_target_properties(used PROPERTIES OSX_ARCHITECTURES arm64)\n"
      "set(CMAKE_OSX_ARCHITECTURES "
      "\"$(ARCHS_STANDARD)\")\nverify_arch_propagation()\nverify_arch_and_symbols(used)");
  EXPECT_THAT(make(kMac), IsSilent());
}

TEST_F(Build, WithNoLauncherTheInputsAreCheckedBeforeTheLink) {
  // Xcode runs only on a Mac, so here LinkProof is only told that it is the generator.
  project(std::string(kHealthy) +
          "set_target_properties(used PROPERTIES OSX_ARCHITECTURES x86_64)\n"
          "verify_arch_and_symbols(user)\nset(CMAKE_GENERATOR Xcode)");
  EXPECT_THAT(make(kMac), AllOf(Fails("error[arch-mismatch]", "target used"), Lacks("linkproof link")));
}

TEST_F(Build, AClangClLinkIsChecked) {
  project(
      "add_library(user SHARED user.c)\ntarget_link_libraries(user PRIVATE "
      "\"${CMAKE_SOURCE_DIR}/used.lib\")\n"
      "verify_arch_and_symbols(user)");
  const std::string clangCl =
      " -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=clang-cl-19 -DCMAKE_LINKER=$(command -v lld-link-19)"
      " -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DCMAKE_C_STANDARD_LIBRARIES= -DCMAKE_C_FLAGS_DEBUG="
      " '-DCMAKE_SHARED_LINKER_FLAGS=/noentry /nodefaultlib /manifest:no'";
  const auto prebuild = [&](const std::string& source) {
    sh("winobj used.obj '" + source + "'; llvm-lib-19 /out:src/used.lib used.obj");
  };
  prebuild("int other;");
  EXPECT_THAT(make(clangCl), Fails("error[symbol-unresolved]", "from   user.c.obj"));
  prebuild("int used(void) { return 0; }");
  EXPECT_THAT(build(), IsSilent());
}

TEST_F(Build, OnGitHubAFindingPointsAtItsTargetsLine) {
  project(std::string(kBroken) + "verify_arch_and_symbols(user)");
  EXPECT_THAT(configure(), Exits(0));
  EXPECT_THAT(run("GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD cmake --build out"),
              Fails("\n::error file=src/CMakeLists.txt,line=6,"));
}

TEST_F(Build, ParallelReportsAreWholeAndNoneIsLost) {
  project(
      "foreach(i RANGE 1 32)\nadd_library(u${i} SHARED user.c)\nverify_arch_and_symbols(u${i} "
      "WARN_ONLY)\nendforeach()");
  EXPECT_THAT(configure(), Exits(0));
  EXPECT_EQ(
      sh(R"(cmake --build out -j32 | grep -A8 'warning\[' | grep -cE 'will not load: undefined symbol used$|^  needs  used$|^  from   user.c.o$|^  fix    ')"),
      "128\n");
}

TEST_F(Build, NoVariableLeaksAndOddPathsWork) {
  project(std::string(kHealthy) + R"(get_cmake_property(before VARIABLES)
    verify_arch_and_symbols(user)
    verify_arch_propagation()
    get_cmake_property(after VARIABLES)
    list(REMOVE_ITEM after before ${before})
    list(FILTER before INCLUDE REGEX "^_?linkproof")
    message(STATUS "leaked [${after}${before}]"))");
  EXPECT_THAT(
      run(R"(mv src "é 's"; cmake -S "é 's" -B "ü 'b" "-DCMAKE_PREFIX_PATH=$BINARY_DIR"; cmake --build "ü 'b")"),
      AllOf(IsSilent(), Exits(0, "leaked []")));
}

TEST_F(Build, ASymbolInCapitalsIsNoMistypedKeyword) {
  write("src/user.c", "extern int ARCHIVE, STRUCT, HOSTS; int* p[] = {&ARCHIVE, &STRUCT, &HOSTS};");
  project(std::string(kBroken) + "verify_arch_and_symbols(user ALLOW_UNDEFINED ARCHIVE STRUCT ${MORE})");
  EXPECT_THAT(make("-DMORE=HOSTS"), Fails("'HOSTS'", "HOST[S]"));
  EXPECT_THAT(make("-DMORE=STRCIT"), Fails("'STRCIT'", "STRICT?"));
  EXPECT_THAT(make("'-DMORE=HOST[S]'"), IsSilent());
}

TEST_F(Build, TheCopyThatWasLinkedTellsWhatAnIgnoredLibraryLacks) {
  sh("lib stubs/libopt.so 'int used(void) { return 0; }' -Wl,-soname,libopt.so.1");
  project(std::string(kBroken) +
          R"(target_link_libraries(user PRIVATE "${CMAKE_SOURCE_DIR}/../stubs/libopt.so")
    verify_arch_and_symbols(user IGNORE library-not-found:libopt*))");
  EXPECT_THAT(make(), IsSilent());
  write("src/user.c", "int used(void), dropped(void);\nint user(void) { return used() + dropped(); }\n");
  EXPECT_THAT(build(), AllOf(Fails("error[symbol-unresolved]", "needs  dropped"), Lacks("needs  used")));
}

TEST_F(Build, RunsOnNamesTheObjectThatIsTooNew) {
  write("src/join.c", "int pthread_join(); void* join = pthread_join;");
  project(
      "add_library(used SHARED used.c join.c)\nverify_arch_and_symbols(used STRICT RUNS_ON macos-11.0 "
      "${SPEC})");
  EXPECT_THAT(make("-DSPEC=rhel-8"), Fails("error[min-os-too-new]", "pthread_join", "from   join.c.o"));
  EXPECT_THAT(make("-DSPEC=rhel-9"), IsSilent());
  EXPECT_THAT(configure("-DSPEC=rehl-9"), Fails("'rhel-9'"));
}

TEST_F(Build, ASelfContainedTargetMustNotBeTunedForThisMachine) {
  write("src/sub/CMakeLists.txt", "add_compile_options(${TUNING})\nadd_library(used STATIC ../used.c)");
  project(
      "add_subdirectory(sub)\nadd_executable(app main.c)\ntarget_link_libraries(app "
      "used)\nverify_arch_and_symbols(app ${HOW})");
  EXPECT_THAT(make("-DTUNING=-march=native"), IsSilent());
  EXPECT_THAT(make("-DHOW=SELF_CONTAINED"),
              Exits(0, "warning[arch-mismatch]", "-march=native in target used"));
  EXPECT_THAT(make("-DTUNING=-mtune=native"), IsSilent());
}

}  // namespace
}  // namespace linkproof
