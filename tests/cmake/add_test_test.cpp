#include "support/consumer.h"

namespace linkproof {
namespace {

using AddTest = Consumer;

TEST_F(AddTest, TargetsMayBeDeclaredLater) {
  project("linkproof_add_test(NAME loads TARGETS user ${OPTIONS})\nadd_library(user SHARED user.c)");
  EXPECT_THAT(make(), IsSilent());
  EXPECT_THAT(test(), Fails("error[symbol-unresolved]"));
  EXPECT_THAT(make("'-DOPTIONS=ALLOW_UNDEFINED;used'"), IsSilent());
  EXPECT_THAT(test(), IsSilent());
}

TEST_F(AddTest, TheInstallTreeGetsNoHelpFromTheBuildTree) {
  project(R"(add_library(used SHARED used.c)
    add_executable(app main.c)
    target_link_libraries(app PRIVATE used)
    install(TARGETS app used)
    verify_arch_and_symbols(app)
    linkproof_add_test(NAME installed INSTALL_TREE))");
  for (const std::string rpath : {"", "'$ORIGIN/lib'", "\"$PWD/out;$PWD/out/Debug\""}) {
    EXPECT_THAT(make("\"-DCMAKE_INSTALL_PREFIX=$PWD/prefix\" -DCMAKE_INSTALL_RPATH=" + rpath), IsSilent());
    EXPECT_THAT(test(), Fails("error[library-not-found]", "libused.so")) << rpath;
  }
  for (const std::string rpath : {"'$ORIGIN/../lib'", "\"$PWD/prefix/lib\""}) {
    EXPECT_THAT(make("-DCMAKE_INSTALL_RPATH=" + rpath), IsSilent());
    EXPECT_THAT(test(), IsSilent()) << rpath;
  }
  EXPECT_THAT(run("test -e prefix || test -e out/install_manifest.txt"), Exits(1));
}

TEST_F(AddTest, TheSystemsLibraryStandsInWhereARunPathIsMissing) {
  project(R"(add_library(z SHARED used.c)
    set_target_properties(z PROPERTIES SOVERSION 1)
    add_executable(app main.c)
    target_link_libraries(app z)
    install(TARGETS z app)
    linkproof_add_test(NAME installed INSTALL_TREE))");
  EXPECT_THAT(make("-DCMAKE_INSTALL_PREFIX=/opt/p"), IsSilent());
  EXPECT_THAT(test(), Fails("[run-path-missing]", "add the run path $ORIGIN/../lib"));
  EXPECT_THAT(make("'-DCMAKE_INSTALL_RPATH=$ORIGIN/../lib'"), IsSilent());
  EXPECT_THAT(test(), IsSilent());
}

}  // namespace
}  // namespace linkproof
