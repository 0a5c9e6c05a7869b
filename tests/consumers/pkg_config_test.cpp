// `linkproof consumers` on `.pc` files. A real link with pkg-config's flags is the judge.
#include "support/installed_library.h"

namespace linkproof {
namespace {

class PcFile : public InstalledLibrary {
 protected:
  void archive(const std::string& source, const std::string& name = "nav",
               const std::string& before = "") const {
    write("member.txt", source);
    sh(before + " obj " + name + ".o \"$(cat member.txt)\"; mkdir -p prefix/lib; ar rc prefix/lib/lib" +
       name + ".a " + name + ".o");
  }
};

TEST_F(PcFile, AStaticLibraryNeedsLibsPrivate) {
  archive(kCallsZlib);
  pcFile("Libs: -L${libdir} -lnav");
  EXPECT_THAT(realPcUser(), Fails("zlibVersion"));
  const Result result = consumers();
  EXPECT_THAT(result,
              Exits(1, "error[consumer-fails]", "zlibVersion", "libnav.a(nav.o)", "Libs.private: -lz\n"));
  EXPECT_THAT(consumers("prefix/lib/pkgconfig/nav.pc"), Exits(1, "Libs.private: -lz\n"));
  EXPECT_THAT(consumers("prefix --warn-only"), Exits(0, "warning[consumer-fails]"));
  EXPECT_THAT(consumers("prefix --ignore consumer-fails:nav.pc"), IsSilent());
  EXPECT_THAT(
      run("finding linkproof consumers prefix --format json | jq -r '.findings[] | .rule, .symbol, .cause'"),
      Exits(0, "consumer-fails\nzlibVersion\nlibrary-not-linked\n"));

  pcFile("Libs: -L${libdir} -lnav\n" + fixIn(result, "Libs.private"));
  EXPECT_THAT(realPcUser(), Exits(0));
  EXPECT_THAT(consumers(), IsSilent());
  pcFile("Libs: -L${libdir} -lnav\nRequires.private: zlib");
  EXPECT_THAT(consumers(), IsSilent());
}

TEST_F(PcFile, TheArchiveIsTriedThoughASharedBuildLiesBesideIt) {
  archive(kCallsZlib);
  sh("lib prefix/lib/libnav.so \"$(cat src/nav.c)\" -lz");
  pcFile("Libs: -L${libdir} -lnav\nLibs.private: -lm");
  EXPECT_THAT(consumers(), AllOf(Exits(1, "--static --libs nav", "to: Libs.private: -lm -lz\n"),
                                 Lacks("pkg-config --libs")));
  pcFile("Libs: -L${libdir} -lnav\nLibs.private: -lm -lz");
  EXPECT_THAT(consumers(), IsSilent());
}

TEST_F(PcFile, EveryMemberCountsThoughTheLinkerDropsWhatIsUnused) {
  archive("int nav(void) { return 0; }");
  sh("obj rare.o 'double cos(double); double rare(double x) { return cos(x); }' -ffunction-sections;"
     "ar r prefix/lib/libnav.a rare.o");
  for (const std::string linker : {"bfd", "gold", "lld", "mold"}) {
    const std::string command =
        "LDFLAGS='-Wl,--gc-sections -fuse-ld=" + linker + "' linkproof consumers prefix";
    pcFile("Libs: -L${libdir} -lnav");
    EXPECT_THAT(run(command), Exits(1, "libnav.a(rare.o)", "Libs.private: -lm\n")) << linker;
    pcFile("Libs: -L${libdir} -lnav\nLibs.private: -lm");
    EXPECT_THAT(run(command), IsSilent()) << linker;
  }
}

TEST_F(PcFile, ASharedLibraryMustLinkWhatItCalls) {
  pcFile("Libs: -L${libdir} -lnav");
  sh("lib prefix/lib/libnav.so \"$(cat src/nav.c)\"");
  EXPECT_THAT(realPcUser(""), Fails("zlibVersion"));
  EXPECT_THAT(consumers(), Exits(1, "zlibVersion", "Libs: -L${libdir} -lnav -lz\n"));
  pcFile("Libs: -L${libdir} -lnav -lz");
  EXPECT_THAT(realPcUser(""), Exits(0));
  EXPECT_THAT(consumers(), IsSilent());
}

TEST_F(PcFile, OnlyALibraryWithACInterfaceMustDeclareTheCxxRuntime) {
  pcFile("Libs: -L${libdir} -lnav");
  archive("int* nav() { return new int; }", "nav", "X=c++");
  EXPECT_THAT(consumers(), IsSilent());
  archive("extern \"C\" int nav() { return *new int; }", "nav", "X=c++");
  EXPECT_THAT(realPcUser(), Fails("operator new"));
  EXPECT_THAT(consumers(), Exits(1, "Libs.private: -lstdc++\n"));
}

TEST_F(PcFile, AHookIsAWarningAndAFlagIsNot) {
  pcFile("Libs: -L${libdir} -lnav");
  archive("int nav_on_error(void); int nav(void) { return nav_on_error(); }");
  EXPECT_THAT(consumers(), Exits(0, "warning[consumer-fails]", "nav_on_error", "--allow-undefined"));
  EXPECT_THAT(consumers("prefix --strict"), Exits(1));
  EXPECT_THAT(consumers("prefix --allow-undefined 'nav_on_*'"), IsSilent());
  archive("namespace fLI { extern int FLAGS_port; } int nav() { return fLI::FLAGS_port; }", "nav", "X=c++");
  EXPECT_THAT(consumers(), Exits(1, "error[consumer-fails]", "FLAGS_port", "[flag-not-defined]"));
}

TEST_F(PcFile, CodeThatOnlyTheCompilerReadsIsUnverified) {
  pcFile("Libs: -L${libdir} -lnav");
  const std::string compile = "mkdir -p prefix/lib; obj nav.o \"$(cat src/nav.c)\" -flto ";
  sh(compile + "; gcc-ar rc prefix/lib/libnav.a nav.o");
  EXPECT_THAT(consumers(), Exits(0, "unverified[", "-ffat-lto-objects"));
  sh(compile + "-ffat-lto-objects; gcc-ar rc prefix/lib/libnav.a nav.o");
  EXPECT_THAT(consumers(), Exits(1, "Libs.private: -lz\n"));
}

TEST_F(PcFile, TheOptionsOfCheckHoldForItsLibraries) {
  archive("int nav_on_error(void); int nav(void) { return nav_on_error(); }");
  pcFile("Libs: -L${libdir} -lnav");
  sh("exe host 'int nav_on_error(void) { return 0; } int main(void) { return 0; }' -rdynamic");
  EXPECT_THAT(consumers("prefix --host host --arch \"$(uname -m)\""), IsSilent());
  EXPECT_THAT(consumers("prefix --host host --arch s390x"), Exits(1, "error[arch-missing]", "libnav.a"));
}

TEST_F(PcFile, ALibraryMayHaveMain) {
  archive("int nav(void) { return 0; } int main(void) { return nav(); }");
  pcFile("Libs: -L${libdir} -lnav");
  EXPECT_THAT(consumers(), IsSilent());
}

TEST_F(PcFile, ADependencyThatIsNotInstalledIsUnverified) {
  archive("int absent(void); int nav(void) { return absent(); }");
  for (const std::string field :
       {"Libs.private: -labsent", "Requires.private: absent", "Requires: zlib >= 99"}) {
    pcFile("Libs: -L${libdir} -lnav\n" + field);
    EXPECT_THAT(consumers(), AllOf(Exits(0, "unverified[consumer-fails]", "was not found on this machine"),
                                   Lacks("warning[")))
        << field;
  }
  pcFile("Libs: -L${libdir} -lnav\nLibs.private: -labsent");
  EXPECT_THAT(consumers("prefix --provided 'libabsent*'"), IsSilent());
  sh("lib other/libabsent.so 'int absent(void) { return 0; }'");
  EXPECT_THAT(consumers("prefix --library-path other"), IsSilent());
}

TEST_F(PcFile, AFaultIsReportedForTheFileThatHasIt) {
  archive(kCallsZlib);
  archive("int nav(void); int route(void) { return nav(); }", "route");
  pcFile("Libs: -L${libdir} -lnav");
  pcFile("Libs: -L${libdir} -lroute\nRequires.private: nav", "route");
  EXPECT_THAT(consumers(), AllOf(Exits(1, "nav.pc is broken"), Lacks("route.pc")));
  EXPECT_THAT(consumers("prefix/lib/pkgconfig/route.pc"),
              Exits(0, "unverified[", "its dependency prefix/lib/libnav.a"));
  pcFile("Libs: -L${libdir} -lroute\nLibs.private: -lnav", "route");
  EXPECT_THAT(consumers("prefix/lib/pkgconfig/route.pc"), Exits(1, "Libs.private: -lnav -lz\n"));
}

TEST_F(PcFile, ItsOwnLibraryMustBeWhereItSays) {
  archive("int nav(void) { return 0; }");
  pcFile("Libs: -L${libdir}64 -lnav");
  EXPECT_THAT(consumers(), Exits(1, "no -L in Libs points to the directory", "-L${pcfiledir}/.."));
  pcFile("Libs: -L${libdir} -lnavigation");
  EXPECT_THAT(consumers(), Exits(1, "no library of that name is installed"));
  write("prefix/lib/pkgconfig/nav.pc", "Libs: -lnav\n");
  EXPECT_THAT(consumers(), Exits(1, "nav.pc is broken: a project", "pkg-config says"));

  // The system has a library of this name too.
  sh("rm prefix/lib/pkgconfig/nav.pc; mv prefix/lib/libnav.a prefix/lib/libz.a");
  pcFile("Libs: -lz");
  EXPECT_THAT(consumers(), Exits(1, "prefix/lib/libz.a"));
}

TEST_F(PcFile, NothingMayLeadIntoTheSourceOrBuildTree) {
  archive("int nav(void) { return 0; }");
  sh("mkdir -p out src/include elsewhere; touch out/CMakeCache.txt src/CMakeLists.txt");
  pcFile("Libs: -L${libdir} -lnav\nCflags: -I${libdir}/../../src/include");
  EXPECT_THAT(consumers(), Exits(1, "in Cflags", "inside the source tree"));
  pcFile("Libs: -L${libdir} -lnav\nLibs.private: -L${libdir}/../../out");
  EXPECT_THAT(consumers(), Exits(1, "in Libs.private", "inside the build tree"));
  pcFile("Libs: -L${libdir} -lnav -L${libdir}/../../elsewhere");
  EXPECT_THAT(consumers(), IsSilent());
  EXPECT_THAT(consumers("prefix --without elsewhere"), Exits(1, "that the target system will not have"));
}

TEST_F(PcFile, AStagedTreeIsTriedWhereItLies) {
  archive(kCallsZlib);
  sh("mkdir stage; mv prefix stage/usr");
  for (const std::string libs : {"-L/usr/lib -lnav", "-lnav"}) {
    const std::string text = "Name: nav\nDescription: d\nVersion: 1\nLibs: " + libs + "\n";
    write("stage/usr/lib/pkgconfig/nav.pc", text);
    EXPECT_THAT(consumers("stage"), Exits(1, "Libs.private: -lz\n")) << libs;
    write("stage/usr/lib/pkgconfig/nav.pc", text + "Libs.private: -lz\n");
    EXPECT_THAT(consumers("stage"), IsSilent()) << libs;
    EXPECT_THAT(consumers("stage --destdir stage"), IsSilent()) << libs;
  }
}

TEST_F(PcFile, ALibraryForAnotherCpuNeedsItsCompiler) {
  archive("double cos(double); double nav(double x) { return cos(x); }", "nav", "CC=aarch64-linux-gnu-gcc");
  pcFile("Libs: -L${libdir} -lnav");
  EXPECT_THAT(consumers(), Exits(0, "unverified[", "for arm64", "set the environment variables CC"));
  EXPECT_THAT(run("CC=aarch64-linux-gnu-gcc linkproof consumers prefix"), Exits(1, "Libs.private: -lm\n"));
  pcFile("Libs: -L${libdir} -lnav\nLibs.private: -lm");
  EXPECT_THAT(run("CC=aarch64-linux-gnu-gcc linkproof consumers prefix"), IsSilent());
}

TEST_F(PcFile, BadInputAndMissingToolsAreNamed) {
  archive(kCallsZlib);
  EXPECT_THAT(consumers("absent"), Exits(2, "absent: no such file"));
  EXPECT_THAT(consumers(), Exits(2, "prefix: the directory has no .pc file or CMake config file"));
  EXPECT_THAT(consumers("src/nav.c"), Exits(2, "src/nav.c: this is not a .pc file"));
  pcFile("Libs: -L${libdir} -lnav -lz");
  EXPECT_THAT(run("PKG_CONFIG=absent linkproof consumers prefix"),
              Exits(2, "nav.pc: pkg-config was not found"));
  EXPECT_THAT(run("CC=absent linkproof consumers prefix"), Exits(2, "absent: cannot be run"));
  EXPECT_THAT(run("LDFLAGS=-labsent linkproof consumers prefix"), Exits(2, "cannot build an empty program"));
  EXPECT_THAT(run("LINKPROOF_TIMEOUT=soon linkproof consumers prefix"), Exits(2, "not a number of seconds"));
  EXPECT_THAT(run("linkproof consumers --help"), Exits(0, "runs a package's CMake code"));
}

}  // namespace
}  // namespace linkproof
