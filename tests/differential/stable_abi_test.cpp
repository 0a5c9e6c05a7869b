// Real modules for both stable ABIs, built with Python 3.15's headers, against `import` in the real
// interpreters.
#include "base/text.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class CorpusStableAbi : public Sandbox {
 protected:
  CorpusStableAbi() {
    sh(R"(ln -s "${LINKPROOF_TEST_CORPUS:?run scripts/fetch-corpus}/judges" .; test -d judges/python-3.15)");
    write("m.c", R"(#include <Python.h>
      #ifdef HOOK
      PyABIInfo_VAR(abi);
      static PySlot slots[] = {PySlot_STATIC_DATA(Py_mod_abi, &abi), PySlot_END};
      PyMODEXPORT_FUNC HOOK(void) { return slots; }
      #endif
      #ifdef INIT
      static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "m"};
      PyMODINIT_FUNC PyInit_m(void) { return PyModuleDef_Init(&definition); }
      #endif
      void* used = PyLong_FromLong;
      #ifdef NEW
      void* newer = PySys_GetAttrString;
      #endif
    )");
  }

  bool isImportedBy(const std::string& release) const {
    const Result result =
        run(cat("PYTHONPATH=stage judges/python-", release, "/bin/python3 -BSP -c 'import m'"));
    EXPECT_TRUE(result.status == 0 || StringRef(result.output).contains("Error")) << result;
    return result.status == 0;
  }
};

TEST_F(CorpusStableAbi, AWheelPassesExactlyIfEachPythonOfItsTagImportsIt) {
  // No free-threaded 3.15 is among the judges, so a tag with abi3t is asked of the build with the GIL alone.
  const std::pair<std::string, Strings> tags[] = {{"cp312-abi3", {"3.12", "3.13", "3.14", "3.15"}},
                                                  {"cp314-cp314", {"3.14"}},
                                                  {"cp315-abi3", {"3.15"}},
                                                  {"cp315-cp315", {"3.15"}}};
  const Strings builds = {"-DPy_LIMITED_API=0x030c0000 -DINIT",
                          "-DPy_LIMITED_API=0x030f0000 -DINIT -DNEW",
                          "-DPy_LIMITED_API=0x030f0000 -DHOOK=PyModExport_m",
                          "-DPy_LIMITED_API=0x030f0000 -DHOOK=PyModExport_m -DINIT",
                          "-DPy_TARGET_ABI3T=0x030f0000 -DHOOK=PyModExport_m -DNEW",
                          "-DPy_TARGET_ABI3T=0x030f0000 -DHOOK=PyModExport_other"};
  unsigned wheels = 0;
  unsigned refused = 0;
  for (const std::string& flags : builds) {
    sh("gcc -w -shared -fPIC -Ijudges/python-3.15/include/python3.15 m.c -o built " + flags);
    for (const std::string suffix : {"so", "abi3.so", "abi3t.so", "abi3-x86_64-linux-gnu.so",
                                     "abi3t-x86_64-linux-gnu.so", "abi3t-x86_64-linux-musl.so"}) {
      // The build with the GIL takes a PyModuleDef under a name that promises more.
      if (suffix.starts_with("abi3t") && !StringRef(flags).contains("HOOK")) continue;
      sh("rm -rf stage; mkdir stage; cp built stage/m." + suffix);
      for (const auto& [tag, releases] : tags) {
        const bool real =
            llvm::all_of(releases, [&](const std::string& release) { return isImportedBy(release); });
        sh(cat("rm -f *.whl; wheel ", tag, "-manylinux_2_36_x86_64"));
        EXPECT_THAT(check("--strict *.whl"), real ? IsSilent() : Exits(1, "error["))
            << flags << ", m." << suffix << ", " << tag;
        ++wheels;
        refused += real ? 0 : 1;
      }
      for (const std::string release : {"3.14", "3.15"}) {
        if (suffix.ends_with("musl.so")) continue;  // only a tag names the platform
        EXPECT_THAT(check(cat("--host judges/python-", release, "/bin/python3 stage/m.", suffix)),
                    isImportedBy(release) ? IsSilent() : Exits(1, "error["))
            << flags << ", m." << suffix << ", " << release;
      }
    }
  }
  EXPECT_GT(refused, wheels / 4);
  EXPECT_LT(refused, wheels * 3 / 4);
  std::cout << "Python refuses " << refused << " of " << wheels << " wheels\n";
}

TEST_F(CorpusStableAbi, AModuleForAbi3tPassesUnderBothTags) {
  sh("mkdir stage; gcc -w -shared -fPIC -Ijudges/python-3.15/include/python3.15 m.c -o stage/m.abi3t.so "
     "-DPy_TARGET_ABI3T=0x030f0000 -DHOOK=PyModExport_m -DNEW; wheel cp315-abi3.abi3t-manylinux_2_36_x86_64");
  EXPECT_EQ(verdict("*.whl"), "");
  sh("judges/python-3.15/bin/python3 -Bm pip install -q --no-index --target site *.whl; "
     "PYTHONPATH=site judges/python-3.15/bin/python3 -B -c 'import m'");
  EXPECT_FALSE(isImportedBy("3.14t"));
  EXPECT_THAT(check("--host judges/python-3.14t/bin/python3 stage/m.abi3t.so"), Exits(1));
}

}  // namespace
}  // namespace linkproof
