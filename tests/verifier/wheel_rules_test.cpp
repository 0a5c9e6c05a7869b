// Whether pip picks a wheel, whether its Python sees its modules, and the rules of each platform.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class WheelRules : public Sandbox {
 protected:
  static constexpr const char* kMismatch = "error wheel-tag-mismatch";

  /// `builder OUTPUT SOURCE FLAGS...` makes the one module of a wheel.
  std::string verdictOf(const std::string& tag, const std::string& builder, const std::string& name,
                        const std::string& source = "", const std::string& flags = "") const {
    sh("rm -rf stage *.whl; " + builder + " stage/x/" + name + " 'void PyInit_m(void) {} " + source + "' " +
       flags + "; wheel " + tag);
    return verdict("*.whl");
  }
};

TEST_F(WheelRules, AModulesNameMustBeOneThatItsPythonLooksFor) {
  const std::string arm = "CC=aarch64-linux-gnu-gcc lib";
  const std::tuple<std::string, std::string, std::string, std::string> rows[] = {
      {"cp311-cp311-manylinux2014_aarch64", arm, "m.cpython-311-x86_64-linux-gnu.so",
       "m.cpython-311-aarch64-linux-gnu.so"},
      {"cp312-cp312-musllinux_1_2_x86_64", "CC=musl-gcc lib", "m.cpython-312-x86_64-linux-gnu.so",
       "m.cpython-312-x86_64-linux-musl.so"},
      {"cp310-cp310-musllinux_1_2_x86_64", "CC=musl-gcc lib", "m.cpython-310-darwin.so",
       "m.cpython-310-x86_64-linux-gnu.so"},
      {"cp313-cp313t-manylinux2014_x86_64", "lib", "m.abi3.so", "m.cpython-313t-x86_64-linux-gnu.so"},
      {"cp312-cp312-macosx_11_0_arm64", "bundle", "m.cpython-312-x86_64-linux-gnu.so",
       "m.cpython-312-darwin.so"},
      {"cp312-cp312-win_amd64", "dll", "m.cp312-win32.pyd", "m.cp312-win_amd64.pyd"},
      {"cp39-abi3-win_amd64", "dll", "m.so", "m.pyd"}};
  for (const auto& [tag, builder, unseen, seen] : rows) {
    EXPECT_EQ(verdictOf(tag, builder, unseen), kMismatch) << unseen;
    EXPECT_EQ(verdictOf(tag, builder, seen), "") << seen;
  }
}

TEST_F(WheelRules, SomeTagMustBeOneThatPipPicks) {
  for (const std::string tag :
       {"cp312-cp312-macosx_11_3_arm64", "cp312-cp312-macosx_10_9_arm64", "cp312-cp312-macosx_11_0_aarch64",
        "cp311-cp312-macosx_11_0_arm64", "py3-abi3-macosx_11_0_arm64"}) {
    EXPECT_EQ(verdictOf(tag, "bundle", "m.so"), kMismatch) << tag;
  }
  verdictOf("cp312-cp312-macosx_11_3_arm64", "bundle", "m.so");
  EXPECT_THAT(check("*.whl"), Exits(1, "which pip never installs", "--platform-tag macosx_11_0_arm64"));
  EXPECT_EQ(verdictOf("cp312-cp312-macosx_10_9_arm64.macosx_11_0_arm64", "bundle", "m.so"), "");
}

TEST_F(WheelRules, AndroidHasItsOwnRules) {
  sh(R"sh(echo 'LIBC { *; };' >v.map; bare aarch64-linux-android ndk/libc.so 'int getpid;' -Wl,--version-script=v.map
        bare aarch64-linux-android ndk/libpython3.13.so 'int PyModule_Create2;'
        echo 'asm(".section .note.android.ident,\"a\",@note\n.balign 4\n.long 8, 4, 1\n.asciz \"Android\"\n.long 24\n.text");' >note.c)sh");
  const auto module = [&](const std::string& tag, const std::string& libraries) {
    return verdictOf("cp313-cp313-" + tag, "bare aarch64-linux-android",
                     "m.cpython-313-aarch64-linux-android.so",
                     "extern int getpid, PyModule_Create2; int* p[] = {&getpid, &PyModule_Create2};",
                     "note.c -Wl,-z,max-page-size=16384 ndk/libc.so " + libraries);
  };
  EXPECT_EQ(module("android_24_arm64_v8a", "ndk/libpython3.13.so"), "");
  EXPECT_THAT(check("--strict *.whl"), IsSilent());
  EXPECT_THAT(module("android_21_arm64_v8a", "ndk/libpython3.13.so"), HasSubstr(kMismatch));
  EXPECT_THAT(check("*.whl"), Exits(1, "change the wheel's tag to android_24_arm64_v8a"));
  EXPECT_EQ(module("android_24_x86_64", "ndk/libpython3.13.so"), kMismatch);
  EXPECT_EQ(module("android_24_arm64_v8a", ""), kMismatch);
}

TEST_F(WheelRules, IosHasItsOwnRules) {
  sh("OS=ios13 dylib Python 'int PyModule_Create2;' -nostdlib -install_name @rpath/Python.framework/Python");
  const auto module = [&](const std::string& tag, const std::string& builder, const std::string& flags) {
    return verdictOf("cp313-cp313-ios_13_0_arm64_" + tag, "OS=ios13 " + builder, "m.so",
                     "extern int PyModule_Create2; int* p = &PyModule_Create2;", "-nostdlib " + flags);
  };
  EXPECT_EQ(module("iphoneos", "dylib", "Python"), "");
  EXPECT_EQ(module("iphonesimulator", "dylib", "Python"), kMismatch);
  EXPECT_EQ(module("iphoneos", "bundle", "Python"), kMismatch);
  EXPECT_EQ(module("iphoneos", "dylib", "-undefined dynamic_lookup"), kMismatch);
}

TEST_F(WheelRules, AVersionThatMarksALateFixIsInNoPolicy) {
  sh("echo 'GLIBC_ABI_GNU2_TLS { *; };' >v.map; lib new/libc.so.6 'int mark;' -nostdlib "
     "-Wl,--version-script=v.map");
  EXPECT_THAT(verdictOf("cp312-cp312-manylinux_2_39_x86_64", "lib", "m.so",
                        "extern int mark; int* p = &mark;", "-nostdlib new/libc.so.6"),
              HasSubstr(kMismatch));
}

TEST_F(WheelRules, OneProcessHasOneOpenMpRuntime) {
  const std::string build = R"(rm -rf stage; for m in a b; do
      dylib stage/x/lib$m.dylib 'void __kmpc_fork_call(void) {}'
      bundle stage/x/$m.so "void __kmpc_fork_call(void); void PyInit_$m(void) { __kmpc_fork_call(); }" stage/x/lib${ONE:-$m}.dylib -rpath @loader_path
    done; wheel cp312-cp312-macosx_11_0_arm64)";
  sh(build);
  EXPECT_EQ(verdict("*.whl"), "error duplicate-definition");
  sh("macexe app 'int main(void) { return 0; }' stage/x/lib?.dylib -rpath @loader_path/stage/x");
  EXPECT_EQ(verdict("app"), "error duplicate-definition");
  sh("ONE=a; " + build);
  EXPECT_EQ(verdict("*.whl"), "");
}

}  // namespace
}  // namespace linkproof
