// Whose symbol is it?
#include "support/sandbox.h"

namespace linkproof {
namespace {

using Hosts = Sandbox;

TEST_F(Hosts, EachKindOfModuleGetsItsHostsApiAndNoMore) {
  const std::tuple<std::string, std::string, std::string> kinds[] = {
      {"m.so", "PyInit_m", "PyLong_FromLong"}, {"m.node", "napi_register_module_v1", "uv_run"},
      {"m.so", "luaopen_m", "lua_pushnil"},    {"m.so", "Init_m", "rb_define_module"},
      {"m.so", "R_init_m", "Rf_allocVector"},  {"m.so", "Pg_magic_func", "palloc"}};
  for (const auto& [file, entry, api] : kinds) {
    for (const std::string builder : {"lib", "bundle"}) {
      SCOPED_TRACE(entry);
      const std::string source =
          "extern \"C\" { void " + api + "(); void " + entry + "() { " + api + "(); } }";
      sh("X=c++ " + builder + " " + file + " '" + source + "'");
      EXPECT_THAT(check("--strict " + file), IsSilent());
      sh("X=c++ " + builder + " " + file + " '" + source + " void gone(); void f() { gone(); }'");
      EXPECT_THAT(check(file), AllOf(Exits(1, "needs  gone()"), Lacks(api)));
    }
  }
}

TEST_F(Hosts, AKnownHostHasLoadedTheMathLibrary) {
  sh(R"(source='double cbrt(double); double f(double x) { return cbrt(x); }'
        lib m.so "$source void PyInit_m(void) {}"; lib libplain.so "$source"; CC=aarch64-linux-gnu-gcc lib arm/m.so "$source void PyInit_m(void) {}")");
  EXPECT_EQ(verdict("m.so arm/m.so"), "");
  EXPECT_EQ(verdict("libplain.so"), "error symbol-unresolved library-not-linked");
  EXPECT_EQ(verdict("--host python libplain.so"), "");
}

TEST_F(Hosts, EveryMacProcessHasTheCAndCxxRuntimes) {
  const std::string source =
      R"(extern "C" int puts(const char*), gone(); int f() { return puts("") + *new int)";
  sh("export X=c++; bundle ok.so '" + source + "; }' -nostdlib; bundle bad.so '" + source +
     " + gone(); }' -nostdlib");
  EXPECT_EQ(verdict("ok.so"), "");
  EXPECT_THAT(check("bad.so"), AllOf(Exits(1, "needs  gone"), Lacks("more symbol")));
}

TEST_F(Hosts, AHostFileGivesWhatItExportsAndNoMore) {
  sh(R"(exe python 'void PyOld(void) {} int main(void) {}' -rdynamic
        lib old.so 'void PyOld(void); void PyInit_old(void) { PyOld(); }'; lib new.so 'void PyNew(void); void PyInit_new(void) { PyNew(); }')");
  EXPECT_EQ(verdict("--host ./python old.so"), "");
  EXPECT_EQ(verdict("--host ./python new.so"), "error symbol-unresolved");
  EXPECT_EQ(verdict("new.so"), "unverified symbol-unresolved");
  sh("lib libpython.so 'int Py_Initialize, PyOld;'; lib libother.so 'int other;'");
  EXPECT_EQ(verdict("--host libpython.so new.so"), "error symbol-unresolved");
  EXPECT_EQ(verdict("--host libother.so new.so"), "unverified symbol-unresolved");
}

TEST_F(Hosts, AHostOfAnotherCpuIsAMismatch) {
  sh("exe app 'int main(void) {}'; bare aarch64-linux-gnu plugin.so 'int p;'");
  EXPECT_EQ(verdict("--host app plugin.so"), "error arch-mismatch");
}

TEST_F(Hosts, APluginIsAnErrorByNameAWarningAloneAndFineBesideItsHost) {
  sh("lib d/plugin.so 'void back(void), call(void); void p(void) { back(); call(); }'");
  EXPECT_EQ(verdict("d/plugin.so"), "error symbol-unresolved");
  EXPECT_EQ(verdict("--allow-undefined 'ba*' --allow-undefined call d/plugin.so"), "");
  EXPECT_EQ(verdict("d"), "warning underlinked");
  EXPECT_THAT(check("--strict d"), Exits(1, "uses back and 1 more symbol"));
  sh("exe d/app 'void back(void) {} void call(void) {} int main(void) {}' -rdynamic");
  EXPECT_EQ(verdict("d"), "");
  EXPECT_EQ(verdict("--host d/app d/plugin.so"), "");
}

TEST_F(Hosts, ALibraryIsJudgedInEachProgramThatLoadsIt) {
  sh(R"(lib liba.so 'void back(void); void a(void) { back(); }'
        exe good 'void back(void) {} int main(void) {}' liba.so -Wl,-rpath,'$ORIGIN')");
  EXPECT_EQ(verdict("."), "");
  sh("exe bad 'int main(void) {}' liba.so -Wl,-rpath,'$ORIGIN'");
  EXPECT_EQ(verdict("."), "error symbol-unresolved");
}

TEST_F(Hosts, APluginMayFindItsLibraryThroughTheExecutable) {
  sh("lib lib/libb.so 'int b;'; lib plugins/p.so 'int p;' lib/libb.so");
  EXPECT_EQ(verdict("."), "error library-not-found");
  sh("exe app 'int main(void) {}' -Wl,--disable-new-dtags,-rpath,'$ORIGIN/lib'");
  EXPECT_EQ(verdict("."), "");
}

TEST_F(Hosts, ABundleLoadersSymbolsAreUnverifiedWithoutIt) {
  sh(R"(macexe app 'int back, call; int main(void) {}'; mac p.so 'extern int back, call; int* p[] = {&back, &call};' -bundle -bundle_loader app)");
  EXPECT_THAT(check("p.so"), Exits(0, "unverified[", "--host"));
  EXPECT_EQ(verdict("."), "");
  sh("macexe app 'int back; int main(void) {}'");
  EXPECT_EQ(verdict("."), "error symbol-unresolved");
}

TEST_F(Hosts, NoHostExcusesAnAnonymousNamespace) {
  sh("X=c++ bundle d/p.so 'namespace { struct C { static constexpr int k = 1; }; } const int* p() { return "
     "&C::k; }' -std=c++14");
  EXPECT_EQ(verdict("d"), "error symbol-unresolved static-member-not-defined");
}

TEST_F(Hosts, ASanitizersRuntimeComesFromTheExecutable) {
  sh("CC=clang-19 lib liba.so 'int a(int* p) { return *p + 1; }' -fsanitize=address,undefined");
  EXPECT_EQ(verdict("liba.so"), "");
}

TEST_F(Hosts, AnAddonMayRegisterThroughAnImportThatNoTableLists) {
  sh(R"(printf 'LIBRARY node.exe\nEXPORTS\nnapi_module_register\n' >node.def
        x86_64-w64-mingw32-dlltool -d node.def -y node.a
        dll delayed.node 'void napi_module_register(void*); __attribute__((constructor)) void f(void) { napi_module_register(0); }' node.a -s
        dll silent.node '__attribute__((constructor)) void f(void) {}' node.a -s)");
  EXPECT_EQ(verdict("delayed.node"), "");
  EXPECT_EQ(verdict("silent.node"), "error module-init-missing");
}

TEST_F(Hosts, AnExtensionMustExportTheEntryPointOfItsName) {
  sh(R"(bundle wrong/fast.cpython-312-darwin.so 'void PyInit__fast(void) {}'
        bundle hidden/fast.cpython-312-darwin.so 'void PyInit_fast(void) {}' -fvisibility=hidden
        X=c++ lib mangled/fast.abi3.so 'void PyInit_fast() {}'
        lib addon.node 'void napi_create_object(void); void f(void) { napi_create_object(); }'
        lib ctypes.abi3.so 'int f;'
        bundle good/fast.cpython-312-darwin.so 'void PyInit_fast(void) {}'; lib good/__init__.abi3.so 'void PyInit_good(void) {}')");
  EXPECT_THAT(check("wrong"), Exits(1, "module-init-missing", "PyInit__fast"));
  EXPECT_THAT(check("hidden"), Exits(1, "module-init-missing", "hidden"));
  EXPECT_THAT(check("mangled"), Exits(1, "module-init-missing", "extern \"C\""));
  EXPECT_EQ(verdict("addon.node"), "error module-init-missing");
  EXPECT_EQ(verdict("ctypes.abi3.so"), "warning module-init-missing");
  EXPECT_EQ(verdict("good"), "");
}

}  // namespace
}  // namespace linkproof
