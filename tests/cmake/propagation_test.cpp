// These run with lld, and again with Apple's own linker.
#include "support/consumer.h"

namespace linkproof {
namespace {

class Propagation : public Consumer {
 protected:
  static constexpr const char* kUniversal = " '-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64'";

  void subproject(const std::string& line) const {
    write("src/sub/CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(Sub C)\n" + line +
                                        "\nadd_library(used SHARED ../used.c)\n"
                                        "set_target_properties(used PROPERTIES LIBRARY_OUTPUT_DIRECTORY "
                                        "$<1:${CMAKE_CURRENT_BINARY_DIR}>)");
  }

  /// `user` links a library that the external project `dep` builds. FIXED forwards the toolchain.
  void external(const std::string& kind, const std::string& broken, const std::string& steps,
                const std::string& library) const {
    project("set(arguments " + broken + ")\nif(FIXED)\nlinkproof_forward_toolchain(arguments " + kind +
            ")\nendif()\n"
            "set(library \"${CMAKE_BINARY_DIR}/dep/" +
            library +
            "\")\n"
            "ExternalProject_Add(dep SOURCE_DIR \"${CMAKE_SOURCE_DIR}/sub\" BINARY_DIR dep INSTALL_COMMAND "
            "\"\" BUILD_BYPRODUCTS \"${library}\" " +
            steps + ")\n" + R"(
      add_library(user SHARED user.c)
      target_link_libraries(user PRIVATE "${library}")
      add_dependencies(user dep)
      verify_arch_propagation())");
  }

  void cmakeChild(const std::string& arguments, const std::string& library = "libused.dylib") const {
    subproject("");
    external("CMAKE", "\"-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}\" " + arguments,
             "CMAKE_ARGS ${arguments}", library);
  }

  void expectCaughtThenCured(const std::string& arguments, const testing::Matcher<Result>& finding) const {
    EXPECT_THAT(make(arguments),
                AllOf(finding, Lacks("Linking C shared library libuser"), Lacks("third/libuser")));
    EXPECT_THAT(build(), finding);
    EXPECT_THAT(remake(arguments + " -DFIXED=ON"), IsSilent());
    EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Linking")));
  }

