// What will not load is an error, however the file is packed and whatever lies beside it. Each case has its
// repaired twin.
#include "support/sandbox.h"

namespace linkproof {
namespace {

constexpr const char* kSymbolError = "error symbol-unresolved";

class Severities : public Sandbox {
 protected:
  /// A Python module that can be imported, once `code` binds.
  void module(const std::string& path, const std::string& code, const std::string& flags = "") const {
    const std::string name = path.substr(path.rfind('/') + 1, path.rfind('.') - path.rfind('/') - 1);
    write("module.c", code +
                          "\nvoid* PyModuleDef_Init(void*); static struct { long head[5]; char* name; long "
                          "rest[7]; } d = {{1}, \"" +
                          name + "\"};\nvoid* PyInit_" + name + "(void) { return PyModuleDef_Init(&d); }\n");
    sh("lib " + path + " '' module.c " + flags);
  }

  Result import(const std::string& name) const {
    return run("cd stage; /usr/bin/python3 -c 'import " + name + "'");
  }

  std::string inWheel(const std::string& zipFlags = "") const {
    sh("wheel cp311-cp311-linux_x86_64 " + zipFlags);
    return verdict("*.whl");
  }
};

TEST_F(Severities, AModuleHasOneHost) {
  module("stage/m.so", "void* luaL_newstate(void); void* p = luaL_newstate;");
  EXPECT_THAT(import("m"), Fails("undefined symbol: luaL_newstate"));
  EXPECT_THAT(verdict("stage/m.so"), testing::StartsWith(kSymbolError));
  EXPECT_THAT(verdict("stage"), testing::StartsWith(kSymbolError));
  module("stage/m.so", "");
  EXPECT_THAT(import("m"), Exits(0));
  EXPECT_EQ(verdict("stage"), "");
}

TEST_F(Severities, AModuleCannotLeanOnWhatItsSiblingLoads) {
  const std::string uses = "extern int dep; __attribute__((used)) static int* p = &dep;";
  sh("lib stage/m/libs/libdep.so 'int dep;'");
  module("stage/m/core.so", uses, "stage/m/libs/libdep.so");
  module("stage/m/other.so", uses,
         "stage/m/libs/libdep.so stage/m/core.so '-Wl,-rpath,$ORIGIN:$ORIGIN/libs'");
  EXPECT_THAT(import("m.other"), Exits(0));
  EXPECT_THAT(import("m.core"), Fails("libdep.so: cannot open"));
  EXPECT_EQ(inWheel(), "error library-not-found");
  module("stage/m/core.so", uses, "stage/m/libs/libdep.so '-Wl,-rpath,$ORIGIN/libs'");
  EXPECT_THAT(import("m.core"), Exits(0));
  EXPECT_EQ(inWheel(), "");
}

TEST_F(Severities, ATableBindsANameAsTheRealLibraryDoes) {
  module("stage/m.so", "double __exp_finite(double); void* p = __exp_finite;", "-lm");
  EXPECT_THAT(import("m"), Fails("undefined symbol: __exp_finite"));
  EXPECT_EQ(inWheel(), kSymbolError);
  module("stage/m.so",
         "double __exp_finite(double); asm(\".symver __exp_finite,__exp_finite@GLIBC_2.15\"); void* p = "
         "__exp_finite;",
         "-lm");
  EXPECT_THAT(import("m"), Exits(0));
  EXPECT_EQ(inWheel(), "");
}

TEST_F(Severities, PythonOpensALibraryThatNothingInAWheelLinks) {
  sh("lib stage/m/libc_api.so 'int gone(void); int f(void) { return gone(); }'");
  EXPECT_EQ(inWheel(), kSymbolError);
  sh(R"(cd stage; echo 'Requires-Dist: other' >>x-1.0.dist-info/METADATA; zip -qr ../x-1.0-*.whl .)");
  EXPECT_EQ(verdict("*.whl"), "unverified symbol-unresolved");
  const std::string tls = "lib stage/m/libc_api.so '__thread char t[100000]; char* f(void) { return t; }'";
  sh(tls + " -ftls-model=initial-exec");
  EXPECT_THAT(run("loads stage/m/libc_api.so"), Fails("static TLS"));
  EXPECT_EQ(inWheel(), "error load-refused static-tls");
  sh(tls);
  EXPECT_EQ(inWheel(), "");
}

TEST_F(Severities, AnInterpreterHasNoSanitizer) {
  const std::string code = "int f(int* p) { return *p; }";
  module("stage/m.so", code, "-fsanitize=address");
  EXPECT_THAT(import("m"), Fails("ASan runtime does not come first"));
  EXPECT_EQ(verdict("stage/m.so"), "error load-refused sanitizer-not-first");
  EXPECT_EQ(verdict("--host \"$(gcc -print-file-name=libasan.so)\" stage/m.so"), "");
  sh("CC=clang-19 lib stage/m.so '' module.c -fsanitize=address");
  EXPECT_THAT(import("m"), Fails("undefined symbol: __asan"));
  EXPECT_EQ(inWheel(), kSymbolError);
  EXPECT_THAT(check("*.whl"), Exits(1, "without -fsanitize"));
}

TEST_F(Severities, WhatIsNamedAsAModuleMustBeOne) {
  sh("mkdir stage; touch stage/m.so");
  EXPECT_THAT(import("m"), Fails("ImportError"));
  EXPECT_EQ(inWheel(), "error file-unreadable");
  module("stage/m.so", "", "-g");
  EXPECT_EQ(inWheel(), "");
  sh("objcopy --only-keep-debug stage/m.so");
  EXPECT_THAT(import("m"), Fails("ImportError"));
  EXPECT_EQ(inWheel(), "error file-unreadable");
  sh("mkdir package; echo '{}' >package/package.json; echo text >package/a.node; tar caf a.tgz package");
  EXPECT_EQ(verdict("a.tgz"), "error file-unreadable");
}

TEST_F(Severities, AnInstallerMakesNoSymlink) {
  sh("lib stage/libdep.so.1 'int dep;'; mv stage/libdep.so.1{,.0}; ln -s libdep.so.1.0 stage/libdep.so.1");
  module("stage/m.so", "extern int dep; int* p = &dep;", "stage/libdep.so.1 '-Wl,-rpath,$ORIGIN'");
  EXPECT_EQ(inWheel("--symlinks libdep.so.1"), "error library-not-found");
  EXPECT_THAT(check("*.whl"), Exits(1, "put the library itself into the package as libdep.so.1"));
  sh("cp -a stage package; tar caf plain.tar.gz stage; echo '{}' >package/package.json; tar caf npm.tgz "
     "package");
  EXPECT_EQ(verdict("npm.tgz"), "error library-not-found");
  EXPECT_EQ(verdict("plain.tar.gz"), "") << "tar does";
  sh("mv stage/libdep.so.1{.0,}");
  EXPECT_EQ(inWheel(), "");
}

TEST_F(Severities, AModuleMustNotBringItsOwnPython) {
  sh(R"(obj python.o 'int puts(const char*); void* PyModuleDef_Init(void* d) { puts("Fatal Python error: "); return d; }' -fvisibility=hidden
        lib libpython3.11.so.1.0 'int Py_Initialize;')");
  module("stage/m.so", "", "python.o -s");
  EXPECT_EQ(inWheel(), "error duplicate-definition");
  EXPECT_THAT(check("*.whl"), Exits(1, "link Python::Module, not Python::Python"));
  module("stage/m.so", "", "libpython3.11.so.1.0");
  EXPECT_EQ(inWheel(), "error external-dependency");
  EXPECT_THAT(check("*.whl"), AllOf(Exits(1, "link Python::Module"), Lacks("statically")));
  module("stage/m.so", "");
  EXPECT_THAT(import("m"), Exits(0));
  EXPECT_EQ(inWheel(), "");
}

TEST_F(Severities, APackedProgramStillNeedsItsInterpreter) {
  sh("exe p/app 'int main(void) {}' -Wl,--dynamic-linker=/nix/store/abc-glibc/lib/ld-linux-x86-64.so.2; tar "
     "caf p.tar.gz p");
  EXPECT_EQ(verdict("p/app"), "error library-not-found");
  EXPECT_THAT(check("p.tar.gz"), Exits(1, "the program interpreter /nix/store"));
  sh("exe p/app 'int main(void) {}'; tar caf p.tar.gz p");
  EXPECT_EQ(verdict("p.tar.gz"), "");
}

TEST_F(Severities, ALibraryThatTheInputHoldsOutOfReachIsMissing) {
  const std::string link = "exe p/bin/app 'extern int own; int main(void) { return own; }' p/lib/libown.so.1";
  const std::string pack =
      "; mkdir -p p/info; echo {} >p/info/index.json; tar caf p-1-0.tar.bz2 -C p info bin lib";
  for (const std::string compiler : {"aarch64-linux-gnu-gcc", "gcc"}) {
    const std::string start = "export CC=" + compiler + "; ";
    sh(start +
       "lib p/lib/libown.so.1 'int own;'; mv p/lib/libown.so.1{,.0}; ln -s libown.so.1.0 p/lib/libown.so.1;" +
       link + pack);
    for (const char* input : {"p", "--runs-on debian-12 p", "p-1-0.tar.bz2"})
      EXPECT_THAT(check(input), Exits(1, "error[library-not-found]", "run path $ORIGIN/../lib")) << input;
    sh(start + link + " '-Wl,-rpath,$ORIGIN/../lib'" + pack);
    EXPECT_EQ(verdict("--runs-on debian-12 p p-1-0.tar.bz2"), "");
  }
  EXPECT_THAT(run("p/bin/app"), Exits(0));
}

TEST_F(Severities, TheRunPathToAFrameworkEndsAboveIt) {
  const std::string link =
      "macexe p/MacOS/app 'extern int k; int main(void) { return k; }' "
      "p/Frameworks/Kit.framework/Versions/A/Kit";
  sh("mac p/Frameworks/Kit.framework/Versions/A/Kit 'int k;' -dynamiclib -install_name "
     "@rpath/Kit.framework/Versions/A/Kit;" +
     link);
  EXPECT_THAT(check("p"), Exits(1, "run path @loader_path/../Frameworks to"));
  sh(link + " -Wl,-rpath,@loader_path/../Frameworks");
  EXPECT_EQ(verdict("p"), "");
}

TEST_F(Severities, AStagedInstallIsARoot) {
  sh(R"(lib s/usr/lib/libown.so.1 'int own;'
        exe s/usr/bin/app 'extern int own; int main(void) { return own; }' s/usr/lib/libown.so.1)");
  EXPECT_EQ(verdict("s"), "");
  sh("mkdir s/usr/lib/own; mv s/usr/lib/{,own/}libown.so.1");
  EXPECT_EQ(verdict("s"), "error library-not-found");
}

TEST_F(Severities, DescribingTheSystemExcusesNothing) {
  sh("lib libgone.so.1 'int gone;'; exe p/app 'int main(void) {}' libgone.so.1");
  EXPECT_EQ(verdict("p/app"), "error library-not-found");
  EXPECT_THAT(check("--runs-on manylinux_2_34 p/app"), Exits(1, "error[library-not-found]"));
  EXPECT_EQ(verdict("--runs-on manylinux_2_34 --provided libgone.so.1 p/app"), "");
}

TEST_F(Severities, AProvidedLibraryExcusesOnlyItsOwnSymbols) {
  const std::string driver = "extern \"C\" int cuInit(); int f() { return cuInit(); }";
  sh("lib stubs/libcuda.so.1 'int cuInit(void) { return 0; }'; X=c++ lib liba.so '" + driver +
     "' stubs/libcuda.so.1");
  EXPECT_THAT(check("--strict --provided libcuda.so.1 liba.so"), IsSilent());
  sh("X=c++ lib liba.so '" + driver +
     " namespace app { struct Cache { static int k; }; } int* p = &app::Cache::k;' stubs/libcuda.so.1");
  EXPECT_THAT(check("--strict --provided libcuda.so.1 liba.so"),
              AllOf(Exits(1, "app::Cache::k"), Lacks("cuInit")));
}

TEST_F(Severities, AModuleForOneReleaseLoadsInNoOther) {
  sh(R"(lib a/addon.node 'void node_register_module_v108(void) {}'
        host() { exe "$1" "int napi_module_register; char* s = \"node_register_module_v$2\"; int main(void) {}" -rdynamic; }
        host node18 108; host node20 115)");
  EXPECT_EQ(verdict("--runs-on node-18 a/addon.node"), "");
  EXPECT_THAT(check("--runs-on node-20 a/addon.node"),
              Exits(1, "built for Node 18, and will not load in Node 20"));
  EXPECT_EQ(verdict("--host node18 a/addon.node"), "");
  EXPECT_EQ(verdict("--host node20 a/addon.node"), "error host-api-unavailable");
  sh("lib a/115/addon.node 'void node_register_module_v115(void) {}'");
  EXPECT_EQ(verdict("--runs-on node-20 a"), "") << "there is a build for each";
  sh("lib m.cpython-39-x86_64-linux-gnu.so 'void PyInit_m(void) {}'; cp "
     "m.cpython-3{9,11}-x86_64-linux-gnu.so");
  EXPECT_EQ(verdict("--host /usr/bin/python3 m.cpython-39-*"), "error host-api-unavailable");
  EXPECT_EQ(verdict("--host /usr/bin/python3 m.cpython-311-*"), "");
}

TEST_F(Severities, AnOldSystemIsNotTakenForANewerOne) {
  sh("lib liba.so 'void* memcpy(); void* p = memcpy;'");
  EXPECT_THAT(check("--runs-on centos-6 liba.so"), Exits(1, "memcpy@GLIBC_2.14"));
  EXPECT_EQ(verdict("--runs-on centos-7 liba.so"), "");
  EXPECT_THAT(check("--runs-on ubuntu-20 liba.so"), Exits(2, "did you mean 'ubuntu-20.04'"));
  EXPECT_THAT(check("--runs-on centos-4 liba.so"), Exits(2, "did you mean 'centos-7'"));
}

TEST_F(Severities, AProgramForGlibcDoesNotRunOnAlpine) {
  sh("exe app 'int main(void) {}'; CC=musl-gcc exe musl 'int main(void) {}'");
  EXPECT_EQ(verdict("--runs-on alpine-3.20 app"), "error platform-mismatch");
  EXPECT_EQ(verdict("--runs-on alpine-3.20 musl"), "");
  EXPECT_EQ(verdict("--runs-on alpine-3.20 --runs-on debian-12 app musl"), "");
}

TEST_F(Severities, AnAppsMinimumVersionCoversEveryLibraryInIt) {
  write("A.app/Contents/Info.plist",
        "<plist><dict><key>CFBundleExecutable</key><string>A</string>"
        "<key>LSMinimumSystemVersion</key><string>10.12</string></dict></plist>");
  const std::string library = " dylib A.app/Contents/Resources/libr.dylib 'int r;'";
  sh("export ARCH=x86_64; OS=macos10.12 macexe A.app/Contents/MacOS/A 'int main(void) {}'; OS=macos10.15" +
     library);
  EXPECT_EQ(verdict("A.app"), "error label-mismatch");
  sh("ARCH=x86_64 OS=macos10.12" + library);
  EXPECT_EQ(verdict("A.app"), "");
}

TEST_F(Severities, CallsMustReachTheReleaseThatWasLinked) {
  const std::string build = R"(for n in 1 2; do
      echo "V$n { *; };" >v.map; lib libv.so.$n "int v(void) { return $n; }" $flags
    done
    lib libu.so 'int v(void); int u(void) { return v(); }' libv.so.2 '-Wl,-rpath,$ORIGIN'
    exe app 'int u(void); int main(void) { return u() != 2; }' libv.so.1 libu.so '-Wl,-rpath,$ORIGIN')";
  sh("flags=; " + build);
  EXPECT_THAT(run("./app"), Exits(1));
  EXPECT_THAT(check("app"),
              Exits(1, "error[duplicate-definition]", "links libv.so.2, but its calls will go to libv.so.1"));
  sh("flags=-Wl,--version-script=v.map; " + build);
  EXPECT_THAT(run("./app"), Exits(0));
  EXPECT_EQ(verdict("app"), "");
}

TEST_F(Severities, EveryPackageInADirectoryIsChecked) {
  for (const char* code : {"int gone(void); void* p = gone;", ""}) {
    module("stage/m.so", code);
    for (const std::string pack : {"mv x-* dist/linux/", "mv x-* dist/x-1.0-cp311-cp311-linux_x86_64.WHL",
                                   "zip -q dist/x.zip stage/m.so", "tar caf dist/x.tar.gz stage"}) {
      sh("rm -rf dist; mkdir -p dist/linux; lib dist/libok.so 'int ok;'; wheel cp311-cp311-linux_x86_64; " +
         pack);
      EXPECT_EQ(verdict("dist"), *code != '\0' ? kSymbolError : "") << pack;
    }
  }
}

TEST_F(Severities, APackagesLibcSaysWhichLoaderAProgramWithNoInterpreterGets) {
  sh(R"(lib libc.musl-x86_64.so.1 'int puts;' -nostdlib
        lib package/libx.so 'extern int puts; int* p = &puts;' -nostdlib libc.musl-x86_64.so.1
        exe package/tool 'void _start(void) {}' -nostdlib -Wl,--no-dynamic-linker package/libx.so '-Wl,-rpath,$ORIGIN'
        echo '{"libc": ["musl"]}' >package/package.json; tar caf p.tgz package)");
  EXPECT_EQ(verdict("p.tgz"), "");
}

TEST_F(Severities, AJdkHasNoError) {
  EXPECT_THAT(run(R"sh(jdk=$(dirname "$(realpath "$(command -v jar)")")/..
        linkproof check --provided 'libX*' --provided 'libasound*' --provided 'libfreetype*' "$jdk")sh"),
              AllOf(Exits(0), Lacks("error[")));
}

TEST_F(Severities, AnotherHostsModuleThatEmbedsPythonIsNoPythonModule) {
  const std::string code = "void Py_Initialize(void); void PyInit_plpy(void) { Py_Initialize(); }";
  sh("lib libpy.so 'void Py_Initialize(void) {}'; lib plpython3.so 'int Pg_magic_func; " + code +
     "' libpy.so '-Wl,-rpath,$ORIGIN'");
  EXPECT_EQ(verdict("plpython3.so"), "");
  sh("lib fast.so '" + code + "'");
  EXPECT_EQ(verdict("fast.so"), "warning module-init-missing") << "it may be renamed";
  EXPECT_EQ(verdict("--host python fast.so"), "error module-init-missing");
}

TEST_F(Severities, ACauseNamesItsOwnRule) {
  EXPECT_THAT(run("linkproof explain static-tls"),
              AllOf(Exits(0, "load-refused"), Lacks("symbol-unresolved")));
}

TEST_F(Severities, ALibraryMayLeaveTheChoiceOfABackendToItsProgram) {
  sh("lib d/libsolver.so 'void recv_all(void); void f(void) { recv_all(); }'; lib d/libone.so 'void "
     "recv_all(void) {}'");
  EXPECT_EQ(verdict("d"), "error symbol-unresolved library-not-linked");
  sh("lib d/libtwo.so 'void recv_all(void) {}'");
  EXPECT_EQ(verdict("d"), "warning underlinked");
}

}  // namespace
}  // namespace linkproof
