// What each release of Python and Node exports.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class HostApis : public Sandbox {
 protected:
  static constexpr const char* kUnavailable = "error host-api-unavailable";

  void module(const std::string& path, const std::string& entry, const std::string& import,
              const std::string& builder = "lib") const {
    sh(builder + " " + path + " 'extern char " + import + "; void* " + entry + "(void) { return &" + import +
       "; }'");
  }

  std::string wheelVerdict(const std::string& tag) const {
    sh("rm -f *.whl; wheel " + tag);
    return verdict("*.whl");
  }
};

TEST_F(HostApis, Abi3PromisesOnlyTheStableAbiOfItsFloor) {
  module("stage/m.abi3.so", "PyInit_m", "PyType_GetName");
  EXPECT_EQ(wheelVerdict("cp38-abi3-linux_x86_64"), kUnavailable);
  EXPECT_THAT(check("*.whl"), Exits(1, "PyType_GetName", "from Python 3.11", "Py_LIMITED_API=0x03080000"));
  EXPECT_EQ(verdict("--runs-on python-3.11 *.whl"), kUnavailable) << "the tag still says 3.8";
  EXPECT_EQ(wheelVerdict("cp311-abi3-linux_x86_64"), "");
  EXPECT_EQ(verdict("stage/m.abi3.so"), "");
  module("stage/m.abi3.so", "PyInit_m", "PyUnicode_New");
  EXPECT_EQ(wheelVerdict("cp311-abi3-linux_x86_64"), kUnavailable);
  EXPECT_THAT(check("stage/m.abi3.so"), Exits(1, "not part of the stable ABI"));
  EXPECT_EQ(wheelVerdict("cp311-cp311-linux_x86_64"), "");
}

TEST_F(HostApis, AModulesSuffixClaimsOnePython) {
  module("m.cpython-312-darwin.so", "PyInit_m", "PyUnicode_AsUnicode", "bundle");
  EXPECT_THAT(check("*312*"), Exits(1, "host-api-unavailable", "Python 3.12", "removed after Python 3.11"));
  sh("cp *312* m.cpython-311-darwin.so; cp *312* m.cpython-399-darwin.so; cp *312* m.so");
  EXPECT_THAT(check("--strict --runs-on python-3.9 *311*"), IsSilent());
  EXPECT_THAT(check("*399*"), Exits(0, "unverified[", "PyUnicode_AsUnicode"));
  EXPECT_EQ(verdict("--runs-on python-3.6 m.so"), kUnavailable) << "everything later, too";
}

TEST_F(HostApis, TheFreeThreadedBuildHasNamesOfItsOwn) {
  module("m.cpython-313t-x86_64-linux-gnu.so", "PyInit_m", "_Py_DecRefShared");
  EXPECT_THAT(check("--strict *313t*"), IsSilent());
  sh("mv *313t* m.cpython-313-x86_64-linux-gnu.so");
  EXPECT_EQ(verdict("*313*"), kUnavailable);
}

TEST_F(HostApis, APrefixIsNoProof) {
  module("m.so", "PyInit_m", "PyramidBuild");
  module("m.node", "napi_register_module_v1", "inflate_tyre");
  EXPECT_EQ(verdict("m.so"), "error symbol-unresolved");
  EXPECT_EQ(verdict("m.node"), "error symbol-unresolved");
  module("m.so", "PyInit_m", "PyFuture_New");
  module("m.node", "napi_register_module_v1", "napi_create_future");
  EXPECT_EQ(imports("m.so m.node"), "8 bound, 2 unverified");
  EXPECT_EQ(verdict("--runs-on python-3.12 m.so"), kUnavailable);
  EXPECT_EQ(verdict("--runs-on python-3.30 --runs-on node-40 m.so m.node"), "unverified symbol-unresolved");
}

TEST_F(HostApis, NodeExportsWhatItBundles) {
  for (const std::string name : {"MD5", "zlibVersion", "compress2", "uv_run", "SSL_new"}) {
    module("m.node", "napi_register_module_v1", name);
    EXPECT_THAT(check("--strict --runs-on node-16 m.node"), IsSilent()) << name;
  }
}