  static std::string mac(const std::string& more = "") { return kMac + more; }
};

constexpr const char* kUsesSub =
    "add_subdirectory(sub)\nadd_library(user SHARED user.c)\ntarget_link_libraries(user PRIVATE used)\n";

TEST_F(Propagation, ASubdirectoryThatSetsItsOwnArchitectureIsNamed) {
  project(kUsesSub + std::string("verify_arch_propagation()"));
  for (const std::string line : {"set(CMAKE_OSX_ARCHITECTURES x86_64)",
                                 "set(CMAKE_OSX_ARCHITECTURES x86_64 CACHE STRING \"\" FORCE)"}) {
    subproject(line);
    const auto named =
        Fails("error[arch-not-propagated]: used is a CMake target that will not be built for arm64",
              "got    x86_64", "sub/CMakeLists.txt:3");
    EXPECT_THAT(configure(kMac), named);
    EXPECT_THAT(configure(), named) << "the second time";
  }
  subproject("");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(Propagation, TheCacheMayBeForcedBeforeLinkProofIsLoaded) {
  subproject("set(CMAKE_OSX_ARCHITECTURES x86_64 CACHE STRING \"\" FORCE)");
  write("src/CMakeLists.txt", std::string("cmake_minimum_required(VERSION 3.22)\nproject(P C)\n") + kUsesSub +
                                  "find_package(LinkProof)\nverify_arch_propagation()");
  EXPECT_THAT(configure(kMac),
              Fails("error[arch-not-propagated]: used is a CMake target that will not be built for arm64"));
  EXPECT_THAT(configure(), AllOf(Fails("error[arch-not-propagated]: used is"), Lacks("CMake project"),
                                 Lacks("overwritten")));
}

TEST_F(Propagation, AFetchedDependencyIsCovered) {
  subproject("set(CMAKE_OSX_ARCHITECTURES x86_64)");
  project(R"(verify_arch_propagation(user)
    include(FetchContent)
    FetchContent_Declare(sub SOURCE_DIR "${CMAKE_SOURCE_DIR}/sub")
    FetchContent_MakeAvailable(sub)
    add_library(user SHARED user.c))");
  EXPECT_THAT(configure(kMac), IsSilent()) << "user does not depend on it";
  append("target_link_libraries(user PRIVATE used)");
  EXPECT_THAT(configure(), Fails("error[arch-not-propagated]: used"));
}

TEST_F(Propagation, TheLinkCheckNamesTheTargetWhetherTheLinkFailsOrNot) {
  subproject("set(CMAKE_OSX_ARCHITECTURES x86_64)");
  project(kUsesSub + std::string("verify_arch_and_symbols(user)"));
  EXPECT_THAT(make(kMac), Fails("error[arch-mismatch]", "(target used)"));
  append("target_link_options(user PRIVATE LINKER:-undefined,dynamic_lookup)");
  EXPECT_THAT(make(), Fails("error[arch-mismatch]", "(target used)"));
  subproject("");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(Propagation, AnExternalProjectThatGetsNoArchitecture) {
  cmakeChild("");
  expectCaughtThenCured(
      kMac, Fails("error[arch-not-propagated]: dep is an external project that is not built for arm64",
                  "no CMAKE_OSX_ARCHITECTURES", "linkproof_forward_toolchain"));
}

TEST_F(Propagation, AnExternalProjectInASubdirectory) {
  cmakeChild("");
  sh("sed -n '6,$p' src/CMakeLists.txt | sed 's|user.c|../user.c|; s|BINARY_DIR dep|BINARY_DIR ../dep|' "
     ">lines; mkdir src/third; mv lines src/third/CMakeLists.txt");
  project("add_subdirectory(third)");
  expectCaughtThenCured(
      kMac, Fails("error[arch-not-propagated]: dep is an external project that is not built for arm64"));
}

TEST_F(Propagation, AListThatSplits) {
  cmakeChild("-DCMAKE_OSX_ARCHITECTURES=${CMAKE_OSX_ARCHITECTURES}");
  expectCaughtThenCured(
      mac(kUniversal),
      Fails("error[arch-not-propagated]: dep is an external project that is not built for x86_64", "split"));
}

TEST_F(Propagation, TheDeploymentTargetTravelsToo) {
  cmakeChild("-DCMAKE_OSX_ARCHITECTURES=arm64");
  expectCaughtThenCured(kMac, Fails("error[min-os-too-new]: dep", "macOS 14.0"));
}

TEST_F(Propagation, ANestedExternalProjectIsNamed) {
  subproject("");
  write("src/outer/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
    project(Outer NONE)
    include(ExternalProject)
    ExternalProject_Add(inner SOURCE_DIR "${CMAKE_SOURCE_DIR}/../sub" INSTALL_COMMAND "" CMAKE_ARGS "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}"))");
  project(R"(linkproof_forward_toolchain(arguments CMAKE)
    ExternalProject_Add(outer SOURCE_DIR "${CMAKE_SOURCE_DIR}/outer" CMAKE_ARGS ${arguments} INSTALL_COMMAND "")
    add_library(used UNKNOWN IMPORTED)
    set_target_properties(used PROPERTIES IMPORTED_LOCATION "${CMAKE_BINARY_DIR}/libused.dylib")
    verify_arch_propagation())");
  EXPECT_THAT(make(kMac),
              Fails("error[arch-not-propagated]: inner is an external project that is not built for arm64",
                    "external project outer"));
}

TEST_F(Propagation, AnAutotoolsProjectIsJudgedByWhatItMade) {
  write("src/sub/configure",
        "#!/bin/sh\nfor a; do case $a in CC=*) CC=${a#CC=} ;; esac; done\n"
        "printf 'all:\\n\\t%s -fPIC -c \"%s/../used.c\" -o used.o\\n\\t%s libused.a used.o\\n' \"$CC\" "
        "\"$(dirname \"$0\")\" \"$ARCHIVER\" >Makefile\n");
  const std::string steps =
      "CONFIGURE_COMMAND env \"ARCHIVER=${ARCHIVER}\" sh <SOURCE_DIR>/configure ${arguments} BUILD_COMMAND "
      "make";
  external("AUTOTOOLS", "\"CC=clang-19 --target=x86_64-apple-macos11\"", steps, "libused.a");
  expectCaughtThenCured(
      mac("'-DARCHIVER=llvm-libtool-darwin-19 -static -o'"),
      Fails("error[arch-mismatch]: dep is an external project that is not built for arm64", "AUTOTOOLS"));
  sh("rm -r out");
  external("AUTOTOOLS", "CC=gcc", steps, "libused.a");
  expectCaughtThenCured(
      kArm64Linux + std::string("'-DARCHIVER=llvm-ar-19 rc'"),
      Fails("error[arch-mismatch]: dep is an external project that is not built for arm64", "x86_64"));
}

TEST_F(Propagation, ACrossBuildsChildMustNotUseTheHostsCompiler) {
  cmakeChild("", "libused.so");
  expectCaughtThenCured(
      kArm64Linux, Fails("error[arch-mismatch]: dep is an external project that is not built for arm64"));
  EXPECT_THAT(remake(kMinGw), Fails("error[platform-mismatch]: dep"));
}

TEST_F(Propagation, APrebuiltFileLacksOneSlice) {
  const std::string prebuild =
      R"(dylib src/libused.dylib 'int used(void) { return 0; }'; dylib src/Used.framework/Used 'int used(void) { return 0; }'
    macobj u.o 'int used(void) { return 0; }'; macar src/libstatic.a u.o)";
  for (const std::string library :
       {"imported", "\"${CMAKE_SOURCE_DIR}/Used.framework\"", "\"${CMAKE_SOURCE_DIR}/libstatic.a\""}) {
    sh(prebuild);
    project(R"(add_library(imported SHARED IMPORTED)
      set_target_properties(imported PROPERTIES IMPORTED_LOCATION "${CMAKE_SOURCE_DIR}/libused.dylib")
      add_library(user SHARED user.c)
      verify_arch_propagation()
      target_link_libraries(user PRIVATE )" +
            library + ")");
    EXPECT_THAT(configure(mac(kUniversal)),
                AllOf(Fails("error[arch-mismatch]: user (x86_64)"), Lacks("user (arm64)")))
        << library;
    sh("ARCH='arm64 x86_64'; " + prebuild);
    EXPECT_THAT(make(), IsSilent()) << library;
  }
}

TEST_F(Propagation, ASubdirectorysImportedTargetShowsOnTheLinkLine) {
  sh("ARCH=x86_64 dylib src/libused.dylib 'int used;'");
  write("src/sub/CMakeLists.txt", R"(add_library(imported SHARED IMPORTED)
    set_target_properties(imported PROPERTIES IMPORTED_LOCATION "${CMAKE_SOURCE_DIR}/libused.dylib")
    add_library(user SHARED ../user.c)
    target_link_libraries(user PRIVATE imported))");
  project("add_subdirectory(sub)\nverify_arch_propagation()");
  EXPECT_THAT(make(kMac), Fails("error[arch-mismatch]", "libused.dylib"));
}

TEST_F(Propagation, OneMemberOfAStaticLibraryIsNamed) {
  project("add_library(used STATIC used.c simd.o)\nverify_arch_and_symbols(used)");
  sh("ARCH=x86_64 macobj src/simd.o 'int simd;'");
  EXPECT_THAT(make(kMac), Fails("error[arch-mismatch]", "simd.o, which is built for x86_64"));
  sh("macobj src/simd.o 'int simd;'");
  EXPECT_THAT(build(), IsSilent());
}

TEST_F(Propagation, ATargetsOwnFlagsMayOverrideTheProjects) {
  project(R"(add_library(used STATIC used.c)
    set_target_properties(used PROPERTIES OSX_ARCHITECTURES "")
    target_compile_options(used PRIVATE "SHELL:-arch ${OWN}")
    verify_arch_and_symbols(used)
    if(EARLY)
      verify_arch_propagation()
    endif())");
  EXPECT_THAT(make(mac("-DOWN=x86_64")), Fails("error[arch-missing]"));
  EXPECT_THAT(configure("-DEARLY=ON"), Fails("error[arch-not-propagated]: used"));
  EXPECT_THAT(make("-DOWN=arm64"), IsSilent());
}

TEST_F(Propagation, ASimulatorLibraryIsNotForADevice) {
  sh("OS=ios15-simulator macobj u.o 'int used;'; macar src/libused.a u.o");
  project(
      "add_library(user SHARED user.c)\ntarget_link_libraries(user PRIVATE "
      "\"${CMAKE_SOURCE_DIR}/libused.a\")\nverify_arch_and_symbols(user)");
  EXPECT_THAT(make(kMac), Fails("error[platform-mismatch]", "iOS simulator"));
}

TEST_F(Propagation, AHostToolIsAWarningUntilItIsListed) {
  write("src/gen/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.22)\nproject(Gen C)\nset(CMAKE_OSX_ARCHITECTURES \"\")\n"
        "add_library(support STATIC ../used.c)\nadd_executable(gen ../main.c)\ntarget_link_libraries(gen "
        "support)");
  project(R"(ExternalProject_Add(tool SOURCE_DIR "${CMAKE_SOURCE_DIR}/gen" INSTALL_COMMAND "")
    add_subdirectory(gen)
    verify_arch_propagation(${TOOLS}))");
  EXPECT_THAT(make(kMac),
              Exits(0, "warning[arch-not-propagated]: tool", "HOST_TOOLS tool", "HOST_TOOLS gen"));
  EXPECT_THAT(remake(mac("'-DTOOLS=HOST_TOOLS;tool;gen'")), IsSilent());
}

TEST_F(Propagation, EachSliceMayHaveAStaticLibraryOfItsOwn) {
  write("src/other.c", "int other(void) { return 0; }");
  project(R"(add_library(neon STATIC used.c)
    add_library(sse STATIC ${SSE})
    set_target_properties(neon PROPERTIES OSX_ARCHITECTURES arm64)
    set_target_properties(sse PROPERTIES OSX_ARCHITECTURES x86_64)
    add_library(user SHARED user.c)
    target_link_libraries(user PRIVATE neon sse)
    target_link_options(user PRIVATE LINKER:-undefined,dynamic_lookup)
    verify_arch_propagation()
    verify_arch_and_symbols(user))");
  EXPECT_THAT(make(mac(kUniversal) + " -DSSE=other.c"),
              Fails("error[arch-mismatch]", "(x86_64)", "target neon"));
  EXPECT_THAT(make("-DSSE=used.c"), IsSilent());
}

}  // namespace
}  // namespace linkproof
