// External projects of each kind, built for real, and top projects that have no language.
#include "support/consumer.h"

namespace linkproof {
namespace {

class GateSuperbuild : public Consumer {
 protected:
  GateSuperbuild() {
    write("arm.cmake",
          "set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_SYSTEM_PROCESSOR aarch64)\n"
          "set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)\n");
  }

  void child(const std::string& body) const {
    write("src/child/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.22)\nproject(Child C)\n" + body + "\n");
  }

  void superbuild(const std::string& arguments, const std::string& after = "") const {
    plainProject(
        "include(ExternalProject)\nExternalProject_Add(dep SOURCE_DIR \"${CMAKE_SOURCE_DIR}/child\" "
        "BINARY_DIR dep " +
            arguments + ")\n" + after,
        "NONE");
  }

  std::string forArm() const { return verifyAll() + "--toolchain \"$PWD/arm.cmake\" "; }

  static constexpr const char* kProgram =
      "add_library(used SHARED ../used.c)\nadd_executable(app ../main.c)\ntarget_link_libraries(app used)\n"
      "install(TARGETS used app)";
};

TEST_F(GateSuperbuild, AChildThatGetsNoToolchainIsStoppedBeforeItBuilds) {
  child("add_library(used STATIC ../used.c)");
  superbuild("INSTALL_COMMAND \"\" CMAKE_ARGS -DPASSED=1 ${MORE}");
  const auto lost =
      AllOf(Fails("error[arch-not-propagated]: dep is an external project that is not built for arm64",
                  "no CMAKE_TOOLCHAIN_FILE", "delete the contents of out/dep,"),
            Lacks("Building C object"));
  EXPECT_THAT(make(forArm()), lost);
  EXPECT_THAT(build(), lost);
  sh("rm -r out/dep/*");
  EXPECT_THAT(make("\"-DMORE=-DCMAKE_TOOLCHAIN_FILE=$PWD/arm.cmake\""), IsSilent());
  EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Linking")));
}

TEST_F(GateSuperbuild, TheRequestMayBeACompilersNameOrInTheEnvironment) {
  child("add_library(used STATIC ../used.c)");
  superbuild("INSTALL_COMMAND \"\" CMAKE_ARGS -DPASSED=1 ${MORE}");
  sh("sed -i /PROCESSOR/d arm.cmake");
  EXPECT_THAT(make(forArm()),
              Fails("error[arch-not-propagated]: dep is an external project that is not built for arm64"));

  const std::string mac = R"(rm -rf out; toolchain=$SOURCE_DIR/examples/toolchain/macos.cmake
    ARCHFLAGS='-arch arm64' cmake -S src -B out --toolchain "$toolchain" )" +
                          verifyAll() + "\"-DMORE=-DCMAKE_TOOLCHAIN_FILE=$toolchain";
  EXPECT_THAT(run(mac + "\"; cmake --build out"),
              Fails("error[arch-not-propagated]: dep is an external project that is not built for arm64",
                    "ARCHFLAGS"));
  EXPECT_THAT(run(mac + ";-DCMAKE_OSX_ARCHITECTURES=arm64\"; cmake --build out"), IsSilent());
}

TEST_F(GateSuperbuild, AChildInASubdirectoryWhoseBuildFailsGetsItsFinding) {
  write("src/child/neon.c", "#ifndef __aarch64__\n#error needs NEON\n#endif\nint main(void) {}\n");
  child("add_executable(neon neon.c)");
  write("src/third/CMakeLists.txt", R"(include(ExternalProject)
    ExternalProject_Add(dep SOURCE_DIR "${CMAKE_SOURCE_DIR}/child" INSTALL_COMMAND "" CMAKE_ARGS -DPASSED=1 ${MORE}))");
  project("add_subdirectory(third)\nverify_arch_propagation()", "NONE");
  EXPECT_THAT(make("--toolchain \"$PWD/arm.cmake\""),
              AllOf(Fails("error[arch-not-propagated]: dep"), Lacks("NEON")));
  EXPECT_THAT(remake("--toolchain \"$PWD/arm.cmake\" \"-DMORE=-DCMAKE_TOOLCHAIN_FILE=$PWD/arm.cmake\""),
              IsSilent());
}

TEST_F(GateSuperbuild, AChildMaySetItsArchitectureItselfOrCompileNothing) {
  superbuild(
      "INSTALL_COMMAND \"\" CMAKE_ARGS \"-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}\" "
      "-DCMAKE_OSX_DEPLOYMENT_TARGET=11.0");
  child("set(CMAKE_OSX_ARCHITECTURES arm64)\nadd_library(used STATIC ../used.c)");
  EXPECT_THAT(make(kMac + verifyAll()), IsSilent());
  child("add_library(headers INTERFACE)");
  EXPECT_THAT(remake(kMac + verifyAll()), IsSilent());
}

TEST_F(GateSuperbuild, AToolThatOthersWaitForWarnsOnce) {
  child("add_executable(gen ../main.c ../used.c)");
  superbuild("INSTALL_COMMAND \"\"", "add_custom_target(tables ALL)\nadd_dependencies(tables dep)");
  const Result result = make(forArm());
  EXPECT_THAT(result, Exits(0, "warning[arch-not-propagated]: dep",
                            "add dep to the cache variable LINKPROOF_HOST_TOOLS"));
  EXPECT_EQ(result.output.find("warning["), result.output.rfind("warning[")) << result;
  EXPECT_THAT(remake(forArm() + "-DLINKPROOF_HOST_TOOLS=dep"), IsSilent());
}

TEST_F(GateSuperbuild, WhatItInstallsMustStart) {
  child(kProgram);
  for (const std::string prefix : {"<INSTALL_DIR>", "${CMAKE_BINARY_DIR}/../elsewhere"}) {
    superbuild("CMAKE_ARGS \"-DCMAKE_INSTALL_PREFIX=" + prefix + "\" -DCMAKE_INSTALL_RPATH=${RPATH}");
    const std::string start = "\"$(find . -path '*/bin/app')\"";
    sh("rm -rf elsewhere");
    EXPECT_THAT(remake(verifyAll()), Fails("error[library-not-found]", "bin/app", "$ORIGIN/../lib"));
    EXPECT_THAT(run(start), Exits(kNotStarted, "libused.so"));
    sh("rm -rf elsewhere");
    EXPECT_THAT(remake(verifyAll() + "\"-DRPATH=$PWD/elsewhere/lib:$PWD/out/dep-prefix/lib\""), IsSilent());
    EXPECT_THAT(run(start), Exits(0));
    EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Linking")));
  }
}

TEST_F(GateSuperbuild, ANamedProjectHasItsInstallChecked) {
  child(kProgram);
  superbuild("CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=<INSTALL_DIR>",
             "find_package(LinkProof)\nverify_arch_and_symbols(dep ${MORE})");
  EXPECT_THAT(make(), Fails("error[library-not-found]", "bin/app"));
  EXPECT_THAT(make("\"-DMORE=LIBRARY_PATH;$PWD/out/dep-prefix/lib\""), IsSilent());
}

TEST_F(GateSuperbuild, Autotools) {
  write("src/child/configure.ac",
        "AC_INIT([used], "
        "[1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nAC_PROG_RANLIB\nAC_CONFIG_FILES([Makefile])\nAC_"
        "OUTPUT\n");
  write("src/child/Makefile.am", "lib_LIBRARIES = libused.a\nlibused_a_SOURCES = used.c\n");
  // Autoconf refuses a source directory with a space in its path, unless it is given as a relative one.
  sh("cd src/child; cp ../used.c .; autoreconf -i 2>&1");
  project(R"(if(FIXED)
      linkproof_forward_toolchain(arguments AUTOTOOLS)
    endif()
    ExternalProject_Add(dep SOURCE_DIR "${CMAKE_SOURCE_DIR}/child" BINARY_DIR dep INSTALL_COMMAND ""
                        CONFIGURE_COMMAND ../../src/child/configure ${arguments} BUILD_COMMAND make)
    verify_arch_propagation())");
  EXPECT_THAT(
      make(kArm64Linux),
      Fails("error[arch-mismatch]: dep is an external project that is not built for arm64", "AUTOTOOLS"));
  EXPECT_THAT(remake(kArm64Linux + std::string("-DFIXED=ON")), IsSilent());
}

TEST_F(GateSuperbuild, Meson) {
  write("src/child/meson.build", "project('used', 'c')\nshared_library('used', 'used.c', install: true)\n");
  write("arm.ini",
        "[binaries]\nc = 'aarch64-linux-gnu-gcc'\n[host_machine]\nsystem = 'linux'\ncpu_family = 'aarch64'\n"
        "cpu = 'aarch64'\nendian = 'little'\n");
  sh("cp src/used.c src/child");
  superbuild(R"(CONFIGURE_COMMAND meson setup --prefix <INSTALL_DIR> ${MORE} . <SOURCE_DIR>
    BUILD_COMMAND meson compile INSTALL_COMMAND meson install)");
  EXPECT_THAT(
      make(forArm()),
      Fails("error[arch-mismatch]: dep is an external project that is not built for arm64", "--cross-file"));
  EXPECT_THAT(remake(forArm() + "\"-DMORE=--cross-file=$PWD/arm.ini\""), IsSilent());
}

class GateCargo : public GateSuperbuild {
 protected:
  /// The crate needs no standard library, so any Rust builds it for any target.
  GateCargo() {
    write("src/child/Cargo.toml",
          "[package]\nname = \"used\"\nversion = \"1.0.0\"\n[lib]\ncrate-type = [\"staticlib\"]\n");
    write("src/child/src/lib.rs",
          "#![feature(no_core, rustc_attrs)]\n#![no_core]\n#[rustc_builtin_macro]\nmacro_rules! global_asm { "
          "() => {} }\n"
          "global_asm!(\".text\\n.globl used\\nused: ret\");\n");
  }

