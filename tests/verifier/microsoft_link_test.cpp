// `linkproof link` in front of lld-link and clang-cl, which take the commands of link.exe and cl.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class MicrosoftLink : public Sandbox {
 protected:
  MicrosoftLink() { sh("winobj user.obj 'int x(void); int user(void) { return x(); }'"); }

  Result link(const std::string& arguments) const {
    return run("linkproof link -- lld-link-19 /nologo /dll /noentry /out:out.dll user.obj " + arguments);
  }
};

TEST_F(MicrosoftLink, EveryWayToNameAnInputIsFollowed) {
  for (const std::string arch : {"aarch64", "x86_64"}) {
    sh("export ARCH=" + arch + R"(
        winobj x.obj 'int x(void) { return 0; }'; mkdir -p 'l d'; llvm-lib-19 '/out:l d/x.lib' x.obj
        ARCH=x86_64 winobj asks.obj '#pragma comment(lib, "x")'
        printf '\xEF\xBB\xBF/LIBPATH:"l d"\r\nx.lib\r\n' >plain.rsp; printf '"/LIBPATH:l d"\r\nx.lib' | iconv -t UTF-16 >wide.rsp)");
    for (const std::string form : {"x.obj", "'l d/x.lib'", "\"$PWD/l d/x.lib\"", "'/LIBPATH:l d' x.lib",
                                   "'-libpath:l d' /DEFAULTLIB:x", "'/wholearchive:l d/x.lib'", "@plain.rsp",
                                   "@wide.rsp", "'/libpath:l d' asks.obj"}) {
      EXPECT_THAT(link(form), arch == "x86_64" ? IsSilent() : Fails("error[arch-mismatch]", "arm64")) << form;
    }
    EXPECT_THAT(run("LIB='none;l d' linkproof link -- lld-link-19 /dll /noentry user.obj x.lib"),
                arch == "x86_64" ? IsSilent() : Fails("error[arch-mismatch]"));
    EXPECT_THAT(run("linkproof link -- clang-cl-19 -fuse-ld=lld /LD /Fe:out.dll user.obj /link /noentry "
                    "'/libpath:l d' x.lib"),
                arch == "x86_64" ? IsSilent() : Fails("error[arch-mismatch]: out.dll"));
  }
}

TEST_F(MicrosoftLink, TheMachineOptionSaysWhatIsWanted) {
  EXPECT_THAT(link("/MACHINE:ARM64 /force"),
              Fails("error[arch-mismatch]", "user.obj, which is built for x86_64"));
  EXPECT_THAT(link("/MACHINE:X64 /force"), IsSilent());
}

TEST_F(MicrosoftLink, AFailureIsExplainedThroughImportLibraries) {
  sh(R"(export X=c++; msvc n.dll 'namespace n { __declspec(dllexport) int f(long) { return 0; } }'
        winobj user.obj 'namespace n { __declspec(dllimport) int f(int); } int user() { return n::f(1); }')");
  EXPECT_THAT(link("n.lib"), Fails("[signature-changed]", "n::f(long)"));
  sh("X=c++ msvc n.dll 'namespace n { __declspec(dllexport) int f(int) { return 0; } }'");
  EXPECT_THAT(link(""), Fails("[library-not-linked]", "fix    link n.lib"));
  EXPECT_THAT(link("n.lib"), IsSilent());
}

}  // namespace
}  // namespace linkproof
