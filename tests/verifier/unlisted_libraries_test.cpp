// Systems whose libraries have no table. A name is assumed only if something shows that one of them has it.
#include "base/text.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class UnlistedLibraries : public Sandbox {
 protected:
  static constexpr const char* kUnverified = "unverified symbol-unresolved";

  /// Builds a file for `triple` that needs `libraries`, and imports `symbol` with no version.
  void build(const std::string& output, const std::string& triple, const std::string& libraries,
             const std::string& symbol, const std::string& source = "") const {
    sh(cat("rm -rf stubs; for name in ", libraries, "; do bare ", triple, " stubs/$name 'int stub;'; done\n",
           "bare ", triple, " ", output, " 'extern char s __asm__(\"", symbol, "\"); char* p = &s; ", source,
           "' stubs/*"));
  }

  // The NDK's start-up files have this note, with the API level.
  static constexpr const char* kAndroidNote =
      R"(__attribute__((section(".note.android.ident"), used, aligned(4))) static const struct { int sizes[3]; char name[8]; int level; } n = {{8, 4, 1}, "Android", 24};)";
};

TEST_F(UnlistedLibraries, ABsdLibraryIsAssumedToHaveWhatItsCounterpartsDo) {
  for (const std::string symbol :
       {"minherit", "environ", "_Unwind_Resume", "__cxa_throw", "_ZNSt3__15mutex4lockEv"}) {
    build("a.so", "x86_64-freebsd", "libc.so.96.0 libc++.so.1", symbol);
    EXPECT_EQ(imports("--strict a.so"), "1 assumed") << symbol;
  }
  for (const std::string symbol :
       {"dropped", "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE4sizeEv"}) {
    build("a.so", "x86_64-freebsd", "libc.so.96.0 libc++.so.1", symbol);
    EXPECT_EQ(verdict("a.so"), kUnverified) << symbol;
  }
}

TEST_F(UnlistedLibraries, AProgramThatLinksOnlyTheSystemGotItsNamesThere) {
  const auto program = [&](const std::string& own) {
    sh(R"(bare x86_64-freebsd stubs/libc.so.96.0 'int rare(void) { return 0; }'; bare x86_64-freebsd libown.so 'int own;'
          compile clang-19 app 'int rare(void); int _start(void) { return rare(); }' --target=x86_64-freebsd -fuse-ld=lld -nostdlib stubs/* -Wl,-rpath,'$ORIGIN' )" +
       own);
    return verdict("app");
  };
  EXPECT_EQ(program(""), "");
  EXPECT_EQ(program("libown.so"), kUnverified);
}

TEST_F(UnlistedLibraries, AndroidsLogLibraryHasOnlyItsOwnNames) {
  build("a.so", "armv7a-linux-androideabi24", "liblog.so", "__android_log_print", kAndroidNote);
  EXPECT_EQ(imports("--strict a.so"), "1 assumed");
  build("a.so", "armv7a-linux-androideabi24", "liblog.so", "dropped", kAndroidNote);
  EXPECT_EQ(verdict("a.so"), "error symbol-unresolved");
}

TEST_F(UnlistedLibraries, NodeOnAndroidBringsTheNdksLibcxx) {
  const std::string addon = cat(kAndroidNote, "int napi_register_module_v1;");
  for (const std::string symbol :
       {"_Znwj", "_ZNSt6__ndk112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEE6appendEPKcj"}) {
    build("m.node", "armv7a-linux-androideabi24", "libc++_shared.so", symbol, addon);
    EXPECT_EQ(imports("--strict m.node"), "1 assumed") << symbol;
  }
  build("m.node", "armv7a-linux-androideabi24", "libc++_shared.so", "_ZN3own1fEv", addon);
  EXPECT_EQ(verdict("m.node"), "error symbol-unresolved");
  build("liba.so", "armv7a-linux-androideabi24", "libc++_shared.so", "_Znwj", kAndroidNote);
  EXPECT_THAT(check("liba.so"), Exits(0, "unverified[library-not-found]", "libc++_shared.so"));
}

TEST_F(UnlistedLibraries, V8sNamesAreSpelledByEachSystemsTypes) {
  const auto onMac = [&](const std::string& abi, const std::string& symbol) {
    sh(cat("rm -f *.node; bundle m.abi", abi, ".node 'int napi_register_module_v1; extern char s __asm__(\"_",
           symbol, "\"); char* p = &s;'"));
    return verdict("*.node");
  };
  const std::string collectSample = "_ZN2v811CpuProfiler13CollectSampleEPNS_7IsolateENSt3__18optionalI";
  EXPECT_EQ(onMac("137", collectSample + "yEE"), "");
  EXPECT_EQ(onMac("137", collectSample + "dEE"), kUnverified);
  EXPECT_EQ(onMac("115", collectSample + "yEE"), kUnverified) << "Node 20 has it for no system";
  const std::string statistics = "_ZN2v87Isolate22GetHeapSpaceStatisticsEPNS_19HeapSpaceStatisticsEj";
  build("m.node", "armv7a-linux-gnueabihf", "libc.so.6", statistics, "int napi_register_module_v1;");
  EXPECT_EQ(verdict("m.node"), "");
  build("m.node", "x86_64-linux-gnu", "libc.so.6", statistics, "int napi_register_module_v1;");
  EXPECT_EQ(verdict("m.node"), kUnverified);
}

}  // namespace
}  // namespace linkproof
