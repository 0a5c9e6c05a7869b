#include "support/sandbox.h"

namespace linkproof {
namespace {

class Reports : public Sandbox {
 protected:
  /// A file and a symbol whose names try to break out of every format.
  void buildHostileNames() const {
    sh(R"sh(lib plain.so 'extern int XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX; void* p = &XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX;'
            LC_ALL=C sed -i 's/X\{32\}/"<a>\&\n::error::x\x1b[2J\xff\r##[erro]]>/g' plain.so
            mkdir d; mv plain.so d/$'a "$b\'<c>,é\n::error::y\e[31m\xfe.so')sh");
  }
};

TEST_F(Reports, NamesStayTextInEveryFormat) {
  buildHostileNames();
  for (const std::string format : {"text", "json", "sarif", "junit", "github"}) {
    const Result result = check("--format " + format + " d/*");
    EXPECT_THAT(result, AllOf(Exits(1, "symbol-unresolved"), Lacks("\n::error::"), Lacks("\x1b"),
                              Lacks("\xff"), Lacks("\xfe"), Lacks("\r")))
        << format;
    write("report." + format, result.output);
  }
  EXPECT_THAT(read("report.text"), Not(HasSubstr("##[")));
  EXPECT_EQ(sh("wc -l <report.github"), "1\n");
  EXPECT_THAT(run("xmllint --xpath 'count(//testcase/failure)' report.junit"), Exits(0, "1"));
  EXPECT_THAT(run("jq -r '.version, .runs[0].results[0].ruleId' report.sarif"),
              Exits(0, "2.1.0\nsymbol-unresolved"));
  sh("/usr/bin/jsonschema -i report.json \"$SOURCE_DIR/docs/report.schema.json\"");
}

TEST_F(Reports, JsonOfEverySeverityFitsTheSchema) {
  sh("lib d/p.so 'extern int x; int* p = &x;'; lib d/m.so 'int PyNew_Call(); void* PyInit_m = PyNew_Call;'; "
     "head -c 999 "
     "d/p.so >d/cut.so");
  EXPECT_THAT(check("--format json --output r.json d"), Exits(1));
  EXPECT_EQ(sh("jq -c '.summary | del(.imports)' r.json"),
            "{\"files\":3,\"errors\":1,\"warnings\":1,\"unverified\":1,\"accepted\":0}\n");
  const std::string validate = "/usr/bin/jsonschema \"$SOURCE_DIR/docs/report.schema.json\" -i ";
  sh(validate + "r.json");
  EXPECT_THAT(run("sed s/warning/notice/ r.json >other.json; " + validate + "other.json"), Fails());
}

TEST_F(Reports, AThousandSymbolsWithOneCauseAreOneEntry) {
  sh(R"(names=$(seq -s, -f 's%g' 1000); lib libx.so "int $names;" -fvisibility=hidden
        lib u.so "extern int $names; int* p[] = {&${names//,/,\&}};" libx.so -Wl,-rpath,'$ORIGIN')");
  const Result result = check("u.so");
  EXPECT_THAT(result, Exits(1, "999 more symbols", "hidden-visibility", "1000 errors"));
  EXPECT_LT(std::count(result.output.begin(), result.output.end(), '\n'), 10);
  EXPECT_THAT(check("--verbose u.so"), Exits(1, "needs  s777"));
}

TEST_F(Reports, LongTemplateNamesAreShortenedInTextOnly) {
  sh("X=c++ lib u.so '#include <map>\n#include <string>\nusing S = std::string; void f(std::map<S, "
     "std::map<S, S>>*); void u() { f(0); }'");
  EXPECT_THAT(check("u.so"), AllOf(Exits(1, "f(std::map<", "..."), Lacks("char_traits")));
  EXPECT_THAT(check("--format json u.so"), Exits(1, "char_traits"));
}

TEST_F(Reports, ColourIsForTerminalsThatWantIt) {
  sh("lib u.so 'extern int x; int* p = &x;'");
  const std::string onTerminal = " TERM=xterm script -qec 'linkproof check u.so' /dev/null";
  EXPECT_THAT(run("NO_COLOR=" + onTerminal), Exits(1, "\x1b[1;31m"));
  EXPECT_THAT(run("NO_COLOR=1" + onTerminal), AllOf(Exits(1), Lacks("\x1b")));
}

TEST_F(Reports, EachFormatEscapesOnlyWhatItsReaderWouldActOn) {
  sh("X=c++ lib '{0}%.so' 'namespace a { extern int b; } int* p = &a::b;'");
  EXPECT_THAT(check("--format github *.so"),
              Exits(1, "{0}%25.so (x86_64) will not load: undefined symbol a::b%0A  needs  a::b%0A"));
  EXPECT_THAT(check("--format sarif *.so"), Exits(1, "{{0}}%.so (x86_64) will not load"));
}

TEST_F(Reports, AQuietPassIsStillADocument) {
  sh("lib good.so 'int g;'");
  EXPECT_EQ(sh("linkproof check --quiet --format sarif good.so | jq -c '.runs[0].results'"), "[]\n");
  EXPECT_EQ(sh("linkproof check --quiet --format json good.so | jq -c .findings"), "[]\n");
  sh("linkproof check --quiet --format junit good.so | xmllint --noout -");
  EXPECT_EQ(sh("linkproof check --quiet good.so"), "");
}

}  // namespace
}  // namespace linkproof
