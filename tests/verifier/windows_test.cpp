#include "support/sandbox.h"

namespace linkproof {
namespace {

class Windows : public Sandbox {
 protected:
  /// app.exe calls `b` in b.dll, which exports what `exports` says in the language of .def files.
  void buildApp(const std::string& exports) const {
    buildDll(exports);
    sh("winexe app.exe 'int b(void); int main(void) { return b(); }' b.a");
  }

  void buildDll(const std::string& exports) const {
    write("b.def", "EXPORTS\n" + exports + "\n");
    sh("dll b.dll 'int b(void) { return 0; } int c(void) { return 0; }' b.def -Wl,--out-implib,b.a");
  }
};

TEST_F(Windows, ImportsByNameAreBoundAndNamesAreCaseBlind) {
  buildApp("b");
  sh("mv b.dll B.DLL");
  EXPECT_EQ(verdict("app.exe"), "");
  sh("rm B.DLL");
  EXPECT_EQ(verdict("app.exe"), "error library-not-found");
  buildDll("c");
  EXPECT_EQ(verdict("app.exe"), "error symbol-unresolved hidden-visibility");
}

TEST_F(Windows, ImportsByOrdinalAreBound) {
  buildApp("b @7 NONAME");
  EXPECT_EQ(verdict("app.exe"), "");
  EXPECT_THAT(imports("app.exe"), testing::MatchesRegex("1 bound, [0-9]+ assumed"));
  buildDll("c @6\nb @8 NONAME");
  EXPECT_THAT(check("app.exe"), Exits(1, "needs  #7", "b.dll"));
}

TEST_F(Windows, AForwarderLoadsItsTarget) {
  buildApp("b");
  buildDll("b = other.real");
  EXPECT_THAT(check("app.exe"), Exits(1, "library-not-found", "other.dll"));
  sh("dll other.dll 'int real(void) { return 0; }'");
  EXPECT_EQ(verdict("app.exe"), "");
  sh("printf 'EXPORTS\\nreal = b.b\\n' >o.def; dll other.dll '' o.def");
  EXPECT_THAT(check("app.exe"), Exits(1, "symbol-unresolved")) << "a cycle";
}

TEST_F(Windows, AnX86DllIsNoUseBesideX64) {
  buildApp("b");
  sh("ARCH=i686 msvc b.dll '__declspec(dllexport) int b(void) { return 0; }'");
  EXPECT_EQ(verdict("app.exe"), "error arch-mismatch");
}

TEST_F(Windows, MinGwsRuntimeIsNeverAssumed) {
  const std::string build = "X=c++ winexe d/app.exe 'int main() { return *new int; }'";
  sh(build);
  EXPECT_EQ(verdict("d/app.exe"), "error library-not-found");
  EXPECT_EQ(verdict("--self-contained d"), "error external-dependency");
  sh(build + " -static");
  EXPECT_EQ(verdict("--self-contained d"), "");
}

TEST_F(Windows, OnlyTheDllsOfTodaysWindowsAreAssumed) {
  const auto needing = [&](const std::string& name) {
    sh("msvc stubs/" + name + R"(.dll '__declspec(dllexport) int s(void) { return 0; }'
        msvc m.dll 'int s(void); __declspec(dllexport) int f(void) { return s(); }' stubs/)" +
       name + ".lib");
    return verdict("--self-contained m.dll");
  };
  for (const std::string name : {"mapi32", "tapi32", "vssapi", "MFC42", "msvcp60", "cldapi", "winsqlite3",
                                 "Windows.AI.MachineLearning"})
    EXPECT_EQ(needing(name), "") << name;
  for (const std::string name : {"cards", "npptools", "oledb32", "msvcp120", "mfc140u"})
    EXPECT_EQ(needing(name), "error external-dependency") << name;
  EXPECT_THAT(check("--self-contained m.dll"), Exits(1, "Visual C++ redistributable"));
}

TEST_F(Windows, TheDebugRuntimeIsAnErrorOnlyInWhatIsShipped) {
  for (const std::string name : {"ucrtbased", "VCRUNTIME140D"}) {
    sh("msvc stubs/" + name + R"(.dll '__declspec(dllexport) int r(void) { return 0; }'
       msvc tree/bin/a.dll 'int r(void); int f(void) { return r(); }' stubs/)" +
       name + ".lib; zip -qr a.zip tree");
    for (const std::string input : {"tree/bin/a.dll", "tree"}) {
      EXPECT_EQ(verdict(input), "unverified library-not-found") << name;
      EXPECT_EQ(imports(input), "1 assumed");
    }
    for (const std::string shipped : {"--self-contained tree", "a.zip"})
      EXPECT_THAT(check(shipped), Exits(1, name, "ship a Release build"));
  }
}

