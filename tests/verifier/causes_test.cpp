// Each cause beside its near miss, at load time on ELF and Mach-O, and in a failed link with each linker.
#include "support/sandbox.h"

namespace linkproof {
namespace {

struct Case {
  const char* name;
  const char* library;
  const char* user;
  const char* cause;  ///< empty for a near miss
  const char* libraryFlags = "";
};

constexpr Case kCases[] = {
    {"StaticMember", "",
     "namespace app { struct Cache { static constexpr int k = 1; }; } const int* u() { return "
     "&app::Cache::k; }",
     "static-member-not-defined"},
    {"StaticMemberOfALowerCaseClass", "struct cache { cache(); }; cache::cache() {}",
     "struct cache { static int k; }; int u() { return cache::k; }", "static-member-not-defined"},
    {"NamespaceVariable", "", "namespace app { extern int k; } int u() { return app::k; }", ""},
    {"Hidden", "int f() { return 0; }", "int f(); int u() { return f(); }", "hidden-visibility",
     "-fvisibility=hidden"},
    {"AnotherNameIsHidden", "int g() { return 0; }", "int f(); int u() { return f(); }", "",
     "-fvisibility=hidden"},
    {"CxxAbi", "namespace std { inline namespace __cxx11 { struct list; } } void f(std::list*) {}",
     "namespace std { struct list; } void f(std::list*); void u() { f(0); }", "cxx-abi-mismatch"},
    {"CxxAbiTag", "__attribute__((abi_tag(\"cxx11\"))) int f() { return 0; }",
     "int f(); int u() { return f(); }", "cxx-abi-mismatch"},
    {"CxxAbiOfAnotherFunction",
     "namespace std { inline namespace __cxx11 { struct list; } } void g(std::list*) {}",
     "namespace std { struct list; } void f(std::list*); void u() { f(0); }", ""},
    {"Stdlib", "namespace std { inline namespace __cxx11 { struct list; } } void f(std::list*) {}",
     "namespace std { inline namespace __1 { struct list; } } void f(std::list*); void u() { f(0); }",
     "stdlib-mismatch"},
    {"StdlibAndAnotherType", "namespace std { struct map; } void f(std::map*) {}",
     "namespace std { inline namespace __1 { struct list; } } void f(std::list*); void u() { f(0); }",
     "signature-changed"},
    {"DeclaredAsCxx", "extern \"C\" void frob(int) {}", "void frob(int); void u() { frob(0); }",
     "missing-extern-c"},
    {"DefinedAsCxx", "void frob(int) {}", "extern \"C\" void frob(int); void u() { frob(0); }",
     "missing-extern-c"},
    {"AMethodIsNoCFunction", "extern \"C\" void frob(int) {}",
     "struct C { static void frob(int); }; void u() { C::frob(0); }", ""},
    {"Parameters", "namespace n { void f(int, int) {} }",
     "namespace n { void f(int); } void u() { n::f(0); }", "signature-changed"},
    {"Constness", "struct C { int f(); }; int C::f() { return 0; }",
     "struct C { int f() const; }; int u(C c) { return c.f(); }", "signature-changed"},
    {"Operator", "struct C {}; void operator<<(C, long) {}",
     "struct C {}; void operator<<(C, int); void u() { C() << 1; }", "signature-changed"},
    {"AnotherScope", "namespace m { void f(int) {} }", "namespace n { void f(int); } void u() { n::f(0); }",
     ""},
    {"AnOverloadThatIsUsedToo", "void f(long) {}", "void f(int), f(long); void u() { f(0); f(0L); }", ""},
    {"VersionNamespace", "namespace fmt { inline namespace v10 { struct S; void f(S*) {} } }",
     "namespace fmt { inline namespace v9 { struct S; void f(S*); } } void u() { fmt::f(0); }",
     "namespace-changed"},
    {"LtsNamespace", "namespace absl { void f() {} }",
     "namespace absl { inline namespace lts_20230802 { void f(); } } void u() { absl::f(); }",
     "namespace-changed"},
    {"IcuNamespace", "namespace icu_73 { void f() {} }",
     "namespace icu_72 { void f(); } void u() { icu_72::f(); }", "namespace-changed"},
    {"IcuSuffix", "extern \"C\" void u_strlen_73() {}",
     "extern \"C\" void u_strlen_72(); void u() { u_strlen_72(); }", "namespace-changed"},
    {"AWidthIsNoVersion", "extern \"C\" void hash_32() {}",
     "extern \"C\" void hash_64(); void u() { hash_64(); }", ""},
    {"KeyFunction", "", "struct C { virtual void key(); }; void u() { C c; }", "key-function-missing"},
    {"AnOrdinaryMethod", "", "struct C { void plain(); }; void u() { C().plain(); }", ""},
    {"Rtti", "struct C { virtual void key(); }; void C::key() {}",
     "struct C { virtual void key(); }; extern int info __asm__(PREFIX \"_ZTI1C\"); void* u = &info;",
     "rtti-mismatch", "-fno-rtti"},
    {"TypeinfoWithNoVtable", "", "extern int info __asm__(PREFIX \"_ZTI1C\"); void* u = &info;",
     "key-function-missing"},
    {"OtherInstantiations", "template <class T> void f(T) {} template void f(int);",
     "template <class T> void f(T); void u() { f(1.0); }", "template-not-instantiated"},
    {"NoInstantiation", "", "template <class T> struct B { void f(); }; void u() { B<int>().f(); }",
     "template-not-instantiated"},
    {"ATemplateAsAParameter", "", "template <class T> struct B {}; void f(B<int>); void u() { f({}); }", ""},
    {"UndefinedFlag", "", "extern bool FLAGS_fast; bool u() { return FLAGS_fast; }", "flag-not-defined"},
    {"AFunctionIsNoFlag", "", "bool FLAGS_fast(); bool u() { return FLAGS_fast(); }", ""},
};

class Causes : public Sandbox, public testing::WithParamInterface<Case> {
 protected:
  Causes() {
    write("library.h", GetParam().library);
    write("user.h", GetParam().user);
  }

