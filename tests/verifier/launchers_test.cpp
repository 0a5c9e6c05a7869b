// What is named with --host may only start the interpreter.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Launchers : public Sandbox {
 protected:
  Launchers() {
    sh(R"(bundle good/m.so 'int PyLong_FromLong(); int PyInit_m(void) { return PyLong_FromLong(); }'
          bundle bad/m.so 'int dropped(); int PyInit_m(void) { return dropped(); }')");
  }
};

TEST_F(Launchers, AProgramThatStartsPythonIsTakenForIt) {
  // No linker here writes arm64e, so the subtype is set in the header.
  sh(R"(ARCH=x86_64 macexe intel 'int main(void) { return 0; }'; macexe arm 'int main(void) { return 0; }'
        poke arm 8 '\2'; llvm-lipo-19 -create intel arm -output python3; cp python3 server)");
  EXPECT_EQ(verdict("--host ./python3 good/m.so"), "");
  EXPECT_EQ(verdict("--host ./python3 bad/m.so"), "error symbol-unresolved");
  EXPECT_THAT(check("--host ./server good/m.so"), Exits(1, "arch-mismatch", "only its kind, such as python"));
}

TEST_F(Launchers, AnInterpreterIsStillHeldToItsExports) {
  sh("macexe python3 'int Py_Initialize; int main(void) { return 0; }'");
  EXPECT_EQ(verdict("--host ./python3 good/m.so"), "error symbol-unresolved");
}

TEST_F(Launchers, AShimIsTakenForTheHostOfItsName) {
  for (const std::string name : {"python", "python3.13t", "run-server"})
    write("shims/" + name, "#!/usr/bin/env bash\nexec pyenv exec \"${0##*/}\" \"$@\"\n");
  EXPECT_EQ(verdict("--host shims/python good/m.so"), "");
  EXPECT_EQ(verdict("--host shims/python3.13t bad/m.so"), "error symbol-unresolved");
  EXPECT_THAT(check("--host shims/run-server good/m.so"),
              Exits(2, "it is a script; name the program that it starts, or one of python"));
}

}  // namespace
}  // namespace linkproof
