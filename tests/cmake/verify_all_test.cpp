#include "support/consumer.h"

namespace linkproof {
namespace {

using VerifyAll = Consumer;

TEST_F(VerifyAll, ALibraryOfUnknownHostIsJudgedAsInADirectory) {
  plainProject("add_library(user SHARED user.c)\nadd_executable(never EXCLUDE_FROM_ALL main.c)");
  EXPECT_THAT(make(verifyAll()), Exits(0, "warning[underlinked]"));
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
                AllOf(IsSilent(), Exits(0, "Verifying")));
    EXPECT_THAT(build(), Exits(0, "no work to do"));
    EXPECT_EQ(sh(sums), without);
  }
}

}  // namespace
}  // namespace linkproof
