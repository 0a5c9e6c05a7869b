// Random changes to a project. After each, the incremental build's verdict must be that of a clean build, and
// that of the real loader.
#include <random>

#include "base/text.h"
#include "support/consumer.h"

namespace linkproof {
namespace {

// `core` and `top` are libraries of the build, and `pre` is a prebuilt one, which a copy in `first` shadows.
constexpr const char* kProject = R"(
  set(CMAKE_BUILD_RPATH "${CMAKE_SOURCE_DIR}/../first;${CMAKE_SOURCE_DIR}/../pre")
  add_link_options(LINKER:--no-as-needed)
  add_library(core SHARED core.c)
  target_link_libraries(core PRIVATE "${CMAKE_SOURCE_DIR}/../pre/libpre.so")
  add_library(top SHARED top.c)
  target_link_libraries(top PRIVATE core)
  add_custom_command(TARGET top POST_BUILD COMMAND sh "${CMAKE_SOURCE_DIR}/die" "${CMAKE_BINARY_DIR}/now" VERBATIM)
  if(NAMED)
    set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
    set_target_properties(top PROPERTIES LINK_DEPENDS_NO_SHARED ON)
    verify_arch_and_symbols(core top)
  endif())";

class Incremental : public Consumer, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    project(kProject);
    write("src/die",
          "if [ -e \"$1\" ]; then rm \"$1\"; kill -KILL $(ps -o pid= -s \"$(ps -o sid= -p $$ | tr -d ' "
          "')\"); fi\n");
    sh(R"(lib good/libpre.so 'int pre(void) { return 0; }'; lib bad/libpre.so 'int prf(void) { return 0; }'
          mkdir first pre; cp good/libpre.so pre)");
    writeCore(true, false);
    writeTop(false);
  }

  bool coin() { return random_() % 2 == 0; }
  /// Most changes repair, so that a build is as often green as red.
  bool breaks() { return random_() % 4 == 0; }

  void writeCore(bool defines, bool lacks) const {
    write("src/core.c", cat("int pre(void), lost(void);\nint ", defines ? "core" : "other",
                            "(void) { return pre()", lacks ? " + lost()" : "", "; }\n"));
  }
  void writeTop(bool lacks) const {
    write("src/top.c", cat("int core(void), gone(void);\nint top(void) { return core()",
                           lacks ? " + gone()" : "", "; }\n"));
  }

  std::string place(const std::string& directory) {
    const std::string command =
        cat("cp ", breaks() ? "bad" : "good", "/libpre.so new; touch -d ", coin() ? "2001-01-01" : "now",
            " new; ", coin() ? "mv" : "cp -p", " new ", directory, "/libpre.so");
    sh(command);
    return command;
  }

  /// Makes one change, and says which.
  std::string change() {
    switch (random_() % 9) {
      case 0:
        writeCore(!breaks(), breaks());
        return "edit core.c";
      case 1:
        writeTop(breaks());
        return "edit top.c";
      case 2:
        writeCore(true, false);
        writeTop(false);
        return "revert both";
      case 3:
        return place("pre");
      case 4:
        return place("first");
      case 5:
        sh("rm -f first/libpre.so");
        return "remove the shadowing library";
      case 6:
        excused_ = random_() % 3 == 0;
        sh(excused_ ? "echo \"allow-undefined = '*'\" >src/linkproof.toml"
           : coin() ? "rm -f src/linkproof.toml"
                    : ": >src/linkproof.toml");
        return excused_ ? "allow everything" : "allow nothing";
      case 7:
        warns_ = random_() % 4 == 0;
        sh(cat("cmake out -DLINKPROOF_MODE=", mode()));
        return cat("set the mode to ", mode());
      default:
        writeTop(breaks());
        // The build may end by itself, before it gets to the step that kills it.
        sh("touch out/now; setsid --fork --wait bash -c 'cmake --build out' || true; rm -f out/now");
        return "edit top.c, and kill the build after its link";
    }
  }

  const char* mode() const { return warns_ ? "warn" : "error"; }

  /// Whether a build passes. It must fail for a finding, and for nothing else.
  bool passes(const std::string& script) const {
    const Result result = run(script);
    if (result.status != 0) {
      EXPECT_THAT(result, Fails("error[symbol-unresolved]"));
    }
    return result.status == 0;
  }

  std::mt19937 random_{setting("LINKPROOF_TEST_SEED", 1)};
  bool excused_ = false;
  bool warns_ = false;
};

TEST_P(Incremental, AgreesWithACleanBuildAndTheLoader) {
  const unsigned steps = 7 * setting("LINKPROOF_TEST_SCALE", 1);
  random_.discard(100 * std::string(GetParam()).size());
  for (const std::string& way : {std::string("-DNAMED=ON"), verifyAll()}) {
    sh("rm -rf out clean");
    const std::string arguments =
        cat(" -S src -G '", GetParam(), "' \"-DCMAKE_PREFIX_PATH=$BINARY_DIR\" ", way);
    sh(cat("cmake -B clean", arguments, "; cmake -B out", arguments, " -DLINKPROOF_MODE=", mode()));
    std::string history;
    bool cleanWarns = false;
    for (unsigned step = 0; step < steps; ++step) {
      history += change();
      const std::string target = coin() ? "" : coin() ? "core" : "top";
      const std::string goal = target.empty() ? "" : " --target " + target;
      history += cat("; build", goal, "\n");
      const bool incremental = passes("cmake --build out" + goal);

      if (std::exchange(cleanWarns, warns_) != warns_) sh(cat("cmake clean -DLINKPROOF_MODE=", mode()));
      sh("find clean '(' -name '*.o' -o -name 'lib*.so' -o -name '*.record' -o -path '*/LinkProof/links/*' "
         "')' -delete");
      ASSERT_EQ(incremental, passes("cmake --build clean" + goal)) << way << "\n" << history;

      // A build that fails may leave nothing to load, so the loader gets its own copy.
      const bool loads =
          run(cat(R"(lib real/libcore.so '' src/core.c pre/libpre.so "-Wl,-rpath,$PWD/first:$PWD/pre"
          lib real/libtop.so '' src/top.c real/libcore.so '-Wl,-rpath,$ORIGIN'; loads real/lib)",
                  target == "core" ? "core" : "top", ".so"))
              .status == 0;
      ASSERT_EQ(incremental, loads || excused_ || warns_) << way << "\n" << history;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Generators, Incremental,
                         testing::Values("Ninja", "Ninja Multi-Config", "Unix Makefiles"));

}  // namespace
}  // namespace linkproof
