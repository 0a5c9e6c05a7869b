// dyld's rules, on files from each linker that can write them: lld, Apple's ld64 and zig. No dyld runs off a
// Mac, so the verdicts that are expected here come from its source.
#include "base/text.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

// zig takes objects, and the flags that the tests use are its own too.
constexpr StringRef kLinkWithZig = R"sh(
  export ZIG_GLOBAL_CACHE_DIR=$PWD/.zig ZIG_LOCAL_CACHE_DIR=$PWD/.zig
  mac() {
    local kind=(build-exe) flags=("${@:3}") cpu=${ARCH:-aarch64}
    [[ ${flags[0]:-} != -dynamiclib ]] || { kind=(build-lib -dynamic); flags=("${flags[@]:1}"); }
    compile clang-19 "$1.o" "$2" -c "--target=$cpu-apple-macos11"
    "$TOOLS/zig/bin/zig" "${kind[@]}" -target "$cpu-macos.11.0" -fno-compiler-rt -fno-ubsan-rt "$1.o" "-femit-bin=$1" "${flags[@]}"
    rm "$1.o"
  })sh";

class MacLinker : public Sandbox, public testing::WithParamInterface<const char*> {
 protected:
  static bool uses(StringRef linker) { return linker == GetParam(); }

  Result tryToBuild(const std::string& script) const {
    return run(cat(uses("zig")    ? kLinkWithZig
                   : uses("ld64") ? "export EXAMPLE_LD64=$APPLE-ld"
                                  : "unset EXAMPLE_LD64",
                   "\n", script));
  }

  std::string verdictAfter(const std::string& script, const std::string& arguments) const {
    EXPECT_THAT(tryToBuild(script), Exits(0)) << script;
    return verdict(arguments);
  }

  /// Builds `app`, which reads `d` of a library.
  static std::string program(const std::string& flags) {
    return "\nmacexe app 'extern int d; int main(void) { return d; }' " + flags + "\n";
  }
};

/// For what every linker writes.
using AnyMacLinker = MacLinker;
/// For what takes flags that zig lacks.
using FullMacLinker = MacLinker;

TEST_P(AnyMacLinker, AnAddressInReadOnlyMemoryCrashesDyld) {
  for (const std::string arch : {"", "ARCH=x86_64 "}) {
    for (const std::string symbol : {"_puts", "_own"}) {
      const auto build = [&](const std::string& section, const std::string& flags) {
        return cat(arch, "X=assembler dylib a.dylib '_own: ret\n", section, "\n.p2align 3\n.quad ", symbol,
                   "' ", flags);
      };
      for (const std::string& flags : uses("zig") ? Strings{""} : Strings{"", "-Wl,-fixup_chains"}) {
        // Apple's linker misses it only as it writes chains.
        if (uses("ld64") && flags.empty()) {
          EXPECT_THAT(tryToBuild(build(".text", flags)), Fails("illegal text-relocation"));
        } else {
          EXPECT_EQ(verdictAfter(build(".text", flags), "a.dylib"),
                    "error load-refused fixup-in-read-only-segment");
        }
        EXPECT_EQ(verdictAfter(build(".section __DATA,__const", flags), "a.dylib"), "");
      }
    }
  }
}

TEST_P(FullMacLinker, ASegmentOfDataThatIsMadeReadOnlyCannotHoldAnAddress) {
  const auto build = [](const std::string& value) {
    return cat("dylib a.dylib 'int own; __attribute__((section(\"__MINE,__mine\"))) int* p = ", value,
               ";' -Wl,-segprot,__MINE,r,r,-fixup_chains");
  };
  EXPECT_EQ(verdictAfter(build("&own"), "a.dylib"), "error load-refused fixup-in-read-only-segment");
  EXPECT_THAT(check("a.dylib"), Exits(1, "every release of macOS", "__MINE is read-only"));
  EXPECT_EQ(verdictAfter(build("(int*)1"), "a.dylib"), "");
}