TEST_F(HostApis, AnNpmPackageClaimsItsEngines) {
  module("package/m.node", "napi_register_module_v1", "node_api_create_buffer_from_arraybuffer");
  for (const auto& [range, expected] :
       {std::pair(">=18", kUnavailable), {"^16.1 || ^22", kUnavailable}, {">= 22.12.0", ""}, {"*", ""}}) {
    write("package/package.json", R"({"name": "m", "engines": {"node": ")" + std::string(range) + "\"}}");
    sh("tar czf m.tgz package");
    EXPECT_EQ(verdict("m.tgz"), expected) << range;
  }
}

TEST_F(HostApis, AnAddonForV8IsForOneNode) {
  module("m.node", "node_register_module_v108", "node_api_create_buffer_from_arraybuffer");
  EXPECT_THAT(check("--host node m.node"), Exits(1, "will not load in Node 18"));
  module("m.node", "node_register_module_v137", "node_api_create_buffer_from_arraybuffer");
  EXPECT_THAT(check("--strict m.node"), IsSilent());
}

TEST_F(HostApis, OnWindowsTheDllNamesThePython) {
  const auto build = [&](const std::string& dll, const std::string& import) {
    sh("dll " + dll + " 'int " + import + ";'; dll stage/m.pyd 'extern int " + import +
       "; int PyInit_m(void) { return " + import + "; }' " + dll + "; rm " + dll);
  };
  build("python312.dll", "PyType_GetName");
  EXPECT_EQ(wheelVerdict("cp311-cp311-win_amd64"), kUnavailable);
  EXPECT_EQ(wheelVerdict("cp312-abi3-win_amd64"), kUnavailable);
  EXPECT_EQ(wheelVerdict("cp312-cp312-win_amd64"), "");
  build("python3.dll", "PyType_GetName");
  EXPECT_EQ(wheelVerdict("cp39-abi3-win_amd64"), kUnavailable);
  EXPECT_EQ(wheelVerdict("cp312-abi3-win_amd64"), "");
}

TEST_F(HostApis, ARealHostDecidesWhatExistsAndTheTablesSinceWhen) {
  sh("exe python 'int Py_Initialize, PyType_GetName, PyVendor_Extra; int main(void) {}' -rdynamic");
  module("m.so", "PyInit_m", "PyVendor_Extra");
  EXPECT_THAT(check("--strict --host ./python --runs-on python-3.9 m.so"), IsSilent());
  module("m.so", "PyInit_m", "PyType_GetName");
  EXPECT_EQ(verdict("--host ./python --runs-on python-3.9 m.so"), kUnavailable);
}

TEST_F(HostApis, APythonAtHandKnowsItsOwnPrivateNames) {
  module("p/lib/m.cpython-313-x86_64-linux-gnu.so", "PyInit_m", "_PyType_AllocNoTrack");
  EXPECT_EQ(verdict("p"), kUnavailable);
  sh("exe p/bin/python 'int Py_Initialize, _PyType_AllocNoTrack; int main(void) {}' -rdynamic");
  EXPECT_EQ(verdict("p"), "");
}

TEST_F(HostApis, AHostMayBringWhatGlibcGainedLater) {
  const std::string copying = "int strlcpy(), puts(); void* p[] = {strlcpy, puts};";
  sh("lib p/m.so '" + copying + "'; lib pg.so '" + copying + " int Pg_magic_func;'");
  EXPECT_EQ(verdict("--runs-on glibc-2.36 p"), "error min-os-too-new");
  EXPECT_EQ(verdict("--runs-on glibc-2.36 pg.so"), "");
  sh("exe p/host 'void strlcpy(void) {} int main(void) {}' -rdynamic");
  EXPECT_EQ(verdict("--runs-on glibc-2.36 p"), "");
}

TEST_F(HostApis, JavaHasLoadedItsVirtualMachine) {
  sh("lib jdk/libjvm.so 'int JNI_GetCreatedJavaVMs;'; lib libnative.so 'extern int JNI_GetCreatedJavaVMs; "
     "int* p = &JNI_GetCreatedJavaVMs;' jdk/libjvm.so");
  EXPECT_THAT(check("--strict libnative.so"), IsSilent());
  sh(R"(lib libuser.so 'int u;' libnative.so -Wl,-rpath,'$ORIGIN'; exe app 'int main(void) {}' libuser.so -Wl,-rpath,'$ORIGIN',-rpath-link,jdk)");
  EXPECT_THAT(check("--strict libuser.so"), IsSilent());
  EXPECT_EQ(verdict("app"), "error library-not-found");
}

}  // namespace
}  // namespace linkproof
