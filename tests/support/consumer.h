// A CMake project that uses LinkProof, in the sandbox.
#pragma once

#include "support/sandbox.h"

namespace linkproof {

class Consumer : public Sandbox {
 protected:
  static constexpr const char* kMac =
      R"( --toolchain "$SOURCE_DIR/examples/toolchain/macos.cmake" -DCMAKE_OSX_DEPLOYMENT_TARGET=11.0 -DCMAKE_OSX_ARCHITECTURES=arm64 )";
  static constexpr const char* kArm64Linux =
      " -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc"
      " -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ ";
  static constexpr const char* kMinGw =
      " -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix"
      " -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix ";

  /// `used.c` defines a function that `user.c` and `main.c` call.
  Consumer() {
    write("src/used.c", "int used(void) { return 0; }\n");
    write("src/user.c", "int used(void);\nint user(void) { return used(); }\n");
    write("src/main.c", "int used(void);\nint main(void) { return used(); }\n");
  }

  void project(const std::string& body, const std::string& language = "C") const {
    write("src/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.22)\nproject(P " + language +
              ")\nfind_package(LinkProof REQUIRED)\ninclude(ExternalProject)\nenable_testing()\n" + body +
              "\n");
  }

  /// CMake 3.22 has no top-level includes.
  std::string verifyAll() const {
    const bool old = sh("cmake --version").find("3.22") != std::string::npos;
    return std::string(old ? " -DCMAKE_PROJECT_INCLUDE" : " -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES") +
           "=\"$(linkproof --cmake-dir)/VerifyAll.cmake\" ";
  }

  /// A project that does not know of LinkProof.
  void plainProject(const std::string& body, const std::string& language = "C") const {
    write("src/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.10)\nproject(P " + language + ")\n" + body + "\n");
  }

  void append(const std::string& line) const {
    write("src/CMakeLists.txt", read("src/CMakeLists.txt") + line + "\n");
  }

  Result configure(const std::string& arguments = "") const {
    return run(R"(cmake -S src -B out "-DCMAKE_PREFIX_PATH=$BINARY_DIR" )" + arguments);
  }

  Result build(const std::string& arguments = "") const { return run("cmake --build out " + arguments); }

  /// Configures and builds.
  Result make(const std::string& arguments = "") const {
    Result result = configure(arguments);
    if (result.status != 0) return result;
    const Result built = build();
    return {built.status, result.output + built.output};
  }

  Result remake(const std::string& arguments = "") const {
    sh("rm -rf out");
    return make(arguments);
  }

  Result test() const { return run("cd out && ctest -C Debug --verbose --no-tests=error"); }
};

}  // namespace linkproof
