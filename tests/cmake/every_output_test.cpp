// Whatever is built gets checked, however it was asked for, and again when something that it loads changes.
#include "support/consumer.h"

namespace linkproof {
namespace {

class GateOutputs : public Consumer {
 protected:
  /// A Python module in a subdirectory.
  void module(const std::string& body, const std::string& lines = "") const {
    write("src/m.c", "int used(void); int PyInit_m(void) { return " + body + "; }");
    write("src/sub/CMakeLists.txt",
          "add_library(m MODULE ../m.c)\nset_target_properties(m PROPERTIES PREFIX \"\")\n" + lines);
  }

  static size_t count(const Result& result, const std::string& part) {
    size_t found = 0;
    for (size_t at = result.output.find(part); at != std::string::npos; at = result.output.find(part, at + 1))
      ++found;
    return found;
  }

  static constexpr const char* kNamed = "if(NAMED)\nverify_arch_and_symbols(m)\nendif()\n";
};

TEST_F(GateOutputs, OneTargetAlone) {
  project(std::string("add_subdirectory(sub)\n") + kNamed);
  for (const std::string& way : {verifyAll(), std::string("-DNAMED=ON")}) {
    module("used()", "add_custom_command(TARGET m POST_BUILD COMMAND strip $<TARGET_FILE:m>)");
    sh("rm -rf out");
    ASSERT_THAT(configure(way), Exits(0));
    EXPECT_THAT(build("--target m"), Fails("error[symbol-unresolved]", "needs  used")) << way;
    EXPECT_THAT(build("--target m"), Fails("error[symbol-unresolved]")) << way;
    const Result warned = make("-DLINKPROOF_MODE=warn");
    EXPECT_THAT(warned, Exits(0));
    EXPECT_EQ(count(warned, "warning[symbol-unresolved]"), 1U) << warned;
    module("0");
    EXPECT_THAT(make("-DLINKPROOF_MODE=error"), IsSilent()) << way;
    EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Linking"))) << way;
  }
}

TEST_F(GateOutputs, ATargetOutsideTheDefaultBuild) {
  module("used()",
         "set_target_properties(m PROPERTIES EXCLUDE_FROM_ALL ON)\n"
         "target_link_options(m PRIVATE LINKER:-undefined,dynamic_lookup)");
  plainProject("add_subdirectory(sub)");
  EXPECT_THAT(make(kMac + verifyAll()), IsSilent());
  EXPECT_THAT(build("--target m"), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(configure("'-DLINKPROOF_OPTIONS=ALLOW_UNDEFINED;used'"), Exits(0));
  EXPECT_THAT(build("--target m"), IsSilent());
}

TEST_F(GateOutputs, APostBuildStepMayStillMendIt) {
  sh("mkdir far; gcc -shared -fPIC src/used.c -o far/libused.so");
  plainProject(R"(add_executable(app main.c)
    target_link_libraries(app "-L\"${CMAKE_SOURCE_DIR}/../far\"" -lused)
    set_target_properties(app PROPERTIES BUILD_RPATH $ORIGIN)
    add_custom_command(TARGET app POST_BUILD COMMAND strip $<TARGET_FILE:app>))");
  ASSERT_THAT(configure(verifyAll()), Exits(0));
  EXPECT_THAT(build("--target app"), Fails("error[library-not-found]"));
  append(
      R"(add_custom_command(TARGET app POST_BUILD COMMAND cp "${CMAKE_SOURCE_DIR}/../far/libused.so" $<TARGET_FILE_DIR:app>))");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(GateOutputs, ADependencyChangesWithNoNewLink) {
  const std::string links = "add_library(used SHARED ../used.c)\ntarget_link_libraries(m PRIVATE used)\n";
  project(std::string("set(CMAKE_LINK_DEPENDS_NO_SHARED ON)\nadd_subdirectory(sub)\n") + kNamed);
  module("used()", links + "if(BESIDE)\nverify_arch_and_symbols(m)\nendif()");
  for (const std::string& way : {verifyAll(), std::string("-DNAMED=ON"), std::string("-DBESIDE=ON")}) {
    write("src/used.c", "int used(void) { return 0; }");
    EXPECT_THAT(remake(way), IsSilent()) << way;
    EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Linking"))) << way;
    write("src/used.c", "int renamed(void) { return 0; }");
    EXPECT_THAT(build(), Fails("error[symbol-unresolved]")) << way;
    EXPECT_THAT(build(), Fails("error[symbol-unresolved]")) << way;
    write("src/used.c", "int used(void) { return 1; }");
    EXPECT_THAT(build(), IsSilent()) << way;
  }
}

TEST_F(GateOutputs, APrebuiltLibraryChangesBehindCMakesBack) {
  const std::string prebuild = "mkdir -p far; gcc -shared -fPIC src/used.c -o far/libused.so";
  sh(prebuild);
  project(R"(add_executable(app main.c)
    target_link_directories(app PRIVATE "${CMAKE_SOURCE_DIR}/../far")
    target_link_libraries(app used)
    verify_arch_and_symbols(app))");
  EXPECT_THAT(make(), IsSilent());
  sh(prebuild + " -Dused=renamed");
  EXPECT_THAT(build(), Fails("used"));
  sh(prebuild);
  EXPECT_THAT(build(), IsSilent());
}

TEST_F(GateOutputs, WhatCannotBeReadIsUnverified) {
  plainProject(
      "add_library(used SHARED used.c)\n"
      "add_custom_command(TARGET used POST_BUILD COMMAND mv $<TARGET_FILE:used> renamed.node)");
  EXPECT_THAT(make(verifyAll()), Exits(0, "unverified[file-unreadable]", "libused.so was not checked"));
  EXPECT_THAT(make("-DLINKPROOF_OPTIONS=STRICT"), Fails("unverified[file-unreadable]", "libused.so"));

  plainProject(
      "add_executable(app main.c used.c)\ntarget_link_options(app PRIVATE -nostdlib LINKER:--no-entry)");
  const std::string wasm = verifyAll() +
                           "-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_C_COMPILER=clang-19 "
                           "-DCMAKE_C_COMPILER_TARGET=wasm32 -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY";
  EXPECT_THAT(remake(wasm), Exits(0, "unverified[file-unreadable]", "app was not checked"));
  EXPECT_THAT(make("-DLINKPROOF_OPTIONS=STRICT"), Fails("unverified[file-unreadable]"));
}

TEST_F(GateOutputs, ItsOwnDirectoryMayBeDeleted) {
  module("used()");
  plainProject("add_subdirectory(sub)");
  ASSERT_THAT(configure(verifyAll() + "-DLINKPROOF_MODE=warn"), Exits(0));
  sh("rm -r out/CMakeFiles/LinkProof");
  EXPECT_THAT(build(), Exits(0, "warning[symbol-unresolved]"));
}

TEST_F(GateOutputs, UndoingAMistakeLinksAgain) {
  module("used()", "target_sources(m PRIVATE ${MORE})\nif(BESIDE)\nverify_arch_and_symbols(m)\nendif()");
  project("add_subdirectory(sub)");
  for (const std::string& way : {verifyAll(), std::string("-DBESIDE=ON")}) {
    EXPECT_THAT(remake(way + " -DMORE=../used.c"), IsSilent()) << way;
    EXPECT_THAT(make("-DMORE="), Fails("error[symbol-unresolved]")) << way;
    EXPECT_THAT(make("-DMORE=../used.c"), IsSilent()) << way;
    EXPECT_EQ(verdict("$(find out -name m.so)"), "") << way;
  }
}

}  // namespace
}  // namespace linkproof
