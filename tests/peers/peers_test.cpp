// Against auditwheel, delocate and actionlint.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Peers : public Sandbox {
 protected:
  static constexpr const char* kPath = "PATH=$PATH:$TOOLS/peers/bin:$PWD/tools; ";
};

TEST_F(Peers, TheBestTagIsAuditwheels) {
  const std::pair<std::string, std::string> modules[] = {
      {"int puts(const char*); void* p = (void*)puts;", ""},
      {"int accept4(); void* p = (void*)accept4;", ""},
      {"void* memcpy(void*, const void*, unsigned long); void* p = (void*)memcpy;", ""},
      {"int getrandom(); void* p = (void*)getrandom;", ""},
      {"double pow(double, double); void* p = (void*)pow;", "-lm"},
      {"int pthread_create(); void* p = (void*)pthread_create;", ""},
      {"int arc4random(); void* p = (void*)arc4random;", ""},
      {"int crc32_z(); void* p = (void*)crc32_z;", "-lz"},
      {"int uncompress2(); void* p = (void*)uncompress2;", "-lz"},
      {"int zcalloc(); void* p = (void*)zcalloc;", "-lz"},
      {"extern int PyFPE_jbuf; void* p = &PyFPE_jbuf; int puts(const char*); void* q = (void*)puts;", ""},
      {"int puts(const char*); void* p = (void*)puts;", "-Wl,-z,x86-64-v3"},
      {"}\n#include <string>\nstd::string s = std::string(9, 1) + \"x\"; extern \"C\" {", "-lstdc++"},
      {"}\n#include <filesystem>\nbool b = std::filesystem::exists(\"\"); extern \"C\" {", "-lstdc++"}};
  for (const std::string compiler : {"gcc", "aarch64-linux-gnu-gcc"}) {
    for (const auto& [source, flags] : modules) {
      if (compiler != "gcc" && flags == "-lz") continue;  // Debian's cross compiler has no zlib
      sh("rm -rf stage *.whl; X=c++ CC=" + compiler +
         " lib stage/x/_e.so 'extern \"C\" { void PyInit__e() {} " + source + " }' -fno-builtin " + flags);
      const std::string theirs = sh(
          kPath + std::string("wheel cp312-cp312-linux_") + (compiler == "gcc" ? "x86_64" : "aarch64") +
          R"(; auditwheel show *.whl 2>/dev/null | tr '\n' ' ' | grep -o 'platform tag: *"[^"]*' | head -1 | cut -d'"' -f2)");
      ASSERT_THAT(theirs, HasSubstr("linux_"));
      sh("rm *.whl; wheel cp312-cp312-win32");
      EXPECT_THAT(check("*.whl"), Exits(1, "change the wheel's tag to " + theirs)) << source;
    }
  }
}

TEST_F(Peers, ATagIsPickedIfPipsLibraryListsIt) {
  const std::string known =
      sh(R"("$TOOLS/peers/bin/python" -c 'from packaging.tags import mac_platforms as tags
print(*[tag for cpu in ("arm64", "x86_64") for system in ((10, 16), (26, 0)) if (cpu, system[0]) != ("arm64", 10) for tag in tags(system, cpu)], "")')");
  sh("ARCH='arm64 x86_64' OS=macos10.9 bundle stage/x/_e.so 'void PyInit__e(void) {}'");
  for (const std::string version : {"10_9", "10_16", "10_17", "11_0", "11_3", "15_0", "26_0"}) {
    for (const std::string cpu : {"arm64", "x86_64", "universal2", "aarch64", "amd64"}) {
      const std::string tag = "macosx_" + version + "_" + cpu;
      sh("rm -f *.whl; wheel cp312-cp312-" + tag);
      EXPECT_EQ(check("*.whl").status, known.find(tag + " ") == std::string::npos ? 1 : 0) << tag;
    }
  }
}

TEST_F(Peers, AWheelThatAuditwheelRepairedPasses) {
  sh(R"(lib built/libt.so.1 'int t;'; lib stage/x/_e.so 'extern int t; int* PyInit__e(void) { return &t; }' built/libt.so.1 "-Wl,-rpath,$PWD/built"
        wheel cp312-cp312-linux_x86_64)");
  EXPECT_EQ(verdict("*.whl"), "error external-dependency; warning absolute-rpath");
  sh("PATH=$TOOLS/peers/bin:$PATH auditwheel repair --plat manylinux_2_17_x86_64 -w repaired *.whl");
  EXPECT_THAT(check("--strict repaired"), IsSilent());
}

TEST_F(Peers, AWheelThatDelocateRepairedPassesAndHasTheSameTag) {
  // delocate calls Apple's tools by name. cctools' install_name_tool signs again by itself.
  sh(R"(mkdir tools; for tool in otool install_name_tool lipo; do ln -s "$APPLE-$tool" tools/$tool; done; ln -s /bin/true tools/codesign
        export ARCH=x86_64
        OS=macos13 dylib built/libt.dylib 'int t;' -install_name "$PWD/built/libt.dylib" -headerpad_max_install_names
        bundle stage/x/_e.so 'extern int t; int* PyInit__e(void) { return &t; }' built/libt.dylib -headerpad_max_install_names
        touch stage/x/__init__.py; wheel cp312-cp312-macosx_11_0_x86_64)");
  EXPECT_EQ(verdict("*.whl"), "error external-dependency");
  sh(kPath + std::string("delocate-wheel -w repaired *.whl"));
  EXPECT_EQ(verdict("repaired"), "warning min-os-too-new") << "the module itself still says 11.0";
  EXPECT_THAT(sh("ls repaired"), HasSubstr("macosx_13_0_x86_64"));
  sh("cp repaired/*.whl x-1.0-cp312-cp312-macosx_11_0_x86_64.whl");
  EXPECT_THAT(check("*.whl"), Exits(1, "change the wheel's tag to macosx_13_0_x86_64"));
}

TEST_F(Peers, TheWorkflowPassesActionlint) {
  EXPECT_THAT(run(kPath + std::string("actionlint \"$SOURCE_DIR\"/.github/workflows/*.yml")), Exits(0));
}

}  // namespace
}  // namespace linkproof
