#include "support/consumer.h"

namespace linkproof {
namespace {

class VerifyAll : public Consumer {
 protected:
  /// CMake 3.22 has no top-level includes.
  std::string include() const {
    const bool old = sh("cmake --version").find("3.22") != std::string::npos;
    return std::string(old ? " -DCMAKE_PROJECT_INCLUDE" : " -DCMAKE_PROJECT_TOP_LEVEL_INCLUDES") +
           "=\"$(linkproof --cmake-dir)/VerifyAll.cmake\" ";
  }

  void plainProject(const std::string& body) const {
    write("src/CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(P C)\n" + body + "\n");
  }
};

TEST_F(VerifyAll, ALibraryOfUnknownHostIsJudgedAsInADirectory) {
  plainProject("add_library(user SHARED user.c)\nadd_executable(never EXCLUDE_FROM_ALL main.c)");
  EXPECT_THAT(make(include()), Exits(0, "warning[underlinked]"));
  write("src/app.c", "int user(void); int used(void) { return 0; } int main(void) { return user(); }");
  append("add_executable(app app.c)\ntarget_link_libraries(app user)");
  EXPECT_THAT(make(), IsSilent());
  EXPECT_THAT(build(), AllOf(Exits(0), Lacks("Verifying")));
}

TEST_F(VerifyAll, AKnownModuleFailsTheBuild) {
  write("src/m.c", "int gone(void); int PyInit_m(void) { return gone(); }");
  write("src/sub/CMakeLists.txt",
        "add_library(m MODULE ../m.c)\nset_target_properties(m PROPERTIES PREFIX \"\")");
  plainProject("add_subdirectory(sub)");
  EXPECT_THAT(make(include()), Fails("error[symbol-unresolved]", "needs  gone"));
  EXPECT_THAT(build(), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(make("'-DLINKPROOF_OPTIONS=ALLOW_UNDEFINED;gone'"), IsSilent());
}

TEST_F(VerifyAll, ItChecksPropagationToo) {
  write("src/sub/CMakeLists.txt",
        "set(CMAKE_OSX_ARCHITECTURES x86_64 CACHE STRING \"\" FORCE)\nadd_library(used SHARED ../used.c)");
  plainProject("add_subdirectory(sub)");
  EXPECT_THAT(configure(kMac + include()), Fails("error[arch-not-propagated]: used"));
}

using RealProject = VerifyAll;

TEST_F(RealProject, GoogleTestBuildsSilentlyAndByteForByteTheSame) {
  sh("rm -r src; cp -r /usr/src/googletest src");
  for (const std::string shared : {"OFF", "ON"}) {
    const std::string sums = "find out/lib -type f | sort | xargs sha256sum";
    EXPECT_THAT(remake("-DBUILD_SHARED_LIBS=" + shared), Exits(0));
    const std::string without = sh(sums);
    EXPECT_THAT(remake("-DBUILD_SHARED_LIBS=" + shared + include()),
                AllOf(IsSilent(), Exits(0, "Verifying")));
    EXPECT_THAT(build(), Exits(0, "no work to do"));
    EXPECT_EQ(sh(sums), without);
  }
}

}  // namespace
}  // namespace linkproof
