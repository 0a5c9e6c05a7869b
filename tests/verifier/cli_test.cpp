#include "support/sandbox.h"

namespace linkproof {
namespace {

class Cli : public Sandbox {
 protected:
  Cli() {
    sh("X=c++ lib bad.so 'namespace n { int f(int); } int u() { return n::f(1); }'; lib good.so 'int g;'");
  }
};

TEST_F(Cli, APassPrintsNothing) {
  EXPECT_EQ(sh("linkproof check good.so"), "");
}

TEST_F(Cli, ABadInputGetsOneLineThatNamesItAndTheCause) {
  sh("touch empty; echo text >text; head -c 1000 good.so >cut.so; mkdir nothing; mkfifo fifo; ln -s loop "
     "loop");
  const std::pair<std::string, std::string> inputs[] = {
      {"missing", "no such file"}, {"empty", "empty"},       {"text", "not a binary"},
      {"cut.so", "truncated"},     {"nothing", "no binary"}, {"fifo", "not a regular"},
      {"loop", "no such file"}};
  for (const auto& [path, cause] : inputs) {
    const Result result = check(path);
    EXPECT_THAT(result, Exits(2, "linkproof: " + path + ": ", cause));
    EXPECT_EQ(std::count(result.output.begin(), result.output.end(), '\n'), 1);
  }
  EXPECT_THAT(check("missing bad.so"), Exits(2, "missing: no such file", "n::f(int)"));
}

TEST_F(Cli, OddEntriesNeitherHangNorEndATree) {
  sh("mkdir d; mkfifo d/fifo; ln -s none d/dangling; ln -s . d/self; ln -s /dev/zero d/zero; cp good.so d");
  EXPECT_EQ(verdict("d"), "");
  sh("head -c 1000 good.so >d/cut.so");
  EXPECT_EQ(verdict("d"), "error file-unreadable");
}

TEST_F(Cli, ADirectoryOfSymlinksIsChecked) {
  sh("mkdir d; ln -s ../good.so d/a.so");
  EXPECT_EQ(verdict("d"), "");
  sh("ln -s ../bad.so d/b.so");
  EXPECT_EQ(verdict("d"), "warning underlinked");
}

TEST_F(Cli, TheReportNeverReplacesAnInput) {
  EXPECT_THAT(check("--output ./good.so good.so"), Exits(2, "one of the files to check"));
  EXPECT_EQ(verdict("good.so"), "");
}

TEST_F(Cli, AMistypedWordGetsASuggestion) {
  EXPECT_THAT(check("--stritc good.so"), Exits(2, "did you mean '--strict'"));
  EXPECT_THAT(run("linkproof chekc good.so"), Exits(2, "did you mean 'check'"));
  EXPECT_THAT(check("--ignore symbol-unresolve good.so"), Exits(2, "did you mean 'symbol-unresolved'"));
  EXPECT_THAT(check("--arch arm46 good.so"), Exits(2, "did you mean 'arm64'"));
  EXPECT_THAT(check("--format jsno good.so"), Exits(2, "did you mean 'json'"));
  EXPECT_THAT(run("linkproof explain hiden-visibility"), Exits(2, "did you mean 'hidden-visibility'"));
  for (const std::string arguments :
       {"", "--min-os x good.so", "--sysroot none good.so", "--host pyton good.so", "--jobs x good.so",
        "--allow-undefined [ good.so"}) {
    EXPECT_THAT(check(arguments), Exits(2, "linkproof: ")) << arguments;
  }
}

TEST_F(Cli, HelpVersionAndExplain) {
  EXPECT_THAT(run("linkproof --help"), Exits(0, "Examples:", "why"));
  EXPECT_THAT(run("linkproof check --help"), Exits(0, "--self-contained"));
  EXPECT_THAT(sh("linkproof --version"), ContainsRegex("^linkproof [0-9]+\\."));
  EXPECT_THAT(run("linkproof explain"), Exits(0, "arch-missing", "flag-not-defined"));
  EXPECT_THAT(run("linkproof explain archive-order"), Exits(0, "Example:", "Fix:"));
  EXPECT_THAT(run("ls \"$(linkproof --cmake-dir | sed s/^Z://)\""), Exits(0, "VerifyAll.cmake"));
}

TEST_F(Cli, PatternsMatchRawAndDemangledNamesFilesAndLibraries) {
  for (const std::string option :
       {"--allow-undefined 'n::*'", "--allow-undefined '_ZN1n*'", "--ignore symbol-unresolved",
        "--ignore 'symbol-unresolved:n::f(*)'", "--ignore symbol-unresolved:bad.so"}) {
    EXPECT_EQ(verdict(option + " bad.so"), "") << option;
  }
  EXPECT_EQ(verdict("--ignore symbol-unresolved:other --allow-undefined 'm::*' bad.so"),
            "error symbol-unresolved");
  EXPECT_THAT(check("--warn-only bad.so"), Exits(0, "warning[symbol-unresolved]"));
}

TEST_F(Cli, AReportThatCannotBeWrittenIsAnError) {
  EXPECT_THAT(check("--format json good.so >/dev/full"), Exits(2, "cannot write the report"));
  EXPECT_THAT(check("--format json --output none/r.json good.so"), Exits(2, "none/r.json"));
  EXPECT_THAT(run("mkfifo p; exec 3<>p 4>p 3<&-; linkproof check --format json good.so >&4"),
              Exits(2, "cannot write the report"));
}

TEST_F(Cli, TheReportIsTheSameForAnyNumberOfJobs) {
  const std::string command =
      "linkproof check --format json . /usr/lib/x86_64-linux-gnu/gconv /usr/aarch64-linux-gnu --jobs ";
  EXPECT_EQ(run(command + "1").output, run(command + "7").output);
}

TEST_F(Cli, TreeShowsHowEachLibraryWasFoundOrSought) {
  sh("lib gone.so 'int x;'; lib top.so 'int t;' good.so gone.so -Wl,-rpath,'$ORIGIN'; rm gone.so");
  EXPECT_THAT(run("linkproof tree top.so"),
              Exits(1, "good.so => good.so [DT_RUNPATH]", "gone.so => not found",
                    "tried gone.so [DT_RUNPATH]: no such file"));
  EXPECT_THAT(run("linkproof tree --format json good.so"), Exits(0, "\"name\": \"libc.so.6\""));
}

TEST_F(Cli, WhyTakesASymbolAsPeoplePasteIt) {
  sh("X=c++ lib libnear.so 'namespace n { int f(long) { return 0; } } namespace fLB { bool FLAGS_fast; }'");
  for (const std::string symbol : {"_ZN1n1fEi", "__ZN1n1fEi", "'n::f(int)'", "'n::f (int)'", "_ZN1n1fEi@@V1",
                                   "'\"n::f(int)\",'", "\"\\`n::f(int)'\"", "'‘n::f(int)’'"}) {
    EXPECT_THAT(
        run("linkproof why " + symbol + " bad.so libnear.so"),
        Exits(1, "needs  bad.so", "has    none of these files", "near   libnear.so (x86_64): n::f(long)"))
        << symbol;
  }
  for (const std::string symbol : {"fast", "FLAGS_fast", "_FLAGS_fast", "fLB::FLAGS_fast"}) {
    EXPECT_THAT(run("linkproof why " + symbol + " libnear.so"),
                Exits(0, "has    libnear.so (x86_64): fLB::FLAGS_fast"))
        << symbol;
  }
}

}  // namespace
}  // namespace linkproof