// Today's linkers drop a repeated -rpath, so the second is renamed.
TEST_P(FullMacLinker, EachReleaseRefusesARepeatedRunPathFromItsOwnSdk) {
  const auto build = [](const std::string& builder, const std::string& sdk) {
    return cat("ARCH=x86_64 ", builder, " a 'int main(void) { return 0; }' -rpath /one -rpath /two ",
               "-Wl,-platform_version,macos,11.0,", sdk, "\n");
  };
  const std::string repeat = "sed -i 's|/two|/one|' a";
  for (const auto& [builder, sdk, by] : std::initializer_list<std::array<std::string, 3>>{
           {"dylib", "14.5", ""},
           {"dylib", "15.2", ""},
           {"dylib", "15.4", "macOS 15.4 and later, before 26.0"},
           {"dylib", "26.0", "macOS 15.4 and later"},
           {"dylib", "0.0", "macOS 15.4 and later"},
           {"macexe", "15.4", ""},
           {"macexe", "26.0", "macOS 26.0 and later"},
           {"macexe", "0.0", "macOS 26.0 and later"}}) {
    EXPECT_EQ(verdictAfter(build(builder, sdk), "a"), "");
    sh(repeat);
    EXPECT_THAT(check("a"), by.empty() ? AllOf(Exits(0, "warning[duplicate-load-command]"), Lacks("refused"))
                                       : Exits(1, "error[duplicate-load-command]", "is refused by " + by))
        << builder << " " << sdk;
  }
}

TEST_P(FullMacLinker, AFileThatStatesNoSdkGetsTheNewestRules) {
  for (const std::string builder : {"dylib", "macexe"}) {
    const std::string build = builder + " a 'int main(void) { return 0; }' -Wl,-platform_version,macos,11.0,";
    EXPECT_EQ(verdictAfter(build + "0.0,-no_uuid", "a"), "error load-refused uuid-missing");
    EXPECT_THAT(check("a"), Exits(1, "states no SDK version"));
    EXPECT_EQ(verdictAfter(build + "0.0", "a"), "");
    EXPECT_EQ(verdictAfter(build + "11.0,-no_uuid", "a"), "");
  }
}

TEST_P(FullMacLinker, LldNamesAReexportedLibraryTwice) {
  const std::string build =
      "dylib libb.dylib 'int b;'; dylib liba.dylib 'int a;' -Wl,-reexport_library,libb.dylib -rpath "
      "@loader_path -Wl,-platform_version,macos,11.0,";
  EXPECT_EQ(verdictAfter(build + "14.5", "liba.dylib"), "");
  sh(build + "15.0");
  EXPECT_THAT(check("liba.dylib"), Exits(1, "macOS 15.4 and later, before 26.0", "link it with Apple's ld"));
  EXPECT_EQ(verdictAfter(build + "15.0", "liba.dylib"), uses("lld") ? "error duplicate-load-command" : "");
}

TEST_P(FullMacLinker, AWeakDefinitionIsSoughtOnlyInImagesThatHaveSome) {
  const std::string weak = "OS=macos13 dylib libd.dylib '__attribute__((weak)) int d = 1;'";
  const auto user = [](const std::string& fixups) {
    return cat("\nOS=macos13 dylib a.dylib 'extern int d; int* p = &d;' libd.dylib -rpath @loader_path -Wl,",
               fixups, "\n");
  };
  const std::string strong = "OS=macos13 dylib libd.dylib 'int d = 1;'";
  EXPECT_EQ(verdictAfter(weak + user("-fixup_chains"), "a.dylib"), "");
  EXPECT_THAT(verdictAfter(strong, "a.dylib"), testing::StartsWith("error symbol-unresolved"));
  EXPECT_THAT(check("."), Exits(1, "has no weak definitions", "link this file again"));
  EXPECT_EQ(verdictAfter(user("-fixup_chains"), "a.dylib"), "");
  EXPECT_EQ(verdictAfter(weak + user("-no_fixup_chains") + strong, "a.dylib"), "");
  EXPECT_EQ(verdictAfter(weak + user("-fixup_chains") +
                             "OS=macos13 dylib libd.dylib 'int d = 1; __attribute__((weak)) int other = 1;'",
                         "a.dylib"),
            "");
}

