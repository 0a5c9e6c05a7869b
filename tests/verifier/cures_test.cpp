// Of the libraries that could supply a symbol, the fix names the one that the link should have.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Cures : public Sandbox {
 protected:
  /// What follows `words` in the report's first fix, up to a comma, colon or space.
  std::string named(const std::string& command, const std::string& words) const {
    return sh("finding " + command + " 2>&1 | sed -n 's/^  fix    " + words +
              " \\([^ ,:]*\\).*/\\1/p' | head -n 1 | tr -d '\\n'");
  }
};

TEST_F(Cures, WrongArchitecture) {
  const std::string library = "obj d.o 'int d;'; rm -f libd.a; ar rc libd.a d.o";
  const std::string link = "linkproof link -- gcc main.o -L. -ld -o app";
  sh("obj main.o 'extern int d; int main() { return d; }'; CC=aarch64-linux-gnu-gcc " + library);
  ASSERT_THAT(run(link), Fails("symbol-unresolved (d)", "replace libd.a with a build of it for x86_64"));
  EXPECT_THAT(run(library + "; " + link + "; ./app"), IsSilent());
}

TEST_F(Cures, TheArchiveInTheDirectoryThatTheLinkNamesIsTheOneLibraryToAdd) {
  sh(R"sh(X=c++ obj main.o '#include <llvm/Support/raw_ostream.h>
    int main() { llvm::outs() << "proved"; }' -I"$(llvm-config-19 --includedir)")sh");
  const std::string link = "linkproof link -- g++ main.o -L$(llvm-config-19 --libdir) -o app ";
  const std::string first = named(link, "link");
  EXPECT_EQ(first + "\n", sh("echo $(llvm-config-19 --libdir)/libLLVMSupport.a"));
  EXPECT_EQ(sh("finding " + link + " 2>&1 | grep -c '^  fix'"), "1\n");
  // That archive has needs of its own, and each is named in turn.
  std::string added;
  for (std::string next = "-lLLVMSupport"; !next.empty() && added.find(next) == std::string::npos;
       next = named(link + added, ".*add"))
    added += next + " ";
  EXPECT_EQ(sh("./app"), "proved") << added;
}

TEST_F(Cures, OfSeveralLibrariesTheOneThatHasTheMostIsNamed) {
  sh(R"(lib d/liba.so 'int a;'; lib d/libb.so 'int b;'; lib d/libboth.so 'int a, b; char more[9999] = {1};'
    obj main.o 'extern int a, b; int main() { return a + b; }')");
  EXPECT_THAT(run("linkproof link -- gcc main.o -Ld"),
              AllOf(Fails("link d/libboth.so"), Lacks("liba.so"), Lacks("libb.so")));
}

TEST_F(Cures, ALinkOfArchivesIsGivenArchives) {
  sh(R"(lib d/liball.so 'int a, b, e;'; for name in a b e; do obj $name.o "int $name;"; ar rc d/lib$name.a $name.o; done
    obj main.o 'extern int a, b, e; int main() { return a + b + e; }')");
  EXPECT_THAT(run("linkproof link -- gcc main.o -Ld -lb"),
              AllOf(Fails("link d/liba.a", "link d/libe.a"), Lacks("liball")));
}

TEST_F(Cures, ALibraryThatIsNotFoundIsNotReplacedByTheSystems) {
  sh(R"(X=c++ obj main.o 'extern "C" int zlibVersion(); struct C { virtual void key(); }; int main() { C c; return zlibVersion(); }')");
  EXPECT_THAT(run("linkproof link -- g++ main.o -lownzlib"),
              AllOf(Fails("-lownzlib", "[library-not-installed]"), Lacks("libz.so")));
  EXPECT_THAT(run("linkproof link -- g++ main.o"), Fails("libz.so", "[key-function-missing]"));
}

}  // namespace
}  // namespace linkproof