  static std::string expected() {
    const std::string cause = GetParam().cause;
    return cause.empty() ? "error symbol-unresolved" : "error symbol-unresolved " + cause;
  }

  void expectExplained(const std::string& link) const {
    const Result result = run("linkproof link -- " + link);
    EXPECT_THAT(result, Fails("error[symbol-unresolved]", "does not link", "from   user.o")) << link;
    const std::string cause = GetParam().cause;
    EXPECT_THAT(result, cause.empty() ? Lacks("  cause ") : Fails("[" + cause + "]")) << link;
  }
};

TEST_P(Causes, OnElf) {
  sh(std::string("export X=c++; lib libdep.so '#include \"library.h\"' ") + GetParam().libraryFlags + R"(
      obj user.o '#include "user.h"' -std=c++14 '-DPREFIX=""'; lib user.so '' user.o libdep.so -Wl,-rpath,'$ORIGIN')");
  EXPECT_EQ(verdict("user.so"), expected());
  for (const std::string linker : {"bfd", "gold", "lld", "mold"}) {
    expectExplained("g++ -B/usr/lib/llvm-19/bin -fuse-ld=" + linker +
                    " -shared -Wl,--no-undefined user.o -L. -ldep -o out.so");
  }
}

TEST_P(Causes, OnMachO) {
  sh(std::string(
         "export X=c++; dylib libdep.dylib '#include \"library.h\"' -undefined dynamic_lookup -fno-rtti ") +
     GetParam().libraryFlags + R"(
      macobj user.o '#include "user.h"' -std=c++14 -fno-rtti '-DPREFIX="_"'; bundle user.so '' user.o libdep.dylib -rpath @loader_path)");
  EXPECT_EQ(verdict("user.so"), expected());
  expectExplained(
      "clang-19 --target=arm64-apple-macos11 -isysroot \"$SDK\" -fuse-ld=lld -bundle user.o -L. -ldep -o "
      "out.so");
}

std::ostream& operator<<(std::ostream& out, const Case& test) {
  return out << test.name;
}

INSTANTIATE_TEST_SUITE_P(Case, Causes, testing::ValuesIn(kCases), testing::PrintToStringParamName());

using Neighbours = Sandbox;

TEST_F(Neighbours, OnlyALibraryOfTheRightCpuCanBeLinked) {
  sh("lib user.so 'int f(void); int u(void) { return f(); }'; lib plugin.so 'int f;'; bare aarch64-linux-gnu "
     "libarm.so 'int f;'");
  EXPECT_EQ(verdict("user.so"), "error symbol-unresolved");
  sh("obj f.o 'int f;'; ar rc libf.a f.o");
  EXPECT_THAT(check("user.so"), Exits(1, "library-not-linked", "link libf.a"));
}

TEST_F(Neighbours, ALaterLibraryThatLacksItTooIsNotShadowed) {
  sh(R"(lib a/libx.so 'int f;'; lib user.so 'extern int f; int* u = &f;' a/libx.so -Wl,-rpath,'$ORIGIN/a:$ORIGIN/b'
        lib a/libx.so 'int g;'; lib b/libx.so 'int h;')");
  EXPECT_EQ(verdict("user.so"), "error symbol-unresolved");
  sh("lib b/libx.so 'int f;'");
  EXPECT_THAT(check("user.so"), Exits(1, "shadowed-library", "a/libx.so is found first",
                                      "b/libx.so defines it, but comes later"));
}

TEST_F(Neighbours, AnotherSliceThatLacksItTooIsNoEvidence) {
  sh("ARCH='arm64 x86_64' bundle user.so 'extern int f; int* u = &f;'");
  EXPECT_EQ(verdict("user.so"), "error symbol-unresolved");
}

}  // namespace
}  // namespace linkproof