  const std::string cargo_ =
      R"(env RUSTC_BOOTSTRAP=1 cargo build --offline --release --target-dir "${CMAKE_BINARY_DIR}/dep"
    --manifest-path "${CMAKE_SOURCE_DIR}/child/Cargo.toml" $<$<BOOL:${TRIPLE}>:--target=${TRIPLE}>)";
  static constexpr const char* kTriple = " -DTRIPLE=aarch64-unknown-linux-gnu";
};

TEST_F(GateCargo, AsAnExternalProject) {
  superbuild("CONFIGURE_COMMAND \"\" INSTALL_COMMAND \"\" BUILD_COMMAND " +
             cargo_.substr(0, cargo_.find("$<")) + "${MORE}");
  EXPECT_THAT(make(forArm()),
              Fails("error[arch-mismatch]: dep is an external project that is not built for arm64",
                    "give cargo the --target"));
  EXPECT_THAT(remake(forArm() + "-DMORE=--target=aarch64-unknown-linux-gnu"), IsSilent());
}

TEST_F(GateCargo, AsACustomTargetItIsOneFinding) {
  plainProject(R"(set(archive "${CMAKE_BINARY_DIR}/dep/${TRIPLE}/release/libused.a")
    get_filename_component(archive "${archive}" ABSOLUTE)
    add_custom_target(crate BYPRODUCTS "${archive}" COMMAND_EXPAND_LISTS VERBATIM COMMAND )" +
               cargo_ + R"()
    add_library(used STATIC IMPORTED)
    set_target_properties(used PROPERTIES IMPORTED_LOCATION "${archive}")
    add_dependencies(used crate)
    add_executable(app main.c)
    target_link_libraries(app used))");
  const Result result = make(forArm());
  EXPECT_THAT(result, AllOf(Fails("error[arch-mismatch]", "(custom target crate)", "needs  used"),
                            Lacks("use a build")));
  EXPECT_EQ(result.output.find("error["), result.output.rfind("error[")) << result;
  EXPECT_THAT(make(kTriple), IsSilent());
}

}  // namespace
}  // namespace linkproof