TEST_F(Windows, ApiSetsAndDelayLoadsAreNoErrors) {
  sh(R"(export X=c
        for name in api-ms-win-crt-heap-l1-1-0 late node; do msvc stubs/$name.dll "__declspec(dllexport) int ${name//-/_}(void) { return 0; }"; done
        helper='void* __delayLoadHelper2(void) { return 0; }'
        msvc a.dll 'int api_ms_win_crt_heap_l1_1_0(void); int f(void) { return api_ms_win_crt_heap_l1_1_0(); }' stubs/api-*.lib
        msvc b.dll "$helper int late(void); int f(void) { return late(); }" stubs/late.lib -Wl,-delayload:late.dll
        printf 'NAME node.exe\nEXPORTS\nnapi_create_object\n' >node.def; llvm-dlltool-19 -m i386:x86-64 -d node.def -l node.lib
        msvc m.node "$helper int napi_create_object(void); __declspec(dllexport) int napi_register_module_v1(void) { return napi_create_object(); }" \
          node.lib -Wl,-delayload:node.exe)");
  EXPECT_EQ(imports("--strict a.dll"), "1 assumed");
  EXPECT_EQ(verdict("b.dll"), "warning library-not-found");
  EXPECT_EQ(verdict("m.node"), "");
}

TEST_F(Windows, MsvcNamesAreDemangledAndCompared) {
  sh(R"(export X=c++
        msvc b.dll 'namespace n { __declspec(dllexport) int f(int) { return 0; } }'
        msvc a.dll 'namespace n { int f(int); } __declspec(dllexport) int a() { return n::f(1); }' b.lib
        msvc b.dll 'namespace n { __declspec(dllexport) int f(long) { return 0; } }')");
  EXPECT_THAT(check("a.dll"), Exits(1, "needs  n::f(int)", "found  n::f(long)", "signature-changed"));
}

TEST_F(Windows, ADebugFileIsNeverLoaded) {
  sh(R"(dll gone.dll 'int g;'; dll d/a.dll '__declspec(dllimport) extern int g; int f(void) { return g; }' gone.dll -g; dll d/ok.dll 'int k;'
        x86_64-w64-mingw32-objcopy --only-keep-debug d/a.dll d/a.debug)");
  EXPECT_EQ(verdict("d"), "error library-not-found");
  sh("rm d/a.dll");
  EXPECT_THAT(check("--strict d"), IsSilent());
}

TEST_F(Windows, APluginThatEmbedsPythonIsStillJudgedInItsProgram) {
  sh(R"(dll python313.dll 'int Py_Initialize;'; dll p/bin/intl.dll 'int intl(void) { return 0; }'
        winexe p/bin/postgres.exe '__declspec(dllexport) int palloc; int main(void) {}' -Wl,--out-implib,postgres.a
        dll p/lib/pl.dll 'extern int palloc, Py_Initialize; int intl(void); int f(void) { return palloc + Py_Initialize + intl(); }' \
          postgres.a python313.dll p/bin/intl.dll)");
  const Result alone = check("--self-contained p");
  EXPECT_THAT(alone, Exits(1, "external-dependency", "python313.dll"));
  EXPECT_THAT(alone.output, Not(HasSubstr("intl.dll")));
  sh("cp python313.dll p/bin");
  EXPECT_EQ(verdict("--self-contained p"), "");
}

TEST_F(Windows, AnAddonMayNameTheDllOfAnEmbeddedNode) {
  for (const std::string host : {"node", "libnode", "other"}) {
    sh("dll " + host +
       ".dll 'void napi_create_object(void) {}'; dll p/m.node 'void napi_create_object(void); "
       "void napi_register_module_v1(void) { napi_create_object(); }' " +
       host + ".dll");
    EXPECT_EQ(verdict("--self-contained p"), host == "other" ? "error external-dependency" : "");
  }
}

TEST_F(Windows, AModuleNamesItsProgram) {
  sh(R"(winexe host.exe '__declspec(dllexport) int api; int main(void) {}' -Wl,--out-implib,host.a
        dll p/m.dll '__declspec(dllimport) extern int api; int f(void) { return api; }' host.a; tar czf p.tgz p; winexe other.exe 'int main(void) {}')");
  EXPECT_THAT(check("p.tgz"), Exits(0, "unverified[library-not-found]", "--host"));
  EXPECT_THAT(check("--strict --host host.exe p/m.dll"), IsSilent());
  sh("rm host.exe");
  EXPECT_EQ(verdict("--host other.exe p/m.dll"), "error library-not-found");
}

}  // namespace
}  // namespace linkproof
