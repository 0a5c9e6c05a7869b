// The architecture is followed from wherever it was asked for, for VerifyAll.cmake and the named calls alike.
#include "support/consumer.h"

namespace linkproof {
namespace {

class GateRequest : public Consumer {
 protected:
  static constexpr const char* kLost = "error[arch-not-propagated]: P";
  const std::string intelMac_ = R"( --toolchain "$SOURCE_DIR/examples/toolchain/macos.cmake" )";

  /// `before` is line 2, and `after` is line 5.
  void top(const std::string& before, const std::string& after, const std::string& version = "3.22") const {
    write("src/CMakeLists.txt", "cmake_minimum_required(VERSION " + version + ")\n" + before +
                                    "\nproject(P C)\ninclude(load.cmake)\n" + after +
                                    "\nadd_library(used SHARED used.c)\n");
    write("src/load.cmake",
          "if(CALL)\nfind_package(LinkProof REQUIRED)\ncmake_language(CALL ${CALL} used)\nendif()");
  }

  Result fresh(const std::string& arguments, const std::string& environment = "") const {
    return run("rm -rf out; " + environment + R"( cmake -S src -B out "-DCMAKE_PREFIX_PATH=$BINARY_DIR" )" +
               arguments);
  }

  void expectEachWay(const std::string& arguments, const testing::Matcher<Result>& expected,
                     const std::string& environment = "") const {
    EXPECT_THAT(fresh(arguments + " -DCALL=verify_arch_and_symbols", environment), expected);
    EXPECT_THAT(fresh(arguments + verifyAll(), environment), expected);
  }
};

TEST_F(GateRequest, TheTopDirectoryOverridesIt) {
  for (const std::string how : {"", " CACHE STRING \"\" FORCE"}) {
    top("#[[ set(CMAKE_OSX_ARCHITECTURES i386) ]]", "SET (CMAKE_OSX_ARCHITECTURES x86_64" + how + ")");
    const auto lost = AllOf(Fails(kLost, "built for arm64", "CMakeLists.txt:5"), Lacks(": used"));
    expectEachWay(kMac, lost);
    EXPECT_THAT(configure(), lost) << "the next run must not forget";
    top("", "if(NOT CMAKE_OSX_ARCHITECTURES)\nset(CMAKE_OSX_ARCHITECTURES x86_64" + how + ")\nendif()");
    EXPECT_THAT(make(), IsSilent());
    EXPECT_EQ(verdict("--arch arm64 $(find out -name libused.dylib)"), "");
  }
  top("set(CMAKE_OSX_ARCHITECTURES x86_64)", "");
  EXPECT_THAT(fresh(kMac + std::string("-DCALL=verify_arch_propagation")), Fails(kLost, "CMakeLists.txt:2"));
}

TEST_F(GateRequest, AnIncludedFileIsNamed) {
  write("src/mac.cmake", "\nmacro(intel)\n  set(CMAKE_OSX_ARCHITECTURES x86_64)\nendmacro()\nintel()\n");
  top("", "include(mac.cmake)");
  EXPECT_THAT(fresh(kMac + verifyAll()), Fails(kLost, "mac.cmake:3"));
  write("src/sub/CMakeLists.txt", "include(../mac.cmake)\nadd_library(part SHARED ../used.c)");
  top("", "add_subdirectory(sub)");
  EXPECT_THAT(configure(), AllOf(Fails("error[arch-not-propagated]: part", "mac.cmake:3"), Lacks(kLost)));
}

TEST_F(GateRequest, ASupersetWarns) {
  top("", "set(CMAKE_OSX_ARCHITECTURES arm64 x86_64)");
  expectEachWay(kMac, Exits(0, "warning[arch-not-propagated]", "x86_64 too", "CMakeLists.txt:5"));
}

TEST_F(GateRequest, AProjectMayChangeItsOwnChoice) {
  top("", "set(CMAKE_OSX_ARCHITECTURES ${WANT} CACHE STRING \"Build architectures for OSX\" FORCE)");
  EXPECT_THAT(fresh(intelMac_ + verifyAll() + "-DWANT=x86_64"), IsSilent());
  EXPECT_THAT(configure("-DWANT=arm64"), IsSilent());
}

TEST_F(GateRequest, AnOldPolicyDropsIt) {
  top("set(CMAKE_OSX_ARCHITECTURES \"arm64;x86_64\")", "", "3.19");
  expectEachWay(intelMac_, Fails(kLost, "CMP0126", "CMakeLists.txt:2"));
  top("set(CMAKE_OSX_ARCHITECTURES \"arm64;x86_64\" CACHE STRING \"\")", "", "3.19");
  EXPECT_THAT(fresh(intelMac_ + verifyAll()), IsSilent());
  top("if(UNIVERSAL)\nset(CMAKE_OSX_ARCHITECTURES \"arm64;x86_64\")\nendif()", "", "3.19");
  expectEachWay(intelMac_, IsSilent());
}

TEST_F(GateRequest, ACacheEntryComesTooLate) {
  top("", "set(CMAKE_OSX_ARCHITECTURES \"arm64;x86_64\" CACHE STRING \"\")");
  expectEachWay(intelMac_, Exits(0, "warning[arch-not-propagated]", "CMakeLists.txt:5", "above project()"));
  EXPECT_THAT(configure(kMac), IsSilent());
}

TEST_F(GateRequest, TheEnvironmentAsksAndNothingHandsItOn) {
  top("", "");
  expectEachWay(intelMac_, Fails(kLost, "ARCHFLAGS", "-DCMAKE_OSX_ARCHITECTURES=arm64"),
                "ARCHFLAGS='-arch arm64'");
  expectEachWay(intelMac_, Fails(kLost, "target_platform"), "target_platform=osx-arm64");
  // One slice at a time, to be joined later.
  EXPECT_THAT(fresh(kMac + verifyAll(), "ARCHFLAGS='-arch arm64 -arch x86_64' target_platform=osx-arm64"),
              IsSilent());
  EXPECT_THAT(fresh(intelMac_ + verifyAll(), "target_platform=osx-arm64 CC_FOR_BUILD=clang-19"), IsSilent());
  EXPECT_THAT(fresh(verifyAll(), "target_platform=linux-aarch64"), Fails(kLost, "CMAKE_ARGS"));
  EXPECT_THAT(fresh(kArm64Linux + verifyAll(), "target_platform=linux-aarch64 ARCHFLAGS='-arch x86_64'"),
              IsSilent());
}

TEST_F(GateRequest, AMisspellingIsNamed) {
  top("", "");
  expectEachWay(intelMac_ + "-DCMAKE_OSX_ARCHITECTURE=arm64", Fails(kLost, "CMAKE_OSX_ARCHITECTURE, which"));
  EXPECT_THAT(make("-UCMAKE_OSX_ARCHITECTURE -DCMAKE_OSX_ARCHITECTURES=arm64"), IsSilent());
  EXPECT_THAT(fresh(intelMac_ + verifyAll() + "'-Dcmake_osx_architectures=x86_64;arm64'"), Fails(kLost));
}

TEST_F(GateRequest, APresetOrAToolchainFileAsks) {
  top("", "set(CMAKE_OSX_ARCHITECTURES x86_64)");
  write("src/CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "arm",
    "cacheVariables": {"CMAKE_OSX_ARCHITECTURES": {"type": "STRING", "value": "arm64"}}}]})");
  EXPECT_THAT(fresh(intelMac_ + verifyAll() + "--preset arm"), Fails(kLost, "CMakeLists.txt:5"));
  sh(R"sh(echo "include([[$SOURCE_DIR/examples/toolchain/macos.cmake]])" >arm.cmake
    echo 'set(CMAKE_OSX_ARCHITECTURES arm64)' >>arm.cmake)sh");
  expectEachWay("--toolchain \"$PWD/arm.cmake\"", Fails(kLost, "arm.cmake", "CMakeLists.txt:5"));
  top("", "");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(GateRequest, ACacheScriptAsks) {
  write("init.cmake", "set(CMAKE_OSX_ARCHITECTURES arm64 CACHE STRING \"\")");
  for (const std::string how : {"", " CACHE STRING \"\" FORCE"}) {
    top("", "set(CMAKE_OSX_ARCHITECTURES x86_64" + how + ")");
    EXPECT_THAT(fresh(intelMac_ + verifyAll() + "-C init.cmake"), Fails(kLost, "CMakeLists.txt:5"));
    EXPECT_THAT(configure(), Fails(kLost));
    top("set(CMAKE_OSX_ARCHITECTURES arm64 CACHE STRING \"The default\")",
        "set(CMAKE_OSX_ARCHITECTURES x86_64" + how + ")");
    EXPECT_THAT(fresh(intelMac_ + verifyAll()), IsSilent()) << "nobody else asked";
  }
}

TEST_F(GateRequest, AProcessorWithoutItsCompiler) {
  top("", "");
  EXPECT_THAT(fresh(verifyAll() + "-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64"),
              Fails(kLost, "CMAKE_C_COMPILER"));
  EXPECT_THAT(fresh(verifyAll() + kArm64Linux), IsSilent());
}

}  // namespace
}  // namespace linkproof
