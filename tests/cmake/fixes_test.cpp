// A suggested CMake line is taken from the report and added to the project, which must then pass, and load.
#include <regex>

#include "support/consumer.h"

namespace linkproof {
namespace {

class Fixes : public Consumer {
 protected:
  void expectCured(const std::string& library, const std::string& user, const std::string& lines,
                   const std::string& cause) const {
    write("src/dep.cpp", library);
    write("src/ext.cpp", user);
    project(
        "add_library(dep SHARED dep.cpp)\nadd_library(ext MODULE ext.cpp)\nverify_arch_and_symbols(ext)\n" +
            lines,
        "CXX");
    expectCured(cause);
  }

  void expectCured(const std::string& cause) const {
    const Result broken = make();
    ASSERT_THAT(broken, Fails("[" + cause + "]"));
    std::smatch suggestion;
    ASSERT_TRUE(
        std::regex_search(broken.output, suggestion, std::regex(R"(  fix .*?((set_)?target_\w+\([^)]*\)))")))
        << broken;
    append(suggestion[1]);
    EXPECT_THAT(make(), IsSilent()) << suggestion[1];
    sh(R"(user=$({ ls out{,/Debug}/{app,libext.so,libm.so,libuser.so} 2>/dev/null || true; } | head -n 1)
      if [[ $user == *.so ]]; then loads "$user"; else "$user"; fi)");
  }

