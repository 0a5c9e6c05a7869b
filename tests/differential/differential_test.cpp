// Asks a real loader and the verifier about the same random graphs. LINKPROOF_TEST_SCALE multiplies the
// number of graphs, and LINKPROOF_TEST_SEED is the first seed.
#include <functional>

#include "base/text.h"
#include "differential/blame.h"
#include "differential/graph.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Differential : public Sandbox {
 protected:
  /// `load` succeeds if the program does.
  void compare(unsigned graphs, const std::function<std::string(unsigned)>& scriptFor,
               const std::string& load, const std::string& arguments) const {
    graphs *= setting("LINKPROOF_TEST_SCALE", 1);
    const unsigned first = setting("LINKPROOF_TEST_SEED", 1);
    unsigned broken = 0;
    unsigned blamed = 0;
    for (unsigned seed = first; seed < first + graphs; ++seed) {
      const std::string script = scriptFor(seed);
      sh("rm -rf a b bin link mods\n" + script);
      Result real = run(load);
      // Wine binds a missing import to a stub that fails when it is called, and a cycle may keep it from
      // that.
      if (const size_t stubbed = real.output.find("function not found for forward");
          real.status == 0 && stubbed != std::string::npos)
        real = {1, real.output.substr(stubbed)};
      const Result ours = check("--format json " + arguments);
      SCOPED_TRACE(testing::Message() << "seed " << seed << "\n"
                                      << script << "loader: " << real << "linkproof: " << ours);
      broken += real.status == 0 ? 0 : 1;
      EXPECT_EQ(ours.status, real.status == 0 ? 0 : 1);
      if (real.status == 0) continue;
      // A loader may stop at its first fault, and the verifier goes on.
      const Blames blames = blamesOfLoader(real.output);
      for (const std::string& blame : blames) {
        const auto meanings = piecesOf(blame, '|');
        EXPECT_THAT(blamesOfReport(ours.output),
                    testing::Contains(testing::AnyOfArray(Strings(meanings.begin(), meanings.end()))));
      }
      blamed += blames.empty() ? 0 : 1;
    }
    std::cout << graphs << " graphs, " << broken << " broken, " << blamed
              << " of them with a culprit named\n";
    EXPECT_GE(blamed, broken * 3 / 4) << "a loader that crashes names nothing, but that is rare";
    // Both verdicts must be tried. A small sample strays further from the half that the dice aim at.
    const unsigned share = graphs >= 300 ? graphs / 3 : 1;
    EXPECT_GE(broken, share);
    EXPECT_GE(graphs - broken, share);
  }
};

TEST_F(Differential, Glibc) {
  compare(
      40, [](unsigned seed) { return elfScript(seed, "gcc", "aarch64-linux-gnu"); }, "LD_BIND_NOW=1 bin/app",
      "bin/app");
}

TEST_F(Differential, Musl) {
  compare(
      8, [](unsigned seed) { return elfScript(seed, "musl-gcc", "aarch64-linux-gnu"); }, "bin/app",
      "bin/app");
}

TEST_F(Differential, Arm64GlibcUnderQemu) {
  compare(
      8, [](unsigned seed) { return elfScript(seed, "aarch64-linux-gnu-gcc", "x86_64-linux-gnu"); },
      "qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_BIND_NOW=1 bin/app",
      "--sysroot /usr/aarch64-linux-gnu bin/app");
}

class DifferentialWine : public Differential {
 protected:
  DifferentialWine() {
    sh(cat(
        kWine,
        "mkdir wine; /usr/lib/wine/wineserver -p60; /usr/lib/wine/wine64 wineboot --init >/dev/null 2>&1"));
  }
  ~DifferentialWine() override { run(cat(kWine, "/usr/lib/wine/wineserver -k")); }

  static std::string starting(const std::string& program) {
    return cat(kWine, "/usr/lib/wine/wine64 ", program, " && false || test $? = 42");
  }

  static constexpr const char* kWine =
      "export WINEPREFIX=$PWD/wine WINEDEBUG=-all,err+module "
      "WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml=d'; ";
};

TEST_F(DifferentialWine, Programs) {
  compare(
      8, [](unsigned seed) { return windowsScript(seed, false); }, starting("bin/app.exe"), "bin/app.exe");
}

// The host opens a module as Python does.
TEST_F(DifferentialWine, Modules) {
  sh(R"(winexe host.exe '#include <windows.h>
        int main(void) { char path[999]; GetFullPathNameA("mods/m.dll", 999, path, 0);
          return LoadLibraryExA(path, 0, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR) ? 42 : 1; }')");
  compare(
      8, [](unsigned seed) { return windowsScript(seed, true) + "cp host.exe bin"; },
      starting("bin/host.exe"), "--host bin/host.exe mods/m.dll");
}

TEST_F(DifferentialWine, ADllOfDataServesWhateverItsCpu) {
  const std::string data = "__declspec(dllexport) const int data = 42;";
  sh("msvc d.dll '" + data +
     "'; winexe app.exe '__declspec(dllimport) const int data; int main(void) { return data; }' d.lib");
  sh("ARCH=i686 msvc d.dll '" + data + "'");
  EXPECT_EQ(run(starting("app.exe")).status, 0);
  EXPECT_EQ(verdict("app.exe"), "");
  sh("ARCH=i686 msvc d.dll '" + data + " __declspec(dllexport) void code(void) {}'");
  EXPECT_THAT(run(starting("app.exe")), Fails("d.dll"));
  EXPECT_EQ(verdict("app.exe"), "error arch-mismatch");
}

TEST_F(Differential, Dyld) {
  compare(8, machOScript, "bin/app", "--sysroot \"$(xcrun --show-sdk-path)\" bin/app");
}

}  // namespace
}  // namespace linkproof
