// verify_arch_and_symbols on a STATIC or OBJECT library. A real program that links it is the judge.
#include "support/installed_library.h"

namespace linkproof {
namespace {

using NamedLibrary = InstalledLibrary;

TEST_F(NamedLibrary, AFlagNeedsTheLibraryThatDefinesIt) {
  write("src/a.cc", "namespace fLI { extern int FLAGS_port; }\nint port() { return fLI::FLAGS_port; }\n");
  write("src/flags.cc", "namespace fLI { int FLAGS_port; }\n");
  write("src/main.cc", "int port();\nint main() { return port(); }\n");
  for (const std::string type : {"STATIC", "OBJECT"}) {
    project("add_library(a " + type + R"( a.cc)
      add_library(flags STATIC flags.cc)
      add_executable(real EXCLUDE_FROM_ALL main.cc)
      target_link_libraries(real a)
      verify_arch_and_symbols(a STRICT))",
            "CXX");
    const Result result = make();
    EXPECT_THAT(result, Fails("error[symbol-unresolved]", "FLAGS_port", "a.cc.o",
                              "target_link_libraries(a PRIVATE flags)"));
    EXPECT_THAT(build(), Fails("FLAGS_port")) << type;
    EXPECT_THAT(check("out"), Exits(1, "FLAGS_port")) << type;
    EXPECT_THAT(build("--target real"), Fails("FLAGS_port")) << type;
    append(fixIn(result, "target_link_libraries"));
    EXPECT_THAT(make(), IsSilent()) << type;
    EXPECT_THAT(build("--target real"), IsSilent()) << type;
  }
}

TEST_F(NamedLibrary, AllThatItLinksCounts) {
  write("src/nav.c",
        R"(const char* zlibVersion(void); int used(void); double cos(double); int puts(const char*);
    int nav(double x) { return puts(zlibVersion()) + used() + (int)cos(x); })");
  write("src/sub/CMakeLists.txt", R"(find_package(ZLIB REQUIRED)
    add_library(used OBJECT ../used.c)
    add_library(usual INTERFACE)
    target_link_libraries(usual INTERFACE $<$<BOOL:${MATH}>:m>)
    add_library(nav ${TYPE} ../nav.c)
    target_link_libraries(nav PRIVATE ZLIB::ZLIB usual used))");
  project("add_subdirectory(sub)\nverify_arch_and_symbols(nav STRICT)");
  for (const std::string type : {"-DTYPE=STATIC", "-DTYPE=OBJECT"}) {
    EXPECT_THAT(make(type + " -DMATH=OFF"),
                AllOf(Fails("needs  cos\n"), Lacks("zlibVersion"), Lacks("more symbol")))
        << type;
    EXPECT_THAT(make(type + " -DMATH=ON"), IsSilent()) << type;
  }
}

TEST_F(NamedLibrary, AHookMustBeNamed) {
  project("add_library(nav STATIC user.c)" + exporting() + "verify_arch_and_symbols(nav ${OPTIONS})");
  EXPECT_THAT(make(verifyAll()), Fails("error[symbol-unresolved]", "needs  used\n"));
  EXPECT_THAT(make("-DOPTIONS=WARN_ONLY"), Exits(0, "warning[symbol-unresolved]"));
  EXPECT_THAT(install("'-DOPTIONS=ALLOW_UNDEFINED;used'"),
              AllOf(IsSilent(), Exits(0, "Verifying the installed")));
  EXPECT_THAT(make("-DOPTIONS="), Fails("needs  used\n"));
  EXPECT_THAT(run("linkproof accept out"), Exits(0, "accepted 1 finding"));
  EXPECT_THAT(build(), IsSilent());

  sh("rm src/linkproof.toml");
  project("add_library(nav STATIC user.c)" + exporting());
  EXPECT_THAT(make(), IsSilent());
  EXPECT_THAT(install(), Exits(0, "warning[consumer-fails]", "may be a hook"));
}

TEST_F(NamedLibrary, ItIsCheckedAgainWhenWhatItLinksChanges) {
  project(R"(add_library(user STATIC user.c main.c)
    add_library(used SHARED used.c)
    target_link_libraries(user PRIVATE used)
    verify_arch_and_symbols(user))");
  EXPECT_THAT(make(), IsSilent());
  write("src/used.c", "int renamed(void) { return 0; }\n");
  EXPECT_THAT(build(), Fails("error[symbol-unresolved]", "needs  used\n"));
}

TEST_F(NamedLibrary, ItIsCheckedInACrossBuild) {
  project(R"(add_library(user STATIC user.c)
    add_library(used STATIC used.c)
    target_link_libraries(user PRIVATE ${LINKS})
    verify_arch_and_symbols(user STRICT))");
  for (const std::string& toolchain :
       {std::string(kMinGw), kMac + std::string("'-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64'")}) {
    EXPECT_THAT(remake(toolchain), Fails("target_link_libraries(user PRIVATE used)")) << toolchain;
    EXPECT_THAT(make("-DLINKS=used"), IsSilent()) << toolchain;
  }
}

}  // namespace
}  // namespace linkproof