TEST_P(AnyMacLinker, ARunPathToTheSystemHidesAShippedLibrary) {
  const std::string libraries = "dylib libz.1.dylib 'int d, inflate;'; dylib libiconv.2.dylib 'int d;'";
  EXPECT_THAT(verdictAfter(libraries + program("libz.1.dylib -rpath /usr/lib -rpath @loader_path"), "."),
              testing::StartsWith("error symbol-unresolved"));
  EXPECT_THAT(check("app"),
              Exits(1, "/usr/lib/libz.1.dylib, which does not export it", "remove the run path"));
  EXPECT_EQ(verdictAfter(program("libz.1.dylib -rpath @loader_path -rpath /usr/lib"), "."), "");
  EXPECT_EQ(verdictAfter(program("libiconv.2.dylib -rpath /usr/lib -rpath @loader_path"), "app"),
            "unverified symbol-unresolved");
  EXPECT_THAT(check("app"), Exits(0, "/usr/lib/libiconv.2.dylib, which is loaded in place of"));
  EXPECT_EQ(verdictAfter("macexe app 'extern int inflate; int main(void) { return inflate; }' libz.1.dylib "
                         "-rpath /usr/lib -rpath @loader_path; dylib libz.1.dylib 'int other;'",
                         "app"),
            "");
  EXPECT_EQ(
      verdictAfter("dylib libown.dylib 'int d;'" +
                       program("libown.dylib -rpath /usr/lib -rpath /System/Library -rpath @loader_path"),
                   "app"),
      "");
}

TEST_P(AnyMacLinker, APathVariableMustBeAWholeComponent) {
  for (const std::string variable : {"@loader_path", "@executable_path"}) {
    const std::string build = "mkdir -p bin; dylib lib/libd.dylib 'int d;'" +
                              program("lib/libd.dylib -rpath " + variable + "$rest") + "mv app bin";
    EXPECT_EQ(verdictAfter("rest=../lib; " + build, "bin/app"), "error library-not-found");
    EXPECT_EQ(verdictAfter("rest=/../lib; " + build, "bin/app"), "");
  }
}

TEST_P(AnyMacLinker, DebugInformationAndAStubAreNoLibrary) {
  const std::string build = "dylib libd.dylib 'int d = 1;'" + program("libd.dylib -rpath @loader_path");
  for (const std::string tool : {"dsymutil-19 --flat", "llvm-readtapi-19 --filetype=tbd-v4"}) {
    EXPECT_EQ(verdictAfter(build, "app"), "");
    sh(tool + " libd.dylib -o other; mv other libd.dylib");
    for (const std::string input : {"app", "."})
      EXPECT_EQ(verdict(input), "error load-refused not-a-loadable-file") << tool;
  }
}

TEST_P(AnyMacLinker, ALoadedLibraryAnswersForAnExpandedRunPath) {
  const auto user = [](const std::string& runPath) {
    return cat(
        "dylib stub/libd.dylib 'int d;'; dylib sub/liba.dylib 'extern int d; int* p = &d;' stub/libd.dylib "
        "-install_name @loader_path/sub/liba.dylib -rpath ",
        runPath, "\n");
  };
  const std::string rest =
      "dylib libd.dylib 'int d;' -install_name /opt/own/libd.dylib\n"
      "dylib link/libd.dylib 'int d;' -install_name @loader_path/libd.dylib" +
      program("link/libd.dylib sub/liba.dylib");
  EXPECT_EQ(verdictAfter(user("/opt/own") + rest, "app"), "");
  EXPECT_EQ(verdictAfter(user("/opt/other"), "app"), "error library-not-found");
}

TEST_P(FullMacLinker, DyldGoesOnPastALibraryThatItRefuses) {
  const auto first = [](const std::string& source) {
    return cat("dylib first/libd.dylib '", source, "' -Wl,-no_uuid,-platform_version,macos,11.0,15.0\n");
  };
  const std::string rest =
      "dylib second/libd.dylib 'int d;'" +
      program("second/libd.dylib -rpath @loader_path/first -rpath @loader_path/second $extra");
  EXPECT_EQ(verdictAfter("extra=; " + first("int d;") + rest, "app"), "");
  EXPECT_THAT(verdictAfter(first("int other;"), "app"), HasSubstr("error symbol-unresolved"))
      << "a release before 15.4 takes the first";
  EXPECT_EQ(verdictAfter("extra=; OS=macos15.4; " + rest, "app"), "");
  EXPECT_EQ(verdictAfter(first("int d;") + "rm -r second", "app"), "error load-refused uuid-missing");
}

