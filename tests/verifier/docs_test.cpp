// The manual says what the program does.
#include "base/text.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Docs : public Sandbox {
 protected:
  std::string document(const std::string& path) const { return sh("cat \"$SOURCE_DIR/" + path + "\""); }
};

TEST_F(Docs, TheReadmesFindingIsTheExamples) {
  const std::string finding =
      sh(R"("$SOURCE_DIR/examples/run" "$BINARY_DIR" out static-member | grep -E '^(error|  )')");
  EXPECT_THAT(document("README.md"), HasSubstr("```text\n" + finding + "```"));
}

TEST_F(Docs, EachSessionInTheCommandLineReferenceIsReal) {
  sh(R"(export X=c++
        lib libflags.so 'bool FLAGS_verbose;' -nostdlib
        lib libserver.so 'namespace fLB { extern bool FLAGS_verbose; } bool f() { return fLB::FLAGS_verbose; }' -nostdlib libflags.so -Wl,-rpath,'$ORIGIN')");
  const std::string text = document("docs/command-line.md");
  size_t sessions = 0;
  for (const StringRef block : llvm::drop_begin(llvm::split(text, "```console\n$ "))) {
    const auto [command, output] = block.split("```").first.split('\n');
    EXPECT_EQ(run(command.str()).output, output.str());
    ++sessions;
  }
  EXPECT_GE(sessions, 3U);
}

TEST_F(Docs, TheRulesPageIsWhatExplainPrints) {
  EXPECT_EQ(document("docs/rules.md"), sh("linkproof explain --markdown"));
}

TEST_F(Docs, EveryOptionIsInTheReferenceAndTheManPage) {
  const std::string options = sh("linkproof check --help | awk '/^  --/ { print $1 }'");
  const std::string page =
      sh("LC_ALL=C MANWIDTH=200 man --warnings -l \"$SOURCE_DIR/packaging/linkproof.1\"");
  EXPECT_THAT(page, Not(HasSubstr("warning:")));
  EXPECT_GT(lines(options).size(), 10U);
  for (const StringRef option : lines(options)) {
    EXPECT_THAT(document("docs/command-line.md"), HasSubstr(cat("`", option)));
    EXPECT_THAT(page, HasSubstr(option.str()));
  }
}

TEST_F(Docs, BothShellsComplete) {
  const std::string bash =
      R"(. "$SOURCE_DIR/packaging/linkproof.bash"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _linkproof linkproof; echo "${COMPREPLY[*]}")";
  EXPECT_EQ(sh("COMP_WORDS=(linkproof check --self); " + bash), "--self-contained\n");
  EXPECT_EQ(sh("COMP_WORDS=(linkproof check --ignore und); " + bash), "underlinked\n");
  EXPECT_THAT(
      sh(R"(zsh -c 'compadd() { echo "$@"; }; words=(linkproof check --); CURRENT=3; complete() { . "$1"; }; complete "$0"' "$SOURCE_DIR/packaging/linkproof.zsh")"),
      HasSubstr("--self-contained"));
}

}  // namespace
}  // namespace linkproof
