// `linkproof accept`, and what an accepted finding does and does not hide.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Accept : public Sandbox {
 protected:
  static std::string lacking(const std::string& path, const std::string& names) {
    return "lib " + path + " \"$(for name in " + names +
           "; do echo \"extern int $name; int* p_$name = &$name;\"; done) void PyInit_m(void) {}\" ";
  }
};

TEST_F(Accept, OnlyNewFindingsFailAndAStaleEntryIsNamed) {
  sh(lacking("out/m.so", "old older"));
  EXPECT_THAT(run("linkproof accept out"), Exits(0, "accepted 2 findings in linkproof.toml"));
  EXPECT_THAT(check("--strict out"), IsSilent());
  EXPECT_THAT(check("--verbose out"), Exits(0, "2 accepted,", "2 accepted findings"));
  EXPECT_THAT(run("cp linkproof.toml before; linkproof accept out; cmp linkproof.toml before"),
              Exits(0, "no new findings"));
  sh(lacking("out/m.so", "old fresh"));
  EXPECT_THAT(check("out"), AllOf(Exits(1, "needs  fresh", "warning[accept-unused]", "older",
                                        "remove the [[accept]] entry at linkproof.toml:"),
                                  Lacks("needs  old")));
  sh(lacking("other/m.so", "old"));
  EXPECT_EQ(verdict("other"), "error symbol-unresolved");
}

TEST_F(Accept, SarifHasNoResultForThem) {
  sh(lacking("m.so", "old"));
  const std::string results =
      "finding linkproof check --format sarif m.so | jq -c '[.runs[0].results[].ruleId]'";
  EXPECT_EQ(sh(results), "[\"symbol-unresolved\"]\n");
  write("linkproof.toml", "[[accept]]\nrule = 'symbol-unresolved'\nreason = 'the server has it'\n");
  EXPECT_EQ(sh(results), "[]\n");
}

TEST_F(Accept, AnAcceptedLibraryOrWarningHidesNoNewSymbol) {
  sh("lib libopt.so 'int opt;'; " + lacking("m.so", "opt") +
     "libopt.so; rm libopt.so; lib d/p.so 'extern int a; int* p = &a;'; linkproof accept m.so d");
  EXPECT_THAT(check("--strict m.so d"), IsSilent());
  sh("lib libopt.so 'int opt;'; " + lacking("m.so", "opt dropped") +
     "libopt.so; rm libopt.so; lib d/p.so 'extern int a, b; int* p[] = {&a, &b};'");
  EXPECT_THAT(check("m.so"), Exits(0, "unverified[symbol-unresolved]", "needs  dropped\n"));
  EXPECT_THAT(check("d"), Exits(0, "uses b, which", "needs  b\n"));
  // What was a warning about the file is now an error.
  EXPECT_THAT(check("d/p.so"), Exits(1, "needs  a"));
}

TEST_F(Accept, EntriesHoldInAnotherCheckoutAndForTheNextVersion) {
  sh("mkdir one; cd one; " + lacking("out/m.so", "old") + "; " + lacking("stage/x/m.so", "old") +
     "; lib stage/x.libs/libt-0123abcd.so.1 'int t;' -Wl,-z,execstack; wheel cp312-cp312-linux_x86_64; "
     "linkproof accept out *.whl");
  EXPECT_THAT(read("one/linkproof.toml"),
              AllOf(HasSubstr("file = \"out/m.so\""), HasSubstr("x-*-cp312-cp312-linux_x86_64.whl!x/m.so")));
  sh("mv one two; cd two; mv stage/x.libs/libt-{0123abcd,fedc3210}.so.1; wheel cp312-cp312-linux_x86_64; "
     "mkdir dist; mv x-1.0-* dist/x-2.0rc1-cp312-cp312-linux_x86_64.whl");
  EXPECT_THAT(run("cd two/out; linkproof check --strict . ../dist"), IsSilent());
}

TEST_F(Accept, TheFileKeepsAllThatItHad) {
  sh(lacking("m.so", "old"));
  const std::string text =
      "\xEF\xBB\xBF# ours\r\n[tool.linkproof]\r\nstrict = true # why\r\n\r\n[project]\r\nname = 'x'";
  write("real.toml", text);
  sh("chmod 640 real.toml; ln -s real.toml pyproject.toml; linkproof accept m.so");
  EXPECT_THAT(read("real.toml"),
              AllOf(testing::StartsWith(text), HasSubstr("\r\n[[tool.linkproof.accept]]\r\n")));
  EXPECT_EQ(sh("stat -c '%a' real.toml; ls"), "640\nm.so\npyproject.toml\nreal.toml\n");
  EXPECT_THAT(check("m.so"), IsSilent());
}

