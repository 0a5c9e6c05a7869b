// With real gflags and glog.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Gflags : public Sandbox {
 protected:
  Gflags() { write("g.sh", "export X=c++; G='-include gflags/gflags.h'; HERE=-Wl,-rpath,'$ORIGIN'\n"); }

  /// libuser.so uses the flag `port` as `declaration` says, and links libflags.so.
  std::string verdictOn(const std::string& definition, const std::string& declaration,
                        const std::string& flags = "") const {
    sh(". ./g.sh; lib libflags.so '" + definition + "' $G -lgflags " + flags +
       "\n"
       "lib libuser.so '" +
       declaration + " void* use() { return &FLAGS_port; }' $G libflags.so $HERE");
    return verdict("libuser.so");
  }

  void buildTwoLibraries(const std::string& first, const std::string& second,
                         const std::string& flags) const {
    sh(". ./g.sh; lib liba.so '" + first + "' $G " + flags + "; lib libb.so '" + second + "' $G " + flags +
       "; exe app 'int main() {}' liba.so libb.so $HERE");
  }
};

constexpr const char* kDefinition = R"(DEFINE_int32(port, 1, "");)";

TEST_F(Gflags, TheSameTypeIsHealthy) {
  EXPECT_EQ(verdictOn(kDefinition, "DECLARE_int32(port);"), "");
}

TEST_F(Gflags, DeclaredAndNeverDefined) {
  EXPECT_EQ(verdictOn(R"(DEFINE_int64(port2, 1, "");)", "DECLARE_int32(port);"),
            "error symbol-unresolved flag-not-defined");
}

TEST_F(Gflags, DeclaredWithAnotherType) {
  EXPECT_EQ(verdictOn(kDefinition, "DECLARE_int64(port);"), "error symbol-unresolved gflags-type-mismatch");
  EXPECT_EQ(verdictOn(kDefinition, "DECLARE_string(port);"), "error symbol-unresolved gflags-type-mismatch");
}

TEST_F(Gflags, BuiltWithAndWithoutGflags) {
  EXPECT_EQ(verdictOn("int FLAGS_port;", "DECLARE_int32(port);"),
            "error symbol-unresolved gflags-mode-mismatch");
  EXPECT_EQ(verdictOn(kDefinition, "extern int FLAGS_port;"), "error symbol-unresolved gflags-mode-mismatch");
}

TEST_F(Gflags, AHiddenFlag) {
  write("hide.map", "{ local: *; };");
  EXPECT_EQ(verdictOn(kDefinition, "DECLARE_int32(port);", "-fvisibility=hidden"),
            "error symbol-unresolved hidden-visibility");
  EXPECT_EQ(verdictOn(kDefinition, "DECLARE_int32(port);", "-Wl,--version-script=hide.map"),
            "error symbol-unresolved hidden-visibility");
}

TEST_F(Gflags, TheLibraryIsNotLinked) {
  sh(R"(. ./g.sh; lib liba.so 'DEFINE_int32(port, 1, "");' $G)");
  EXPECT_THAT(check("liba.so"), Exits(1, "library-not-linked", "libgflags.so"));
}

TEST_F(Gflags, TheOtherNamespace) {
  sh(". ./g.sh; lib liba.so 'namespace gflags { void ShutDownCommandLineFlags(); } void f() { "
     "gflags::ShutDownCommandLineFlags(); }' -lgflags");
  EXPECT_EQ(verdict("liba.so"), "error symbol-unresolved namespace-changed");
}

TEST_F(Gflags, GlogWithTheOldStringAbi) {
  const std::string build =
      ". ./g.sh; lib liba.so '#include <glog/logging.h>\nvoid f(int a) { CHECK_EQ(a, 1); }' -lglog";
  sh(build + " -D_GLIBCXX_USE_CXX11_ABI=0");
  EXPECT_EQ(verdict("liba.so"), "error symbol-unresolved cxx-abi-mismatch");
  sh(build);
  EXPECT_EQ(verdict("liba.so"), "");
}

TEST_F(Gflags, AFlagDefinedInTwoLibrariesAborts) {
  for (const std::string flags : {"-lgflags", "-lgflags -fvisibility=hidden"}) {
    buildTwoLibraries(kDefinition, kDefinition, flags);
    EXPECT_EQ(verdict("app"), "error duplicate-definition");
    EXPECT_THAT(run("./app"), Fails("port"));
  }
}

TEST_F(Gflags, StaticAndSharedGflagsInOneProcessAbortUnlessOneIsPrivate) {
  const std::string library = R"(. ./g.sh; lib liba.so 'DEFINE_int32(port, 1, "");' $G -lgflags; )";
  const std::string program =
      R"(exe app 'DEFINE_bool(fast, true, ""); int main() {}' $G -l:libgflags.a liba.so $HERE; )";
  sh(library + program);
  EXPECT_EQ(verdict("app"), "error duplicate-definition");
  EXPECT_THAT(run("./app"), Fails("both statically and dynamically"));
  sh(". ./g.sh; lib liba.so ''; " + program + library);  // the program now exports nothing of its gflags
  EXPECT_EQ(verdict("app"), "");
  EXPECT_THAT(run("./app"), Exits(0));
}

TEST_F(Gflags, InlineAndTemplateDataIsNoDuplicate) {
  const std::string shared =
      "inline int i; template <class T> T t; inline int& s() { static int v; return v; } static int* p[] = "
      "{&i, &t<int>, &s()};";
  buildTwoLibraries(shared, shared, "-std=c++17");
  EXPECT_EQ(verdict("app"), "");
  buildTwoLibraries("int counter = 1;", "int counter = 1;", "");
  EXPECT_EQ(verdict("app"), "warning duplicate-definition");
}

}  // namespace
}  // namespace linkproof
