// The fixes that are no CMake line. Each is done as it reads, to a file that the real loader refuses, which
// must then take it. cmake/fixes_test.cpp has the others.
#include "support/sandbox.h"

namespace linkproof {
namespace {

struct Cure {
  const char* name;
  const char* library;
  const char* user;
  const char* fix;   ///< as printed
  const char* edit;  ///< the same, as a shell command
  const char* libraryFlags = "";
};

constexpr Cure kCures[] = {
    {"HiddenVisibility", "int f() { return 0; }", "int f(); int u() { return f(); }",
     "declare it __attribute__((visibility(\"default\"))) there",
     R"(sed -i '1i __attribute__((visibility("default"))) int f();' d.cpp)", "-fvisibility=hidden"},
    {"GflagsType", "#include <gflags/gflags.h>\nDEFINE_int64(port, 0, \"\");",
     "#include <gflags/gflags.h>\nDECLARE_int32(port); int u() { return FLAGS_port; }",
     "declare it with DECLARE_int64", "sed -i s/DECLARE_int32/DECLARE_int64/ u.cpp", "-lgflags"},
    {"GflagsMode", "bool FLAGS_x;",
     "#include <gflags/gflags.h>\nDECLARE_bool(x);\nint u() { return FLAGS_x; }",
     "compile against the library's own configuration header, without gflags",
     "echo 'extern bool FLAGS_x;' >d.h; sed -i '1,2c #include \"d.h\"' u.cpp"},
    {"FlagNotDefined", "#include <gflags/gflags.h>\n",
     "#include <gflags/gflags.h>\nDECLARE_bool(x); int u() { return FLAGS_x; }",
     "define it in one source file with DEFINE_bool", "echo 'DEFINE_bool(x, false, \"\");' >>d.cpp",
     "-lgflags"},
    {"NamespaceChanged", "namespace fmt { inline namespace v10 { void f() {} } }",
     "namespace fmt { inline namespace v9 { void f(); } }\nvoid u() { fmt::f(); }",
     "compile against the headers that belong to libd.so",
     "sed 's/ {}/;/' d.cpp >d.h; sed -i '1c #include \"d.h\"' u.cpp"},
    {"SignatureChanged", "void f(long) {}", "void f(int);\nvoid u() { f(0); }",
     "compile against the headers that belong to libd.so",
     "sed 's/ {}/;/' d.cpp >d.h; sed -i '1c #include \"d.h\"' u.cpp"},
    {"DeclaredAsCxx", "extern \"C\" void frob() {}", "void frob();\nvoid u() { frob(); }",
     "put extern \"C\" around its declaration", "sed -i '1s/.*/extern \"C\" { & }/' u.cpp"},
    {"DefinedAsCxx", "void frob() {}", "extern \"C\" void frob(); void u() { frob(); }",
     "declare it extern \"C\" where it is defined", "sed -i '1i extern \"C\" void frob();' d.cpp"},
    {"KeyFunction", "struct C { virtual void key(); };\n",
     "struct C { virtual void key(); }; void u() { C c; }",
     "define every virtual function that the class declares", "echo 'void C::key() {}' >>d.cpp"},
    {"StaticMember", "struct C { static int k; };\n", "struct C { static int k; }; int u() { return C::k; }",
     "otherwise define it in one source file", "echo 'int C::k;' >>d.cpp"},
    {"Template", "template <class T> void f(T) {} template void f(int);\n",
     "template <class T> void f(T); void u() { f(1.0); }", "instantiate it explicitly for these arguments",
     "echo 'template void f(double);' >>d.cpp"},
};

class CureInWords : public Sandbox, public testing::WithParamInterface<Cure> {};

TEST_P(CureInWords, MakesTheRealLoaderTakeTheFile) {
  const Cure& cure = GetParam();
  write("d.cpp", cure.library);
  write("u.cpp", cure.user);
  const std::string build = std::string("lib libd.so '' d.cpp -lstdc++ ") + cure.libraryFlags +
                            "; lib libu.so '' u.cpp libd.so -lstdc++ -Wl,-rpath,'$ORIGIN'";
  sh(build);
  ASSERT_THAT(run("loads libu.so"), Fails("undefined symbol"));
  ASSERT_THAT(check("libu.so"), Exits(1, cure.fix));
  sh(cure.edit);
  sh(build);
  EXPECT_THAT(run("loads libu.so"), Exits(0));
  EXPECT_THAT(check("libu.so"), IsSilent());
}

INSTANTIATE_TEST_SUITE_P(, CureInWords, testing::ValuesIn(kCures),
                         [](const auto& row) { return row.param.name; });

class Cures : public Sandbox {
 protected:
  /// What follows `words` in the report's first fix, up to a comma or a space.
  std::string named(const std::string& command, const std::string& words) const {
    return sh("finding " + command + " 2>&1 | sed -n 's/^  fix    " + words +
              " \\([^ ,]*\\).*/\\1/p' | head -n 1 | tr -d '\\n'");
  }
};

TEST_F(Cures, ShadowedLibrary) {
  sh(R"(lib old/libd.so ''; lib new/libd.so 'int d;'; lib libu.so 'extern int d; int* p = &d;' new/libd.so -Wl,-rpath,'$ORIGIN/old:$ORIGIN/new')");
  ASSERT_THAT(run("loads libu.so"), Fails("undefined symbol"));
  sh("rm " + named("linkproof check libu.so", "remove or update"));
  EXPECT_THAT(run("loads libu.so && linkproof check libu.so"), IsSilent());
}

TEST_F(Cures, RunPathMissing) {
  const std::string link = "exe p/bin/app 'extern int newer; int main() { return newer; }' p/lib/libz.so.1";
  sh("lib p/lib/libz.so.1 'int newer;'; " + link);
  ASSERT_THAT(run("p/bin/app"), Exits(kNotStarted, "undefined symbol"));
  sh(link + " '-Wl,-rpath," + named("linkproof check p", "add the run path") + "'");
  EXPECT_THAT(run("p/bin/app && linkproof check p"), IsSilent());
}

TEST_F(Cures, WrongArchitecture) {
  const std::string library = "obj d.o 'int d;'; rm -f libd.a; ar rc libd.a d.o";
  const std::string link = "linkproof link -- gcc main.o -L. -ld -o app";
  sh("obj main.o 'extern int d; int main() { return d; }'; CC=aarch64-linux-gnu-gcc " + library);
  ASSERT_THAT(run(link), Fails("build libd.a, with the source that defines it, for this architecture too"));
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
