#include "support/consumer.h"

namespace linkproof {
namespace {

using VerifyAll = Consumer;

TEST_F(VerifyAll, ASharedLibraryMayLeaveASymbolOnlyToWhatLoadsIt) {
  plainProject("add_library(user SHARED user.c)\nadd_executable(never EXCLUDE_FROM_ALL main.c)");
  EXPECT_THAT(make(verifyAll()), Fails("error[symbol-unresolved]", "needs  used"));
  write("src/app.c", "int user(void); int used(void) { return 0; } int main(void) { return user(); }");
  append("add_executable(app app.c)\ntarget_link_libraries(app user)");
  EXPECT_THAT(make(), IsSilent());
  EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Linking")));
}

TEST_F(VerifyAll, AKnownModuleFailsTheBuild) {
  write("src/m.c", "int gone(void); int PyInit_m(void) { return gone(); }");
  write("src/sub/CMakeLists.txt",
        "add_library(m MODULE ../m.c)\nset_target_properties(m PROPERTIES PREFIX \"\")");
  plainProject("add_subdirectory(sub)");
  EXPECT_THAT(make(verifyAll()), Fails("error[symbol-unresolved]", "needs  gone"));
  EXPECT_THAT(build(), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(make("'-DLINKPROOF_OPTIONS=ALLOW_UNDEFINED;gone'"), IsSilent());
}

TEST_F(VerifyAll, ItChecksPropagationToo) {
  write("src/sub/CMakeLists.txt",
        "set(CMAKE_OSX_ARCHITECTURES x86_64 CACHE STRING \"\" FORCE)\nadd_library(used SHARED ../used.c)");
  plainProject("add_subdirectory(sub)");
  EXPECT_THAT(configure(kMac + verifyAll()), Fails("error[arch-not-propagated]: used"));
}

using RealProject = VerifyAll;

TEST_F(RealProject, GoogleTestBuildsSilentlyAndByteForByteTheSame) {
  sh("rm -r src; cp -r /usr/src/googletest src");
  for (const std::string shared : {"OFF", "ON"}) {
    const std::string sums = "find out/lib -type f | sort | xargs sha256sum";
    EXPECT_THAT(remake("-DBUILD_SHARED_LIBS=" + shared), Exits(0));
    const std::string without = sh(sums);
    EXPECT_THAT(remake("-DBUILD_SHARED_LIBS=" + shared + verifyAll()),
                AllOf(IsSilent(), Exits(0, "LinkProof")));
    EXPECT_THAT(build(), AllOf(IsSilent(), Lacks("Building"), Lacks("Linking")));
    EXPECT_EQ(sh(sums), without);
  }
}

TEST_F(VerifyAll, AnExecutableThatAModuleLinksIsItsHost) {
  write("src/plugin.c", "int used(void), dropped(void); int run(void) { return used() + dropped(); }");
  write("src/dropped.c", "int dropped(void) { return 0; }");
  plainProject(R"(add_executable(app main.c used.c ${MORE})
    set_target_properties(app PROPERTIES ENABLE_EXPORTS ON)
    add_library(plugin MODULE plugin.c)
    target_link_libraries(plugin app))");
  EXPECT_THAT(make(verifyAll()), Fails("error[symbol-unresolved]", "needs  dropped"));
  EXPECT_THAT(make("-DMORE=dropped.c"), IsSilent());
}

TEST_F(VerifyAll, ALibraryWithASoversionStandsAloneUnlessAProgramHereCompletesIt) {
  plainProject("add_library(user SHARED user.c)\nset_target_properties(user PROPERTIES SOVERSION 0)");
  EXPECT_THAT(make(verifyAll()), Fails("error[symbol-unresolved]", "needs  used", "user.c.o"));
  write("src/app.c", "int user(void); int used(void) { return 0; } int main(void) { return user(); }");
  append("add_executable(app app.c)\ntarget_link_libraries(app user)");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(VerifyAll, NoHostSuppliesAPluginsOwnVtable) {
  write("src/plugin.h", "struct Plugin { virtual const char* metaObject() const; int start(); };\n");
  write("src/plugin.cpp",
        "#include \"plugin.h\"\nint Plugin::start() { return 0; }\n"
        "extern \"C\" __attribute__((visibility(\"default\"))) void* make() { return new Plugin; }");
  write("src/moc.cpp", "#include \"plugin.h\"\nconst char* Plugin::metaObject() const { return \"\"; }");
  plainProject("set(CMAKE_CXX_VISIBILITY_PRESET hidden)\nadd_library(plugin MODULE plugin.cpp ${MORE})",
               "CXX");
  EXPECT_THAT(make(verifyAll()),
              Fails("error[symbol-unresolved]", "vtable for Plugin", "key-function-missing"));
  EXPECT_THAT(make("-DMORE=moc.cpp"), IsSilent());
}

TEST_F(VerifyAll, APluginMayLeaveToItsProgramOnlyWhatTheBuildDoesNotDefine) {
  write("src/plugin.c", "int of_the_program(void);\nint plugin(void) { return of_the_program(); }\n");
  plainProject("add_library(plugin MODULE plugin.c)");
  EXPECT_THAT(
      make(verifyAll()),
      AllOf(Exits(0, "warning[underlinked]", "plugin.c.o", "HOST in LINKPROOF_OPTIONS"), Lacks("--host")));
  plainProject("add_library(used SHARED used.c)\nadd_library(user MODULE user.c)");
  EXPECT_THAT(make(), Fails("error[symbol-unresolved]", "user.c.o", "[library-not-linked]"));
  append("target_link_libraries(user used)");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(VerifyAll, TheOddMemberIsTheOneThatTheProjectDidNotAskFor) {
  plainProject(R"(add_custom_command(OUTPUT odd.o COMMAND ${ODD} -c "${CMAKE_SOURCE_DIR}/user.c" -o odd.o)
    add_library(used STATIC "${CMAKE_BINARY_DIR}/odd.o" used.c))");
  EXPECT_THAT(make(kArm64Linux + verifyAll() + "-DODD=gcc"),
              Fails("odd.o, which is built for x86_64", "compile odd.o for arm64"));
  EXPECT_THAT(remake(kArm64Linux + verifyAll() + "-DODD=aarch64-linux-gnu-gcc"), IsSilent());
}

TEST_F(VerifyAll, ItCanTestTheInstallTree) {
  plainProject(
      "add_library(used SHARED used.c)\nadd_executable(app main.c)\ntarget_link_libraries(app "
      "used)\ninstall(TARGETS used app)");
  EXPECT_THAT(make(verifyAll() + "-DLINKPROOF_INSTALL_TEST=ON -DCMAKE_INSTALL_PREFIX=/opt/p"), IsSilent());
  EXPECT_THAT(test(), Fails("error[library-not-found]"));
  EXPECT_THAT(make("'-DCMAKE_INSTALL_RPATH=$ORIGIN/../lib'"), IsSilent());
  EXPECT_THAT(test(), IsSilent());
}

TEST_F(VerifyAll, ASharedLibraryMustNotLeanOnItsNeighbour) {
  write("src/app.c", "int user(void), used(void); int main(void) { return user() + used(); }");
  plainProject(R"(add_library(used SHARED used.c)
    add_library(user SHARED user.c)
    add_executable(app app.c)
    target_link_libraries(app user used))");
  EXPECT_THAT(make(verifyAll()),
              Fails("error[symbol-unresolved]", "target_link_libraries(user PRIVATE used)"));
  append("target_link_libraries(user PRIVATE used)");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(VerifyAll, AJniModuleHasAKnownHost) {
  write("src/jni.cpp", "int gone();\nextern \"C\" int JNI_OnLoad() { return gone(); }\n");
  write("src/gone.cpp", "int gone() { return 0; }\n");
  plainProject("add_library(jni MODULE jni.cpp ${MORE})", "CXX");
  EXPECT_THAT(make(verifyAll()), Fails("error[symbol-unresolved]", "gone()"));
  EXPECT_THAT(make("-DMORE=gone.cpp"), IsSilent());
}

TEST_F(VerifyAll, OneTargetsInstallRunPathExcusesNoOther) {
  plainProject(R"(add_library(used SHARED used.c)
    add_executable(staged main.c)
    target_link_libraries(staged used)
    set_target_properties(staged PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
    add_executable(app main.c)
    target_link_libraries(app -L../src/prebuilt -lpre))");
  sh("lib src/prebuilt/libpre.so 'int used(void) { return 0; }'");
  EXPECT_THAT(make(verifyAll()), Fails("error[library-not-found]", "app (x86_64)", "libpre.so"));
  EXPECT_THAT(make("\"-DCMAKE_BUILD_RPATH=$PWD/src/prebuilt\""), IsSilent());
  EXPECT_THAT(run("\"$(find out -type f -name app)\""), Exits(0));
}

TEST_F(VerifyAll, TheBuildKnowsWhichPythonItFound) {
  plainProject(
      "find_package(Python REQUIRED Interpreter Development.Module)\nPython_add_library(fast MODULE fast.c)");
  const auto with = [&](const std::string& entry, const std::string& call) {
    write("src/fast.c", "void* " + call + "(void);\nvoid* " + entry + "(void) { return " + call + "(); }\n");
    return make(verifyAll() + "-DPython_EXECUTABLE=/usr/bin/python3");
  };
  EXPECT_THAT(with("PyInit_fast", "PyString_FromString"),
              Fails("error[", "PyString_FromString", "Python 3.11"));
  EXPECT_THAT(with("PyInit_other", "PyDict_New"), Fails("error[module-init-missing]"));
  EXPECT_THAT(with("PyInit_fast", "PyDict_New"), IsSilent());
}

TEST_F(VerifyAll, WhatCouldNotBeCheckedGetsOneLine) {
  sh("export CC=aarch64-linux-gnu-gcc; lib pre/libfar.so.1 'int far;'; lib src/libpre.so 'int used(void) { "
     "return 0; }' pre/libfar.so.1");
  plainProject("add_executable(app main.c)\ntarget_link_libraries(app ${CMAKE_SOURCE_DIR}/libpre.so)");
  EXPECT_THAT(make(kArm64Linux + verifyAll()),
              AllOf(Exits(0, "unverified[library-not-found]: ", "for details, run: linkproof check"),
                    Lacks("needs  ")));
  EXPECT_THAT(check("out"), Exits(0, "needs  libfar.so.1"));
}

}  // namespace
}  // namespace linkproof
