// The settings file, as people really write it.
#include "base/text.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class SettingsFile : public Sandbox {
 protected:
  SettingsFile() { sh("lib plugins/bad.so 'int host_log(void); int f(void) { return host_log(); }'"); }

  Result with(const std::string& text, const std::string& arguments = "",
              const std::string& name = "linkproof.toml") const {
    write(name, text);
    return check(arguments + " plugins/bad.so");
  }
};

// This text must be read by every later release. Do not change it.
constexpr const char* kVersion1 = R"(version = 1
arch = ["x86_64"]
runs-on = ["macos-11.0", "manylinux_2_28"]
min-os = "2.28"
sysroot = "/"
library-path = ["plugins"]
host = ["python"]
allow-undefined = ["optional_*"]
provided = ["libcuda.so.1"]
self-contained = false
destdir = "plugins"
without = ["gone"]
exclude = ["tests/*"]
ignore = ["absolute-rpath"]
strict = true
warn-only = false
quiet = false
verbose = false
format = "json"
output = "report.json"
jobs = 2

[[accept]]
rule = "symbol-unresolved"
file = "plugins/*.so"
symbol = "host_log"
reason = "the server exports it"

[[accept]]
rule = "underlinked"
file = "<build>/lib/other.so"
arch = "x86_64"
library = "libx.so"
symbol = ["a", "b"]
aspect = "V1"
severity = "warning"
exact = true
)";

TEST_F(SettingsFile, Version1StaysReadableAndSuitsItsSchema) {
  EXPECT_THAT(with(kVersion1), Exits(0));
  EXPECT_EQ(sh("jq -c '.summary | [.errors, .accepted, .imports.accepted]' report.json"), "[0,1,1]\n");
  const std::string validate = R"(/usr/bin/python3 -c 'import json, sys, tomllib, jsonschema
jsonschema.validate(tomllib.load(open("linkproof.toml", "rb")), json.load(open(sys.argv[1])))' "$SOURCE_DIR/docs/settings.schema.json")";
  EXPECT_THAT(run(validate), Exits(0));
  EXPECT_THAT(run("sed -i s/^strict/stirct/ linkproof.toml; " + validate), Fails("stirct"));
}

TEST_F(SettingsFile, EveryLongOptionIsAKeyAndIsInTheSchema) {
  const std::string options =
      sh("linkproof check --help | awk '/^  --/ && $1 != \"--settings\" { print substr($1, 3) }'");
  for (const StringRef option : lines(options)) {
    EXPECT_THAT(kVersion1, HasSubstr(cat("\n", option, " = ")));
    EXPECT_THAT(run(cat("jq -e '.properties[\"", option, "\"]' \"$SOURCE_DIR/docs/settings.schema.json\"")),
                Exits(0));
  }
}

TEST_F(SettingsFile, EveryWayToSaveOrTypeItReadsTheSame) {
  for (const std::string text :
       {"allow-undefined = [\"host_log\"]\n",
        "\xEF\xBB\xBFversion = 1\r\nallow-undefined = [\r\n  \"host_log\",\r\n]\r\n",
        "allow_undefined = 'host_log'", "# ours\n\n\t\"allow-undefined\"=[ \"host_*\" ] # all\n",
        "version = \"1\"\n[tool.linkproof]\nallow-undefined = 'host_log'",
        "[accept]\nrule = 'symbol_unresolved'\nfile = 'plugins\\bad.so'",
        "accept = [{rule = 'symbol-unresolved', file = './plugins/bad.so', arch = 'amd64'}]",
        "[[accept]]\nrule = 'symbol-unresolved'\nfile = 'bad.so'"}) {
    EXPECT_THAT(with(text), IsSilent()) << text;
  }
  EXPECT_THAT(run("echo 'allow-undefined = \"host_log\"' | iconv -t UTF-16 >linkproof.toml; linkproof check "
                  "plugins/bad.so"),
              IsSilent());
  EXPECT_THAT(with(""), Exits(1));
}

TEST_F(SettingsFile, ANumberIsReadAsItWasTyped) {
  sh("ARCH=x86_64 OS=macos10.9 dylib plugins/bad.so 'int x;'");
  EXPECT_THAT(with("min-os = 10.10"), IsSilent());
  EXPECT_THAT(with("min-os = 10.1"), Exits(1, "min-os-too-new"));
}

TEST_F(SettingsFile, AMistakeGetsItsLineAndItsCause) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"run-on = ['macos-11.0']", "did you mean 'runs-on'"},
      {"Strict = true", "did you mean 'strict'"},
      {"strict = 'yes'", "true or false"},
      {"strict = True", "not valid TOML"},
      {"provided = “libcuda.so.1”", "not valid TOML"},
      {"provided = libcuda.so.1", "not valid TOML"},
      {"exclude = \"C:\\work\"", "not valid TOML"},
      {"runs-on = ['macos11']", "macos"},
      {"ignore = 'underlinkd'", "did you mean 'underlinked'"},
      {"format = ['json', 'text']", "one value"},
      {"version = 2", "cannot read version '2'"},
      {"versioű = 2", "not valid TOML"},
      {"strict = trúe", "not valid TOML"},
      {"[[accepts]]", "did you mean 'accept'"},
      {"[[accept]]", "has no 'rule'"},
      {"accept = [{rule = 'underlinked', symbols = 'x'}]", "did you mean 'symbol'"},
      {"accept = [{rule = 'underlinked', strict = true}]", "move it above"},
      {"warn_only = true", "set twice"},
      {"a" + llvm::join(Strings(50'000, ".a"), "") + " = 1", "too many parts"}};
  for (const auto& [line, cause] : mistakes)
    EXPECT_THAT(with("# first\nwarn-only = false\n" + line + "\n"),
                Exits(2, "linkproof: linkproof.toml:3: ", cause))
        << line.substr(0, 80);
}

TEST_F(SettingsFile, ItIsFoundUpwardsAndItsPathsAreRelativeToIt) {
  sh("lib host/libh.so 'int host_log(void) { return 0; }'; mkdir -p a/b");
  write("pyproject.toml", "[project]\nname = 'x'\n[tool.linkproof]\nhost = 'host/libh.so'\n");
  write("a/pyproject.toml", "[tool.ruff]\nbroken =\n");
  write("a/b/pyproject.toml", "[build-system]\nrequires = ['linkproof']\n[tool.ruff]\n");
  EXPECT_THAT(run("cd a/b; linkproof check ../../plugins/bad.so"), IsSilent());
  write("other.toml", "");
  EXPECT_THAT(check("--settings other.toml plugins/bad.so"), Exits(1));
  EXPECT_THAT(check("--settings none.toml plugins/bad.so"),
              Exits(2, "none.toml: cannot read the settings: no such file"));
  EXPECT_THAT(with("[tool.link-proof]\n", "", "pyproject.toml"),
              Exits(2, "pyproject.toml:1: ", "tool.linkproof"));
}

TEST_F(SettingsFile, TheCommandLineAddsToListsAndOverridesTheRest) {
  sh("lib plugins/bad.so 'extern int a, b; int* p[] = {&a, &b};'");
  EXPECT_THAT(with("allow-undefined = 'a'", "--allow-undefined b"), IsSilent());
  EXPECT_THAT(with("format = 'json'\nwarn-only = true", "--format text --warn-only=false"),
              Exits(1, "error[symbol-unresolved]"));
  EXPECT_THAT(run("linkproof why a plugins/bad.so"), Exits(0, "needs  plugins/bad.so"));
}

}  // namespace
}  // namespace linkproof
