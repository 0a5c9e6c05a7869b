// Real projects, unmodified, must build under VerifyAll.cmake with no finding.
#include "support/real_projects.h"

namespace linkproof {
namespace {

class Projects : public WithRealProjects {
 protected:
  /// `claim` is what each output is then held to, so that a build for the wrong target cannot pass.
  void expectSilent(const std::vector<std::string>& names, const std::string& arguments,
                    const std::string& claim) const {
    for (const SourcePackage& package : sourcePackages(names)) {
      unpack(package);
      const Result result = there("rm -rf out; " + configuring(package) + "-B out " + verifyAll() +
                                  arguments + "; cmake --build out");
      EXPECT_THAT(result, AllOf(IsSilent(), Exits(0, "LinkProof"))) << package.name;
      EXPECT_THAT(
          there(R"(built=$(grep -hv 'imported$' out/CMakeFiles/LinkProof/*.files | cut -f2 |
                    while read -r file; do [[ ! -e $file ]] || echo "$file"; done)
                  finding linkproof check $built --format json --arch )" +
                claim + " | jq -e '.summary.files > 0 and all(.findings[]; .rule != \"arch-missing\")'"),
          Exits(0))
          << package.name;
    }
  }

  /// With Apple's linker, and an SDK of zig's headers and libSystem.
  void expectSilentForMac(const std::string& arches) const {
    sh("cd " + work_ + R"(; mkdir -p MacOSX.sdk/usr/lib; cd MacOSX.sdk/usr
      ln -s "$TOOLS/zig/lib/zig/libc/include/any-macos-any" include
      for name in System m pthread dl; do ln -s "$TOOLS/zig/lib/zig/libc/darwin/libSystem.tbd" "lib/lib$name.tbd"; done)");
    write("mac.cmake", "set(ENV{EXAMPLE_LD64} \"" + sh("printf %s \"$APPLE-ld\"") + "\")\n" +
                           "set(CMAKE_OSX_SYSROOT \"" + work_ +
                           "/MacOSX.sdk\" CACHE PATH \"\")\n"
                           "include([[" LINKPROOF_SOURCE_DIR "/examples/toolchain/macos.cmake]])\n");
    expectSilent({"brotli", "cjson", "expat", "jansson", "libyaml", "lz4"},
                 "--toolchain '" + root_ +
                     "/mac.cmake' -DCMAKE_OSX_DEPLOYMENT_TARGET=11.0 '-DCMAKE_OSX_ARCHITECTURES=" + arches +
                     "'",
                 "'" + arches + "'");
  }
};

TEST_F(Projects, Natively) {
  expectSilent({}, "", "\"$(uname -m)\"");
}

TEST_F(Projects, ForMacOsOnArm64) {
  expectSilentForMac("arm64");
}

TEST_F(Projects, ForUniversalMacOs) {
  expectSilentForMac("arm64;x86_64");
}

TEST_F(Projects, ForMinGw) {
  expectSilent({"cjson", "expat", "libuv1", "tinyxml2"},
               kMinGw + std::string("-DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres"), "x86_64");
}

TEST_F(Projects, ForLinuxOnArm64) {
  expectSilent({"cjson", "libuv1", "lz4", "tinyxml2"}, kArm64Linux, "arm64");
}

}  // namespace
}  // namespace linkproof
