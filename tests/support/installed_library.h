// A small library that installs a CMake package and a `.pc` file, and real programs that use it.
#pragma once

#include "support/consumer.h"

namespace linkproof {

class InstalledLibrary : public Consumer {
 protected:
  static constexpr const char* kCallsZlib =
      "const char* zlibVersion(void);\nint nav(void) { return !zlibVersion(); }\n";
  static constexpr const char* kFindsZlib = "include(CMakeFindDependencyMacro)\nfind_dependency(ZLIB)\n";

  /// With no C runtime, so it needs no SDK.
  static constexpr const char* kClangCl =
      " -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=clang-cl-19 -DCMAKE_LINKER=$(command -v lld-link-19)"
      " -DCMAKE_AR=$(command -v llvm-lib-19) -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "
      "-DCMAKE_C_STANDARD_LIBRARIES="
      " -DCMAKE_C_FLAGS=/GS- -DCMAKE_C_FLAGS_DEBUG= '-DCMAKE_EXE_LINKER_FLAGS=/entry:main /nodefaultlib "
      "/manifest:no' ";

  InstalledLibrary() {
    write("src/nav.c", kCallsZlib);
    write("user/main.c", "int nav(void);\nint main(void) { return nav(); }\n");
    write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(User C)
      find_package(nav REQUIRED)
      add_executable(user main.c)
      target_link_libraries(user nav::nav))");
    config("");
  }

  void config(const std::string& start) const {
    write("src/navConfig.cmake", start + "include(\"${CMAKE_CURRENT_LIST_DIR}/navTargets.cmake\")\n");
  }

  /// The rules that install `targets` as the package `nav`.
  static std::string exporting(const std::string& targets = "nav") {
    return "\ninstall(TARGETS " + targets + R"( EXPORT navTargets)
      install(EXPORT navTargets NAMESPACE nav:: DESTINATION lib/cmake/nav)
      install(FILES navConfig.cmake DESTINATION lib/cmake/nav)
      )";
  }

  /// Builds, and installs to a new `prefix`.
  Result install(const std::string& arguments = "") const {
    const Result made =
        make(R"("-DCMAKE_INSTALL_PREFIX=$PWD/prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=Debug )" +
             arguments);
    return made.status != 0 ? made : run("rm -rf prefix; cmake --install out --config Debug");
  }

  void pcFile(const std::string& fields, const std::string& name = "nav") const {
    write("prefix/lib/pkgconfig/" + name + ".pc",
          "libdir=" + sh(R"(printf %s "${PWD// /\\ }/prefix/lib")") + "\nName: " + name +
              "\nDescription: a library\nVersion: 1\n" + fields + "\n");
  }

  Result consumers(const std::string& arguments = "prefix") const {
    return run("linkproof consumers " + arguments);
  }

  Result realCMakeUser() const {
    return run(
        R"(rm -rf user/out; cmake -S user -B user/out "-DCMAKE_PREFIX_PATH=$PWD/prefix"; cmake --build user/out)");
  }

  Result realPcUser(const std::string& options = "--static") const {
    return run(
        "eval gcc user/main.c -o user/main \"$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --libs nav " +
        options + ")\"");
  }

  /// The text of the first `fix` line, from `start` on.
  static std::string fixIn(const Result& result, const std::string& start) {
    const size_t at = result.output.find(start, result.output.find("  fix "));
    return at == std::string::npos ? ""
                                   : result.output.substr(at, result.output.find_first_of(";\n", at) - at);
  }
};

}  // namespace linkproof
