#include "support/sandbox.h"

namespace linkproof {
namespace {

class Packages : public Sandbox {
 protected:
  static constexpr const char* kMacTag = "cp312-cp312-macosx_11_0_arm64";

  /// stage/x/_e.so needs libt.dylib, which is in built/ and not yet in the wheel.
  void buildMacModule(const std::string& libraryFlags = "",
                      const std::string& moduleFlags = "-rpath @loader_path") const {
    sh("dylib built/libt.dylib 'int t;' " + libraryFlags +
       "\nbundle stage/x/_e.so 'extern int t; int* PyInit__e(void) { return &t; }' built/libt.dylib " +
       moduleFlags);
  }

  std::string verdictAs(const std::string& tag, const std::string& options = "") const {
    sh("wheel " + tag);
    return verdict(options + " x-1.0-" + tag + ".whl");
  }
};

TEST_F(Packages, TheBuildersPathIsExternalWhileItStillExists) {
  buildMacModule("-install_name \"$PWD/built/libt.dylib\"");
  EXPECT_EQ(verdict("stage/x/_e.so"), "");
  EXPECT_EQ(verdictAs(kMacTag), "error external-dependency");
  EXPECT_THAT(check("*.whl"), Exits(1, "macosx_11_0_arm64.whl!x/_e.so"));
}

TEST_F(Packages, TheBundledDylibMustHaveTheArchitecture) {
  buildMacModule();
  EXPECT_EQ(verdictAs(kMacTag), "error library-not-found");
  sh("ARCH=x86_64 dylib stage/x/libt.dylib 'int t;'");
  EXPECT_EQ(verdictAs(kMacTag), "error arch-mismatch; error wheel-tag-mismatch");
  sh("cp built/libt.dylib stage/x");
  EXPECT_EQ(verdictAs(kMacTag), "");
}

TEST_F(Packages, AnAbsoluteRpathBeforeABundledCopyIsOnlyBaggage) {
  buildMacModule("", "-rpath \"$PWD/built\" -rpath @loader_path");
  EXPECT_EQ(verdictAs(kMacTag), "error external-dependency; warning absolute-rpath");
  sh("cp built/libt.dylib stage/x");
  EXPECT_EQ(verdictAs(kMacTag), "warning absolute-rpath");
}

TEST_F(Packages, AWheelSavedInOtherWaysGivesTheSameResult) {
  buildMacModule();
  sh("ARCH=x86_64 dylib stage/x/libt.dylib 'int t;'; mkdir stage/é; cp built/libt.dylib stage/é/ü.dylib");
  const std::string expected = verdictAs(kMacTag);
  const std::string pack = std::string("rm -f *.whl; wheel ") + kMacTag;
  for (const std::string& script :
       {pack + " -0", pack + " -fz", pack + " -D",
        pack + "; LC_ALL=C sed -i 's|x/_e.so|x\\\\_e.so|g; s|x/libt|x\\\\libt|g' *.whl",
        pack + "; sed -i 's/$/\\r/' stage/*/WHEEL; (cd stage; zip -q ../*.whl */WHEEL)",
        pack + "; for f in *.whl; do mv $f \"${f%.whl} (1).whl\"; done"}) {
    sh(script);
    EXPECT_EQ(verdict("*.whl"), expected) << script;
  }
  sh("mv *.whl download.whl");
  EXPECT_THAT(check("download.whl"), Exits(1, "does not have the file name of a wheel", "arch-mismatch"));
}

TEST_F(Packages, EveryArchiveFormatIsRead) {
  sh(R"(lib p/lib/libb.so.1.0 'int b;' -Wl,-soname,libb.so.1; ln -s libb.so.1.0 p/lib/libb.so.1
        exe p/bin/app 'int main(void) {}' p/lib/libb.so.1 -Wl,-rpath,'$ORIGIN/../lib'; ln p/bin/app p/bin/again
        pack() { rm -f a.*; for end in tar tar.gz tar.xz tar.bz2 tar.zst; do tar caf a.$end ./p; done; zip -qry a.zip p; }
        pack; mkdir good; mv a.* good; rm p/lib/libb.so.1; pack)");
  for (const std::string end : {"tar", "tar.gz", "tar.xz", "tar.bz2", "tar.zst", "zip"}) {
    EXPECT_EQ(verdict("good/a." + end), "");
    EXPECT_EQ(verdict("a." + end), "error library-not-found");
    sh("head -c $(($(stat -c %s a." + end + ") / 2 + 1)) a." + end + " >cut." + end);
    EXPECT_THAT(check("cut." + end), Exits(2, "cut." + end, "truncated or corrupt"));
  }
}

TEST_F(Packages, AFlippedByteInAMemberIsAnError) {
  sh(R"(lib stage/liba.so 'char s[] = "abcdef";'; wheel py3-none-linux_x86_64 -0; LC_ALL=C sed -i s/abcdef/abcdeg/ *.whl)");
  EXPECT_THAT(check("*.whl"), Exits(2, "liba.so", "corrupt"));
}

TEST_F(Packages, NothingLeadsOutsideAPackage) {
  sh(R"(lib outside/libb.so 'int b;'; lib p/liba.so 'int a;' outside/libb.so -Wl,-rpath,'$ORIGIN'
        ln -s "$PWD/outside/libb.so" p/; tar cf link.tar p; (cd p; tar cPf ../up.tar ../outside/libb.so); mkdir scratch)");
  EXPECT_EQ(verdict("link.tar"), "error library-not-found");
  EXPECT_THAT(run("TMPDIR=scratch linkproof check up.tar"),
              Exits(2, "../outside/libb.so leads outside the package"));
  EXPECT_EQ(sh("TMPDIR=scratch linkproof check link.tar >/dev/null || ls -A scratch"), "");
}

TEST_F(Packages, AHugeMemberIsRefusedBeforeItIsRead) {
  sh("truncate -s 65G huge; tar cSf huge.tar huge");
  EXPECT_THAT(check("huge.tar"), Exits(2, "larger than the limit of 64 GiB"));
}

TEST_F(Packages, AWheelMayRelyOnAnotherPackage) {
  sh(R"(lib stage/torch/lib/libtorch.so 'int t;'; cp stage/torch/lib/libtorch.so .; wheel py3-none-linux_x86_64; mv *.whl torch.zip; rm -r stage
        lib stage/x/_e.so 'extern int t; int* PyInit__e(void) { return &t; }' libtorch.so)");
  const std::string tag = "cp312-cp312-linux_x86_64";
  EXPECT_EQ(verdictAs(tag), "error external-dependency");
  EXPECT_EQ(verdictAs(tag, "--library-path torch.zip"), "");
  EXPECT_EQ(verdictAs(tag, "--host torch.zip"), "");
}

TEST_F(Packages, ACondaPackagesDependenciesAreInItsPrefix) {
  sh(R"(lib prefix/libb.so.1 'int b;'; lib lib/liba.so 'extern int b; int* a = &b;' prefix/libb.so.1 -Wl,-rpath,'$ORIGIN'
        mkdir info empty; echo {} >info/index.json; tar caf pkg-a.tar.zst lib; tar caf info-a.tar.zst info; zip -q0 a.conda *.tar.zst)");
  EXPECT_THAT(check("a.conda"), Exits(0, "unverified[library-not-found]", "a.conda!lib/liba.so"));
  EXPECT_THAT(check("--strict --library-path prefix a.conda"), IsSilent());
  EXPECT_EQ(verdict("--library-path empty a.conda"), "error library-not-found");
}

TEST_F(Packages, NpmsFieldsMustFitTheBinaries) {
  sh("lib package/a.node 'void napi_register_module_v1(void) {}'");
  const std::pair<std::string, std::string> manifests[] = {
      {R"("os": ["linux"], "cpu": ["x64", "arm64"], "libc": "glibc")", ""},
      {R"("os": ["!win32"])", ""},
      {R"("os": ["darwin"])", "error wheel-tag-mismatch"},
      {R"("cpu": ["arm64"])", "error wheel-tag-mismatch"},
      {R"("libc": ["musl"])", "error wheel-tag-mismatch"}};
  for (const auto& [fields, expected] : manifests) {
    write("package/package.json", "\xEF\xBB\xBF{\"name\": \"@s/a\",\r\n" + fields + "}");
    sh("tar czf a.tgz package");
    EXPECT_EQ(verdict("a.tgz"), expected) << fields;
  }
}

TEST_F(Packages, LinuxTagsHaveCeilings) {
  sh(R"(X=c++ lib stage/x/_e.so '#include <string>
        std::string s = std::string(9, 1) + "x"; extern "C" void PyInit__e() {}')");
  EXPECT_EQ(verdictAs("cp312-cp312-manylinux_2_24_x86_64.manylinux_2_28_x86_64"), "");
  EXPECT_EQ(verdictAs("cp312-cp312-manylinux2014_x86_64"), "error wheel-tag-mismatch");
  EXPECT_THAT(check("*2014*.whl"),
              Exits(1, "GLIBCXX_3.4.21", "change the wheel's tag to manylinux_2_24_x86_64"));
  for (const std::string platform : {"manylinux_2_28_aarch64", "musllinux_1_2_x86_64", "win_amd64",
                                     "manylinux_2_28_x86_64.manylinux1_x86_64"}) {
    EXPECT_EQ(verdictAs("cp312-cp312-" + platform), "error wheel-tag-mismatch") << platform;
  }
  EXPECT_EQ(verdictAs("py3-none-any"), "error wheel-tag-mismatch");
}

TEST_F(Packages, OnlyThePolicysLibrariesAreSystemLibraries) {
  sh("lib stage/x/_e.so 'void PyInit__e(void) {}' -lz -lm");
  EXPECT_EQ(verdictAs("cp312-cp312-manylinux_2_17_x86_64"), "");
  sh("lib stage/x/_e.so 'void PyInit__e(void) {}' -lgflags -Wl,-rpath,'$ORIGIN'");
  EXPECT_EQ(verdictAs("cp312-cp312-manylinux_2_17_x86_64"), "error external-dependency");
}

TEST_F(Packages, MacTagsPromiseSlicesAndAVersion) {
  sh("OS=macos12.3 bundle stage/x-1.0.data/platlib/_e.so 'void PyInit__e(void) {}'");
  EXPECT_EQ(verdictAs("cp312-cp312-macosx_13_0_arm64"), "");
  EXPECT_EQ(verdictAs("cp312-cp312-macosx_13_0_universal2"), "error wheel-tag-mismatch");
  EXPECT_EQ(verdictAs(kMacTag), "error wheel-tag-mismatch");
  EXPECT_THAT(check("*11_0*.whl"),
              Exits(1, "x-1.0.data/platlib/_e.so", "change the wheel's tag to macosx_13_0_arm64"));
  sh("ARCH='arm64 x86_64' OS=macos10.13 bundle stage/x-1.0.data/platlib/_e.so 'void PyInit__e(void) {}'");
  EXPECT_EQ(verdictAs("cp312-cp312-macosx_10_13_universal2"), "");
}

TEST_F(Packages, ThePythonTagMustFitEachModulesName) {
  sh("bundle stage/x/_e.cpython-312-darwin.so 'void PyInit__e(void) {}'; bundle stage/x/_s.abi3.so 'void "
     "PyInit__s(void) {}'");
  EXPECT_EQ(verdictAs(kMacTag), "");
  for (const std::string python : {"cp311-cp311", "cp312-abi3", "cp312-cp312t", "py3-none"}) {
    EXPECT_EQ(verdictAs(python + "-macosx_11_0_arm64"), "error wheel-tag-mismatch") << python;
  }
  sh("mv *-cp312-cp312-*.whl x-1.0-cp312-cp312-macosx_12_0_arm64.whl");
  EXPECT_THAT(check("*12_0*.whl"), Exits(1, "different tags in its file name"));
}

TEST_F(Packages, AWindowsWheelFindsItsLibsDirectory) {
  sh(R"(dll stage/x.libs/t.dll 'int t;'; dll python312.dll 'int Py_IsInitialized;'
        dll stage/x/_e.cp312-win_amd64.pyd 'extern int t, Py_IsInitialized; int PyInit__e(void) { return t + Py_IsInitialized; }' stage/x.libs/t.dll python312.dll)");
  EXPECT_EQ(verdictAs("cp312-cp312-win_amd64"), "");
  EXPECT_EQ(verdictAs("cp312-cp312-win32"), "error wheel-tag-mismatch");
  sh("mv stage/x.libs stage/elsewhere");
  EXPECT_EQ(verdictAs("cp312-cp312-win_amd64"), "error library-not-found");
}

TEST_F(Packages, EachBrokenPromiseIsAFindingOfItsOwn) {
  sh("lib package/a.node 'void napi_register_module_v1(void) {}'");
  write("package/package.json", R"({"name": "a", "os": ["darwin"], "cpu": ["arm64"]})");
  const std::string aspects = " | jq -r '.findings[].aspect' | xargs";
  EXPECT_EQ(sh("tar czf a.tgz package; finding linkproof check --format json a.tgz" + aspects), "cpu os\n");
  EXPECT_EQ(sh("finding linkproof check --format json --ignore wheel-tag-mismatch:cpu a.tgz" + aspects),
            "os\n");
  sh("exe stage/x/tool 'int main(void) {}'; wheel py3-none-manylinux1_x86_64.manylinux2014_x86_64");
  EXPECT_EQ(sh("finding linkproof check --format json *.whl" + aspects),
            "manylinux1_x86_64 manylinux2014_x86_64\n");
}

TEST_F(Packages, ACondaTarballAtTheTopOfADirectoryIsChecked) {
  sh(R"(mkdir info dist; echo {} >info/index.json; lib dist/liba.so 'int a;'
        lib lib/m.so 'void gone(void); void PyInit_m(void) { gone(); }'; tar caf dist/source.tar.bz2 lib)");
  EXPECT_EQ(verdict("dist"), "error symbol-unresolved") << "a plain archive is checked too";
  sh("rm dist/source.tar.bz2; tar caf dist/m-1-0.tar.bz2 info lib");
  EXPECT_EQ(verdict("dist"), "error symbol-unresolved");
  sh("truncate -s 500 dist/m-1-0.tar.bz2");
  EXPECT_THAT(check("dist"), Exits(2, "m-1-0.tar.bz2", "truncated"));
  sh("lib lib/m.so 'void PyInit_m(void) {}'; tar caf dist/m-1-0.tar.bz2 info lib");
  EXPECT_EQ(verdict("dist"), "");
}

TEST_F(Packages, ARunPathIntoADependencyIsUnverifiedUntilThatIsGiven) {
  sh(R"(lib other/package/lib/libv.so.1 'int v;'; echo '{"name": "@s/v"}' >other/package/package.json
        lib package/m.node 'extern int v; int* napi_register_module_v1(void) { return &v; }' other/package/lib/libv.so.1 -Wl,-rpath,'$ORIGIN/../v/lib'
        echo '{"name": "@s/m"}' >package/package.json; tar czf m.tgz package; tar czf v.tgz -C other package)");
  EXPECT_EQ(verdict("m.tgz"), "error library-not-found");
  sh(R"(echo '{"name": "@s/m", "optionalDependencies": {"@s/v": "1"}}' >package/package.json; tar czf m.tgz package)");
  EXPECT_THAT(check("m.tgz"), Exits(0, "unverified[library-not-found]", "packages that this one depends on"));
  EXPECT_THAT(check("--strict m.tgz v.tgz"), IsSilent());
  sh("mv other/package/lib other/package/elsewhere; tar czf v.tgz -C other package");
  EXPECT_EQ(verdict("m.tgz v.tgz"), "error library-not-found");
}

TEST_F(Packages, AnAndroidLibraryMayCountOnItsAppsCxxRuntime) {
  sh(R"(echo 'LIBC { *; };' >v.map; ndk() { bare aarch64-linux-android "$@" -Wl,-z,max-page-size=16384; }
        ndk libc.so 'int getpid;' -Wl,--version-script=v.map; ndk libc++_shared.so 'int _Znwm;'; mkdir package; echo {} >package/package.json
        uses='extern int getpid, _Znwm; int* p[] = {&getpid, &_Znwm};'
        ndk package/m.node "$uses void napi_register_module_v1(void) {}" libc.so libc++_shared.so; tar czf addon.tgz package
        rm package/m.node; ndk package/libm1.so "$uses" libc.so libc++_shared.so; tar czf library.tgz package
        rm package/package.json; tar czf plain.tgz package)");
  EXPECT_EQ(verdict("addon.tgz"), "") << "Node has loaded it";
  EXPECT_EQ(verdict("library.tgz"), "unverified library-not-found; unverified symbol-unresolved");
  EXPECT_EQ(verdict("plain.tgz"), "error external-dependency");
}

}  // namespace
}  // namespace linkproof
