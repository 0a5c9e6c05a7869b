#include "support/sandbox.h"

namespace linkproof {
namespace {

class Linking : public Sandbox {
 protected:
  Result linkMac(const std::string& arguments) const {
    return run(
        "linkproof link -- clang-19 --target=arm64-apple-macos11 -isysroot \"$SDK\" -fuse-ld=lld -dynamiclib "
        "-undefined dynamic_lookup -o out.dylib user.o " +
        arguments);
  }
};

TEST_F(Linking, EveryWayToNameAnInputIsFollowed) {
  for (const std::string arch : {"x86_64", "arm64"}) {
    sh("macobj user.o 'int u;'; export ARCH=" + arch + R"(
        dylib 'l d/libx.dylib' 'int x;'; dylib F/X.framework/X 'int x;'; macobj x.o 'int x;'; macar libs.a x.o
        printf '"-Ll d"\r\n@inner\r\n' >outer; echo -lx >inner; printf 'x.o\r\n' >list)");
    for (const std::string form :
         {"'l d/libx.dylib'", "'-Ll d' -lx", "-L 'l d' -l x", "'-Wl,-Ll d,-lx'",
          "-Xlinker -L -Xlinker 'l d' -Xlinker -lx", "'-Ll d' -weak-lx", "-FF -framework X", "@outer",
          "-filelist list", "-Wl,-filelist,list", "-Wl,-force_load,libs.a", "-L. -ls", "-Wl,-x x.o"}) {
      EXPECT_THAT(linkMac(form), arch == "arm64" ? IsSilent() : Fails("error[arch-mismatch]", "x86_64"))
          << form;
    }
  }
}

TEST_F(Linking, AnOptionsValueIsNoInput) {
  sh("macobj user.o 'int u;'; ARCH=x86_64 dylib out.dylib 'int x;'; cp out.dylib name.dylib");
  EXPECT_THAT(linkMac("-install_name name.dylib -Wl,-rpath,name.dylib"), IsSilent());
}

TEST_F(Linking, ALinkerScriptIsFollowed) {
  sh(R"sh(obj user.o 'int u;'; bare aarch64-linux-gnu libreal.so.1 'int x;'; echo '/* a script */ GROUP ( AS_NEEDED ( libreal.so.1 ) )' >libx.so)sh");
  const std::string link = "linkproof link -- gcc -shared user.o -L. -lx -o out.so";
  EXPECT_THAT(run(link), Fails("error[arch-mismatch]", "libreal.so.1"));
  sh("lib libreal.so.1 'int x;'");
  EXPECT_THAT(run(link), IsSilent());
}

TEST_F(Linking, GnuLdPassesOverAnotherCpu) {
  sh("obj user.o 'int u;'; bare aarch64-linux-gnu arm/libx.so 'int x;'; lib ok/libx.so 'int x;'");
  EXPECT_THAT(run("linkproof link -- gcc -shared user.o -Larm -Lok -lx -o out.so"), IsSilent());
  EXPECT_THAT(run("linkproof link -- gcc -shared user.o -Larm -lx -o out.so"),
              Fails("error[arch-mismatch]", "arm/libx.so"));
}

TEST_F(Linking, OutputAndStatusPassThrough) {
  EXPECT_THAT(run("linkproof link -- sh -c 'echo said; exit 7' 2>/dev/null"), Exits(7, "said"));
  EXPECT_THAT(run("linkproof link -- sh -c 'exit 127' || echo $?"), Exits(0, "127"));
  EXPECT_THAT(run("env --ignore-signal=CHLD linkproof link -- sh -c 'exit 3'"), Exits(3));
  EXPECT_THAT(run("linkproof link -- no-such-linker"), Exits(2, "no-such-linker: cannot be run"));
}

TEST_F(Linking, AResponseFileThatIncludesItselfIsRefused) {
  write("loop", "@loop");
  EXPECT_THAT(run("linkproof link -- gcc @loop"), Exits(2, "loop: response files nest"));
}

TEST_F(Linking, ArchiveOrderMattersOnlyWhereTheLinkerMakesOnePass) {
  sh(R"(obj main.o 'int net(void); int main(void) { return net(); }'; obj net.o 'int base(void); int net(void) { return base(); }'
        obj base.o 'int base(void) { return 0; }'; ar rc libnet.a net.o; ar rc libbase.a base.o; echo 'main.o -L. -lbase -lnet' >rsp)");
  for (const std::string arguments :
       {"main.o -L. -lbase -lnet", "-fuse-ld=gold main.o libbase.a libnet.a", "@rsp"}) {
    EXPECT_THAT(run("linkproof link -- gcc " + arguments),
                Fails("[archive-order]", "libnet.a(net.o)", "put libbase.a after"));
  }
  EXPECT_THAT(run("linkproof link -- gcc main.o -L. -lnet -lbase"), IsSilent());
  sh("obj other.o 'int gone(void); int other(void) { return gone(); }'");
  for (const std::string arguments :
       {"-fuse-ld=mold -lbase -lnet", "-Wl,--start-group -lbase -lnet -Wl,--end-group"}) {
    EXPECT_THAT(run("linkproof link -- gcc main.o other.o -L. " + arguments),
                AllOf(Fails("needs  gone"), Lacks("archive-order")));
  }
}

TEST_F(Linking, TheRuntimesOfAStaticLinkHaveNoDuplicatesOfTheirOwn) {
  sh("X=c++ obj a.o '#include <iostream>\nint twice; int main() { std::cout << 1; }'; obj b.o 'int twice = "
     "1;'");
  for (const std::string flag : {"", "-static"}) {
    EXPECT_THAT(
        run("linkproof link -- g++ a.o b.o " + flag + " 2>&1 | grep -E '^error|^  also' || true"),
        testing::Field(&Result::output,
                       testing::MatchesRegex("error.duplicate-definition.[^\n]* definitions of twice\r?\n")));
  }
}

TEST_F(Linking, ASharedLinkFailsOnlyOnWhatNoOtherFileCanDefine) {
  const std::string link = "linkproof link -- g++ -shared a.o -o a.so";
  const std::string compile =
      R"(X=c++ obj a.o '#include "pjit.cc"' "-I$SOURCE_DIR/examples/static-member" -std=c++)";
  sh(compile + "14");
  EXPECT_THAT(run(link), AllOf(Fails("[static-member-not-defined]", "from   a.o"), Lacks("PyLong")));
  sh(compile + "17");
  EXPECT_THAT(run(link), IsSilent());
  sh(R"(obj a.o '__attribute__((visibility("hidden"))) int inner(void); int outer(void); int f(void) { return inner() + outer(); }')");
  EXPECT_THAT(run(link), AllOf(Fails("needs  inner"), Lacks("outer")));
}

TEST_F(Linking, TheCxxRuntimeIsNamedWhenTheCDriverLinks) {
  sh("X=c++ obj a.o 'int main() { return *new int; }'");
  EXPECT_THAT(run("linkproof link -- gcc a.o"), Fails("[library-not-linked]", "add -lstdc++ at the end"));
}

}  // namespace
}  // namespace linkproof