TEST_F(Accept, ItWritesWholeOrNotAtAll) {
  sh(lacking("m.so", "$(seq -f s%g 100)"));
  for (const auto& [text, command] :
       {std::pair("# ours\n", "linkproof accept m.so missing.so"),
        std::pair("# ours\n", "(trap '' XFSZ; ulimit -f 1; linkproof accept m.so)"),
        std::pair("accept = [{rule = 'underlinked'}]\n", "linkproof accept m.so")}) {
    write("linkproof.toml", text);
    EXPECT_THAT(run(command), Exits(2, "linkproof: ")) << command;
    EXPECT_EQ(sh("cat linkproof.toml*"), text);
  }
}

TEST_F(Accept, ANameStaysText) {
  const auto build = [&](const std::string& names) {
    write("m.s", ".section .note.GNU-stack\n.data\n" + names);
    sh("gcc -shared m.s -o 'm[1].so'");
  };
  const std::string odd =
      ".quad \"a*\"\n.quad \"q\\\" = 1 #\"\n.quad \"back\\\\slash\"\n.quad \"e\033[2J\"\n.quad "
      "\"bad\xFF\"\n.quad _Z1fPc\n";
  build(odd);
  sh("linkproof accept m*.so; /usr/bin/python3 -c 'import tomllib; tomllib.load(open(\"linkproof.toml\", "
     "\"rb\"))'");
  EXPECT_THAT(read("linkproof.toml"), AllOf(Not(HasSubstr("\033")), HasSubstr("# f(char*)")));
  EXPECT_THAT(check("--strict m*.so"), IsSilent());
  build(odd + ".quad abc\n.quad _Z1fPKc\n");
  EXPECT_THAT(check("--verbose m*.so"), Exits(1, "needs  abc", "needs  f(char const*)"));
  EXPECT_THAT(run("cp m*.so m1.so; linkproof check --verbose m1.so"), Exits(1, "needs  a*"));
}

using Adoption = Sandbox;

TEST_F(Adoption, AProvidedLibrarysImportsAreAccepted) {
  sh("lib libcuda.so.1 'int cuInit;'; lib m.so 'extern int cuInit; int* p = &cuInit;' libcuda.so.1; rm "
     "libcuda.so.1");
  EXPECT_THAT(check("m.so"), Exits(1, "--provided"));
  EXPECT_THAT(check("--strict --provided 'libcuda.so*' m.so"), IsSilent());
  EXPECT_THAT(imports("--provided libcuda.so.1 m.so"), HasSubstr("1 accepted"));
  EXPECT_EQ(verdict("--provided libother.so m.so"), "error library-not-found");
}

TEST_F(Adoption, TheRedistributableIsAChoiceThatCanBeStated) {
  sh(R"(msvc VCRUNTIME140.dll '__declspec(dllexport) int r(void) { return 0; }'; msvc p/m.dll 'int r(void); __declspec(dllexport) int f(void) { return r(); }' VCRUNTIME140.lib; tar czf p.tgz p)");
  EXPECT_THAT(check("p.tgz"), Exits(1, "statically", "--provided"));
  EXPECT_THAT(check("--strict --provided vcruntime140.dll p.tgz"), IsSilent());
}

TEST_F(Adoption, ExcludedPathsAreLeftOut) {
  sh("lib d/ok.so 'int ok;'; mkdir -p d/x/tests; head -c 1000 d/ok.so >d/x/tests/cut.so; tar czf d.tgz d");
  for (const std::string path : {"d", "d.tgz"}) {
    for (const std::string glob : {"tests", "cut.so", "'*/tests/*'", "d/x/", "'**/tests'"})
      EXPECT_EQ(verdict("--exclude " + glob + " " + path), "") << glob << " in " << path;
    EXPECT_EQ(verdict("--exclude test " + path), "error file-unreadable");
  }
}

TEST_F(Adoption, CMakesProbesAreNoOutputs) {
  sh("ARCH='arm64 x86_64' dylib b/liba.dylib 'int a;'; macobj "
     "b/CMakeFiles/3.25.1/CompilerIdC/CMakeCCompilerId.o 'int id;'");
  EXPECT_EQ(verdict("--arch universal2 b"), "");
  sh("macobj b/CMakeFiles/a.dir/a.c.o 'int a;'");
  EXPECT_EQ(verdict("--arch universal2 b"), "error arch-missing");
}

TEST_F(Adoption, OnlyAPureWheelMayHoldNoBinary) {
  sh("mkdir -p stage/x; touch stage/x/__init__.py; wheel py3-none-any");
  EXPECT_THAT(run("linkproof check --strict *.whl; mkdir dist; mv *.whl dist; linkproof check dist"),
              IsSilent());
  EXPECT_THAT(run("wheel cp312-cp312-win_amd64; linkproof check *.whl"), Exits(2, "holds no binary"));
}

TEST_F(Adoption, TheLibrariesThatOneFileLacksAreOneEntry) {
  sh("for n in 1 2 3 4 5; do lib gone/lib$n.so.1 'int x;'; done; lib m.so 'int m;' gone/*; rm -r gone");
  EXPECT_EQ(sh("finding linkproof check m.so | grep -c '^error'"), "1\n");
  EXPECT_THAT(check("m.so"), Exits(1, "4 more libraries", "5 errors"));
}

}  // namespace
}  // namespace linkproof