  static constexpr const char* kLinked = "target_link_libraries(ext PRIVATE dep)\n";
};

TEST_F(Fixes, StaticMember) {
  expectCured("", "struct C { static constexpr int k = 1; }; const int* u() { return &C::k; }",
              "set_target_properties(ext PROPERTIES CXX_STANDARD 14)", "static-member-not-defined");
}

TEST_F(Fixes, LibraryNotLinked) {
  expectCured("int f() { return 0; }", "int f(); int u() { return f(); }", "add_dependencies(ext dep)",
              "library-not-linked");
}

TEST_F(Fixes, LibraryNotLinkedAndNotBuiltYet) {
  expectCured("namespace n {\nint f() { return 0; }\n}",
              "namespace n { int f(); } int u() { return n::f(); }",
              "set_target_properties(dep PROPERTIES EXCLUDE_FROM_ALL ON)", "library-not-linked");
}

TEST_F(Fixes, ALibraryThatAnotherJobIsStillLinkingCountsAsNotBuilt) {
  project(
      "add_library(used SHARED EXCLUDE_FROM_ALL used.c)\nadd_library(user SHARED user.c)\n"
      "set_target_properties(used PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_BINARY_DIR}>)\n"
      "verify_arch_and_symbols(user)");
  ASSERT_THAT(configure(), Exits(0));
  for (const int bytes : {0, 4096}) {
    sh("head -c " + std::to_string(bytes) + " /dev/zero >out/libused.so");
    EXPECT_THAT(build(),
                Fails("is not linked, but its source file", "target_link_libraries(user PRIVATE used)"))
        << bytes;
  }
}

TEST_F(Fixes, ASourceThatOnlyCallsItIsNoDefinition) {
  write("src/caller.c",
        "int used(void);\nint caller(void) {\n  if (used()) {\n    used();\n  }\n  return used();\n}\n");
  project(
      "add_library(caller SHARED EXCLUDE_FROM_ALL caller.c)\nadd_library(user SHARED "
      "user.c)\nverify_arch_and_symbols(user)");
  EXPECT_THAT(make(), AllOf(Fails("needs  used"), Lacks("library-not-linked")));
}

TEST_F(Fixes, SystemLibraryNotLinked) {
  expectCured("", "extern \"C\" void zlibVersion(); void u() { zlibVersion(); }", "", "library-not-linked");
}

TEST_F(Fixes, HiddenVisibility) {
  expectCured("int f() { return 0; }", "int f(); int u() { return f(); }",
              kLinked + std::string("set_target_properties(dep PROPERTIES CXX_VISIBILITY_PRESET hidden)"),
              "hidden-visibility");
}

TEST_F(Fixes, CxxAbi) {
  expectCured("#include <string>\nvoid f(std::string) {}",
              "#include <string>\nvoid f(std::string); void u() { f({}); }",
              kLinked + std::string("target_compile_definitions(dep PRIVATE _GLIBCXX_USE_CXX11_ABI=0)"),
              "cxx-abi-mismatch");
}

TEST_F(Fixes, Rtti) {
  expectCured("struct B { virtual void f(); }; void B::f() {}",
              "struct B { virtual void f(); }; struct D : B { void f(); }; void D::f() {}",
              kLinked + std::string("target_compile_options(dep PRIVATE -fno-rtti)"), "rtti-mismatch");
}

TEST_F(Fixes, Stdlib) {
  write("src/dep.cpp", "#include <string>\nvoid f(std::string) {}");
  write("src/ext.cpp", "#include <string>\nvoid f(std::string); void u() { f({}); }");
  project(std::string("add_library(dep SHARED dep.cpp)\nadd_library(ext MODULE "
                      "ext.cpp)\nverify_arch_and_symbols(ext)\n") +
              kLinked +
              "target_compile_options(ext PRIVATE -stdlib=libc++)\ntarget_link_libraries(ext PRIVATE c++)",
          "CXX");
  ASSERT_THAT(configure("-DCMAKE_CXX_COMPILER=clang++-19"), Exits(0));
  expectCured("stdlib-mismatch");
}

TEST_F(Fixes, ArchiveOrder) {
  write("src/app.c", "int user(void); int main(void) { return user(); }");
  project(R"(add_library(used STATIC used.c)
    add_library(user STATIC user.c)
    add_executable(app app.c)
    target_link_libraries(app PRIVATE used user)
    verify_arch_and_symbols(app))");
  expectCured("archive-order");
}

TEST_F(Fixes, SourceNotCompiledThoughAStaticTwinHasIt) {
  write("src/used.c", "int\nused(void)\n{\n  return 0;\n}\n");
  project(R"(add_library(twin STATIC user.c used.c)
    add_library(user SHARED user.c)
    add_dependencies(user twin)
    verify_arch_and_symbols(user))");
  expectCured("source-not-compiled");
}

TEST_F(Fixes, SourcesForOtherCpu) {
  write("src/simd/neon.c", "#ifdef __aarch64__\nint dot_neon(void) { return 0; }\n#endif\n");
  write("src/simd/sse.c", "#ifdef __x86_64__\nint dot_sse(void) { return 0; }\n#endif\n");
  write("src/dot.c", "int dot_neon(void); int dot(void) { return dot_neon(); }");
  write("src/simd.cmake",
        "\nif(CMAKE_SYSTEM_PROCESSOR MATCHES arm)\nset(simd simd/neon.c)\nelse()\nset(simd "
        "simd/sse.c)\nendif()");
  project("include(simd.cmake)\nadd_library(dot SHARED dot.c ${simd})\nverify_arch_and_symbols(dot)");
  EXPECT_THAT(make(kMac), Fails("[sources-for-other-cpu]", "simd.cmake:2", "simd/neon.c"));
  sh("sed -i s/CMAKE_SYSTEM_PROCESSOR/CMAKE_OSX_ARCHITECTURES/ src/simd.cmake");
  EXPECT_THAT(make(), IsSilent());
}

TEST_F(Fixes, TheMachinesCopyOfTheProjectsOwnLibraryIsNoCure) {
  write("src/version.c", "const char* zlibVersion(void) { return \"\"; }");
  write("src/m.c",
        "const char* zlibVersion(void); int used(void); int f(void) { return *zlibVersion() + used(); }");
  project(R"(add_library(z SHARED used.c)
    set_target_properties(z PROPERTIES SOVERSION 1)
    add_library(m MODULE m.c)
    target_link_libraries(m PRIVATE z)
    verify_arch_and_symbols(m))");
  EXPECT_THAT(make("-DCMAKE_BUILD_TYPE=Debug -DCMAKE_DEBUG_POSTFIX=d"), Fails("[source-not-compiled]"));
  sh("rm -r out");
  expectCured("source-not-compiled");
}

TEST_F(Fixes, AMethodOfTheSameNameIsNoDefinition) {
  sh("rm src/used.c");
  write("src/widget.cpp",
        "struct Widget { int used(); };\nint Widget::used() { return 0; }\nstruct Other { int used() { "
        "return 1; } };\n");
  project(
      "add_library(widget SHARED EXCLUDE_FROM_ALL widget.cpp)\nadd_library(user SHARED "
      "user.c)\nverify_arch_and_symbols(user)",
      "C CXX");
  EXPECT_THAT(make(), AllOf(Fails("needs  used"), Lacks("  cause  ")));
}

TEST_F(Fixes, AProgramsLinkFailsOnWhatItsLibraryImports) {
  write("src/user.c", "int used(void), callback(void); int user(void) { return used() + callback(); }");
  write("src/app.c", "int user(void); int callback(void) { return 0; } int main(void) { return user(); }");
  project(R"(add_library(used SHARED used.c)
    add_library(user SHARED user.c)
    add_executable(app app.c)
    target_link_libraries(app user)
    verify_arch_and_symbols(app))");
  EXPECT_THAT(make(), AllOf(Fails("libuser.so (x86_64) will not load", "needs  used"),
                            Lacks("needs  callback"), Lacks("more symbol")));
  expectCured("library-not-linked");
}

}  // namespace
}  // namespace linkproof
