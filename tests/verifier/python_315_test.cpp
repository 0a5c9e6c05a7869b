// What Python 3.15 added: abi3t, a platform in the stable ABI's suffixes, and a second entry point.
#include "base/text.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Python315 : public Sandbox {
 protected:
  static constexpr const char* kTagMismatch = "error wheel-tag-mismatch";
  static constexpr const char* kInitMissing = "error module-init-missing";

  /// Makes stage/NAME, alone in its directory.
  void module(const std::string& name, const std::string& entry = "PyModExport_m",
              const std::string& import = "PyLong_FromLong") const {
    sh(cat("rm -rf stage; lib stage/", name, " 'extern char ", import, "; void* ", entry, "(void) { return &",
           import, "; }'"));
  }

  std::string wheelVerdict(const std::string& tag, const std::string& platform = "linux_x86_64") const {
    sh(cat("rm -f *.whl; wheel ", tag, "-", platform));
    return verdict("*.whl");
  }
};

TEST_F(Python315, EachTagTakesTheSuffixesThatAllItsPythonsLookFor) {
  const Strings tags = {"cp312-abi3",  "cp315-abi3",   "cp315-abi3t", "cp315-abi3.abi3t",
                        "cp315-cp315", "cp315-cp315t", "cp314-cp314t"};
  const std::pair<std::string, std::string> imported[] = {{"m.so", "yyyyyyy"},
                                                          {"m.abi3.so", "yy--y--"},
                                                          {"m.abi3-x86_64-linux-gnu.so", "-y--y--"},
                                                          {"m.abi3-aarch64-linux-gnu.so", "-------"},
                                                          {"m.abi3t.so", "-yyyyy-"},
                                                          {"m.abi3t-x86_64-linux-gnu.so", "-yyyyy-"},
                                                          {"m.cpython-315-x86_64-linux-gnu.so", "----y--"},
                                                          {"m.cpython-315t-x86_64-linux-gnu.so", "-----y-"}};
  for (const auto& [name, marks] : imported) {
    module(name, "PyInit_m");
    for (const auto& [tag, mark] : llvm::zip(tags, marks))
      EXPECT_EQ(wheelVerdict(tag), mark == 'y' ? "" : kTagMismatch) << name << " in " << tag;
  }
}

TEST_F(Python315, Abi3tPromisesOnlyTheStableAbi) {
  for (const std::string name : {"m.abi3t.so", "m.so"}) {
    module(name, "PyModExport_m", "PyModule_FromSlotsAndSpec");
    EXPECT_EQ(wheelVerdict("cp315-abi3.abi3t"), "");
    for (const std::string import : {"PyUnicode_New", "_Py_DecRefShared"}) {
      module(name, "PyModExport_m", import);
      EXPECT_EQ(wheelVerdict("cp315-abi3t"), "error host-api-unavailable") << name << " " << import;
    }
  }
  module("m.abi3.so", "PyInit_m", "PyCriticalSection_Begin");
  EXPECT_EQ(wheelVerdict("cp314-abi3"), "error host-api-unavailable");
  EXPECT_EQ(wheelVerdict("cp315-abi3"), "");
}

TEST_F(Python315, AnOlderPythonDoesNotLookForTheExportHook) {
  module("m.abi3.so");
  EXPECT_EQ(verdict("stage/m.abi3.so"), "");
  EXPECT_THAT(run("linkproof needs stage/m.abi3.so"),
              Exits(0, "Python 3.15 or later, because it uses PyModExport_m"));
  EXPECT_EQ(verdict("--runs-on python-3.14 stage/m.abi3.so"), kInitMissing);
  EXPECT_EQ(wheelVerdict("cp315-abi3"), "");
  EXPECT_EQ(wheelVerdict("cp312-abi3"), kInitMissing);
  EXPECT_THAT(check("*.whl"), Exits(1, "cannot be imported by Python 3.12", "define PyInit_m too"));
  module("m.abi3.so", "PyInit_m(void) { return 0; } void* PyModExport_m");
  EXPECT_EQ(wheelVerdict("cp312-abi3"), "");
  module("m.cpython-314-x86_64-linux-gnu.so");
  EXPECT_EQ(verdict("stage/*.so"), kInitMissing);
}

TEST_F(Python315, TheHookMustHaveTheModulesName) {
  for (const std::string name : {"m.abi3t.so", "m.abi3-x86_64-linux-gnu.so"}) {
    module(name, "PyModExport_other");
    EXPECT_THAT(check("stage/" + name),
                Exits(1, "module-init-missing", "its entry point, PyModExport_m", "PyModExport_other"));
    module(name, "PyModExport_m", "dropped");
    EXPECT_EQ(verdict("stage"), "error symbol-unresolved");
  }
}

TEST_F(Python315, AModuleForAbi3tHasNoPyModuleDef) {
  for (const std::string name : {"m.abi3t.so", "m.so"}) {
    module(name, "PyInit_m", "PyModuleDef_Init");
    EXPECT_EQ(wheelVerdict("cp315-abi3.abi3t"), kInitMissing) << name;
  }
  EXPECT_EQ(wheelVerdict("cp315-abi3"), "");
}

TEST_F(Python315, ANewSuffixIsNotForAnOlderMinimum) {
  module("m.abi3t.so", "PyInit_m");
  EXPECT_EQ(verdict("--runs-on python-3.15 stage/m.abi3t.so"), "");
  EXPECT_THAT(check("--runs-on python-3.14 stage/m.abi3t.so"),
              Exits(1, "is built for Python 3.15 and later, and will not load in Python 3.14"));
  EXPECT_THAT(run("linkproof needs stage/m.abi3t.so"), Exits(0, "Python 3.15"));
}

TEST_F(Python315, OnWindowsTheDllSaysWhichStableAbi) {
  const auto linking = [&](const std::string& dll) {
    sh("rm -rf stage; msvc stubs/" + dll +
       R"(.dll '__declspec(dllexport) int PyLong_FromLong(void) { return 0; }'
       msvc stage/m.pyd 'int PyLong_FromLong(void); __declspec(dllexport) int PyInit_m(void) { return PyLong_FromLong(); }' stubs/)" +
       dll + ".lib; rm stage/m.lib");
  };
  linking("python3t");
  EXPECT_EQ(wheelVerdict("cp315-abi3.abi3t", "win_amd64"), "");
  EXPECT_EQ(wheelVerdict("cp312-abi3", "win_amd64"), kTagMismatch);
  linking("python3");
  EXPECT_EQ(wheelVerdict("cp315-abi3.abi3t", "win_amd64"), kTagMismatch);
  EXPECT_EQ(wheelVerdict("cp312-abi3", "win_amd64"), "");
}

}  // namespace
}  // namespace linkproof
