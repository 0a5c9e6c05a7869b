// A program with a run path for each of its libraries, as Bazel and Spack link them.
#include "support/sandbox.h"

namespace linkproof {
namespace {

using ManyRunPaths = Sandbox;

TEST_F(ManyRunPaths, TheFirstThatHasALibraryStillWins) {
  sh(R"(lib d/70/libd.so 'int d;' -nostdlib; lib d/90/libd.so 'int other;' -nostdlib
        for cc in gcc musl-gcc; do CC=$cc exe $cc 'extern int d; int main(void) { return d; }' d/70/libd.so $(seq -f '-Wl,-rpath,$ORIGIN/d/%g' 100); done
        dylib d/70/libd.dylib 'int d;'; dylib d/90/libd.dylib 'int other;'
        macexe mac 'extern int d; int main(void) { return d; }' d/70/libd.dylib $(seq -f '-rpath @loader_path/d/%g' 100)
        ./gcc; ./musl-gcc)");
  EXPECT_EQ(verdict("gcc musl-gcc mac"), "");
  sh("mv d/90 d/50");
  for (const std::string program : {"gcc", "musl-gcc", "mac"})
    EXPECT_EQ(verdict(program), "error symbol-unresolved shadowed-library") << program;
  EXPECT_NE(run("./gcc").status, 0);
  sh("rm -r d");
  EXPECT_THAT(check("gcc"), Exits(1, "library-not-found", "and 93 more places"));
}

TEST_F(ManyRunPaths, ThousandsAreSearchedUnlessTheyLeadNowhere) {
  // The libraries are one file under many names.
  sh(R"sh(elf one.so 'int d;' -shared -fPIC -nostdlib; mkdir -p $(seq -f d/%g 3000)
        python3 -c "import os; [os.link('one.so', f'd/{n}/libd{n}.so') for n in range(1, 3001)]"
        exe app 'int main(void) { return 0; }' "-Wl,-rpath,$(seq -s: -f '$ORIGIN/d/%g' 3000)"
        patchelf $(seq -f '--add-needed libd%g.so' 3000) app)sh");
  EXPECT_EQ(verdict("app"), "");
  sh("rm -r d");
  EXPECT_THAT(check("--verbose app"), Exits(1, "libd3000.so", "the search is at the limit of 500000 places"));
}

}  // namespace
}  // namespace linkproof