TEST_P(FullMacLinker, ClangRaisesTheDeploymentTargetOfACpuThatCameLater) {
  write("sdk/usr/lib/libSystem.tbd", R"(--- !tapi-tbd
tbd-version: 4
targets: [ arm64-ios, arm64-ios-simulator, arm64-maccatalyst ]
install-name: /usr/lib/libSystem.B.dylib
...
)");
  const auto pack = [](const std::string& release) {
    return cat("SDK=sdk OS=ios", release, "-simulator dylib stage/x/a.dylib 'int a;'\n",
               "wheel cp313-cp313-ios_13_0_arm64_iphonesimulator");
  };
  EXPECT_EQ(verdictAfter(pack("13.0"), "*.whl"), "");
  EXPECT_THAT(sh("llvm-otool-19 -l stage/x/a.dylib"), HasSubstr("minos 14.0"));
  EXPECT_EQ(verdict("--runs-on ios-13.0 stage/x/a.dylib"), "");
  EXPECT_EQ(verdictAfter(pack("14.1"), "*.whl"), "error wheel-tag-mismatch");
  EXPECT_EQ(verdictAfter("SDK=sdk OS=ios13.1-macabi dylib a.dylib 'int a;'", "--min-os 13.1 a.dylib"), "");
  EXPECT_EQ(verdictAfter("SDK=sdk OS=ios14.0 dylib a.dylib 'int a;'", "--runs-on ios-13.0 a.dylib"),
            "error min-os-too-new");
}

TEST_P(FullMacLinker, AFlatNamespaceTakesNamesFromTheSystemLibrariesThatItLinks) {
  const std::string framework =
      "/System/Library/Frameworks/CoreFoundation.framework/Versions/A/CoreFoundation";
  const auto build = [&](const std::string& builder, const std::string& name, const std::string& own = "") {
    return cat(
        "cp -r \"$SDK/.\" sdk; cp sdk/usr/lib/libSystem{,.B}.tbd; SDK=$PWD/sdk\n"
        "dylib cf.dylib 'int CFRelease, dropped;' -install_name ",
        framework, "; dylib resolv.dylib 'int res_9_ninit;' -install_name /usr/lib/libresolv.9.dylib\n",
        builder, " a 'extern int ", name, "; int main(void) { return ", name,
        "; }' resolv.dylib cf.dylib -flat_namespace ", own);
  };
  for (const std::string name : {"CFRelease", "res_9_ninit"})
    EXPECT_EQ(verdictAfter(build("macexe", name), "a"), "") << name;
  EXPECT_THAT(imports("a"), HasSubstr("1 assumed"));
  EXPECT_EQ(verdictAfter(build("dylib", "CFRelease"), "a"), "");
  EXPECT_EQ(verdictAfter(build("dylib", "dropped"), "a"), "unverified symbol-unresolved");
  EXPECT_EQ(verdictAfter("dylib libown.dylib 'int mine;'; " +
                             build("macexe", "mine", "libown.dylib -rpath @loader_path") +
                             "; dylib libown.dylib 'int other;'",
                         "a"),
            "unverified symbol-unresolved");
}

std::string nameOfLinker(const testing::TestParamInfo<const char*>& info) {
  return info.param;
}

INSTANTIATE_TEST_SUITE_P(Debian, AnyMacLinker, testing::Values("lld"), nameOfLinker);
INSTANTIATE_TEST_SUITE_P(Debian, FullMacLinker, testing::Values("lld"), nameOfLinker);
INSTANTIATE_TEST_SUITE_P(Conda, AnyMacLinker, testing::Values("ld64", "zig"), nameOfLinker);
INSTANTIATE_TEST_SUITE_P(Conda, FullMacLinker, testing::Values("ld64"), nameOfLinker);

using CondaLd64 = Sandbox;

TEST_F(CondaLd64, ASegmentStartsOnAPageOfItsCpu) {
  const std::string build = "EXAMPLE_LD64=$APPLE-ld dylib a.dylib 'int a = 1;' -Wl,-segalign,";
  sh(build + "0x1000");
  EXPECT_EQ(verdict("a.dylib"), "error load-refused segment-not-on-page");
  for (const std::string& twin : {build + "0x4000", "ARCH=x86_64 " + build + "0x1000"}) {
    sh(twin);
    EXPECT_EQ(verdict("a.dylib"), "");
  }
}

}  // namespace
}  // namespace linkproof
