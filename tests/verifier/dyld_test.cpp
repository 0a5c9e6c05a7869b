#include "support/sandbox.h"

namespace linkproof {
namespace {

class Dyld : public Sandbox {
 protected:
  /// lib/liba.dylib uses `b` of lib/libb.dylib.
  void buildPair(const std::string& flags, const std::string& environment = "") const {
    sh(environment +
       "\ndylib lib/libb.dylib 'int b(void) { return 0; }'\n"
       "dylib lib/liba.dylib 'int b(void); int a(void) { return b(); }' lib/libb.dylib " +
       flags);
  }
};

TEST_F(Dyld, BothEncodingsOfImportsAreBound) {
  for (const std::string flags : {"-Wl,-no_fixup_chains", "-Wl,-fixup_chains"}) {
    buildPair("-rpath @loader_path " + flags, "OS=macos13");
    EXPECT_THAT(check("--strict --sysroot \"$SDK\" lib/liba.dylib"), IsSilent());
    sh("OS=macos13 dylib lib/libb.dylib 'int b2, bb;' " + flags);
    EXPECT_EQ(verdict("lib/liba.dylib"), "error symbol-unresolved");
  }
}

TEST_F(Dyld, RpathNeedsAnLcRpath) {
  buildPair("");
  EXPECT_THAT(check("lib/liba.dylib"), Exits(1, "library-not-found", "no run path (LC_RPATH)"));
  buildPair("-rpath @loader_path/..");
  EXPECT_THAT(check("lib"), Exits(1, "tried  libb.dylib", "add the run path @loader_path to"));
}

TEST_F(Dyld, TheExecutablesRpathServesItsLibraries) {
  buildPair("");
  sh("macexe bin/app 'int a(void); int main(void) { return a(); }' lib/liba.dylib -rpath "
     "@executable_path/../lib");
  EXPECT_EQ(verdict("bin/app"), "");
  EXPECT_EQ(verdict("."), "");
  EXPECT_EQ(verdict("--host bin/app lib/liba.dylib"), "");
}

TEST_F(Dyld, ALoadedNameNeedsNoSearch) {
  buildPair("");
  sh("dylib top.dylib 'int t;' lib/libb.dylib lib/liba.dylib\n"
     "llvm-install-name-tool-19 -change @rpath/liba.dylib @loader_path/lib/liba.dylib -change "
     "@rpath/libb.dylib @loader_path/lib/libb.dylib top.dylib");
  EXPECT_EQ(verdict("top.dylib"), "");
}

TEST_F(Dyld, AMovedSymbolNeedsAReexport) {
  buildPair("-rpath @loader_path");
  sh("dylib lib/libc.dylib 'int b(void) { return 0; }'; dylib lib/libb.dylib 'int other;' lib/libc.dylib");
  EXPECT_EQ(verdict("lib/liba.dylib"), "error symbol-unresolved library-not-linked");
  sh("dylib lib/libb.dylib 'int other;' -Wl,-reexport_library,lib/libc.dylib");
  EXPECT_EQ(verdict("lib/liba.dylib"), "");
}

TEST_F(Dyld, ACycleOfReexportsEnds) {
  buildPair("-rpath @loader_path");
  sh(R"(dylib lib/libb.dylib 'int x;'; dylib lib/libc.dylib 'int y;' -Wl,-reexport_library,lib/libb.dylib
        dylib stub/libc.dylib 'int y;'; dylib lib/libb.dylib 'int x;' -Wl,-reexport_library,stub/libc.dylib)");
  EXPECT_EQ(verdict("lib/liba.dylib"), "error symbol-unresolved");
}

TEST_F(Dyld, EachSliceIsBoundByItself) {
  buildPair("-rpath @loader_path", "ARCH='arm64 x86_64'");
  EXPECT_EQ(verdict("--arch universal2 lib/liba.dylib"), "");
  sh("ARCH='arm64 x86_64' dylib lib/libb.dylib '#ifdef __x86_64__\nint b(void) { return 0; }\n#endif'");
  EXPECT_EQ(verdict("lib/liba.dylib"), "error symbol-unresolved wrong-architecture");
  EXPECT_THAT(check("lib/liba.dylib"),
              AllOf(Exits(1, "(arm64) will not load"), Lacks("(x86_64) will not load")));
}

TEST_F(Dyld, AWrongArchitectureIsPassedOver) {
  buildPair("-rpath @loader_path/../first -rpath @loader_path");
  sh("ARCH=x86_64 dylib first/libb.dylib 'int b;'");
  EXPECT_EQ(verdict("lib/liba.dylib"), "");
  sh("rm lib/libb.dylib");
  EXPECT_EQ(verdict("lib/liba.dylib"), "error arch-mismatch");
}

TEST_F(Dyld, ADependencyMayHaveMoreSlices) {
  buildPair("-rpath @loader_path");
  sh("dylib lib/libc.dylib 'int c;'; ARCH='arm64 x86_64' dylib lib/libb.dylib 'int b;' lib/libc.dylib");
  EXPECT_EQ(verdict("--arch aarch64 lib"), "");
  EXPECT_EQ(verdict("--arch amd64 lib/liba.dylib"), "error arch-missing");
}

TEST_F(Dyld, ASimulatorLibraryIsNoDeviceLibrary) {
  sh(R"(OS=ios15 dylib libb.dylib 'int b;' -nostdlib; OS=ios15 dylib liba.dylib 'int a;' -nostdlib libb.dylib -rpath @loader_path)");
  EXPECT_EQ(verdict("liba.dylib"), "");
  sh("OS=ios15-simulator dylib libb.dylib 'int b;' -nostdlib");
  EXPECT_EQ(verdict("liba.dylib"), "error platform-mismatch");
}

TEST_F(Dyld, WeakImportsAndWeakLibrariesMayBeAbsent) {
  sh(R"(dylib libb.dylib 'int b;'; dylib libc.dylib 'int c;'
        dylib liba.dylib 'extern int b, c __attribute__((weak_import)); int* p[] = {&b, &c};' -weak_library libb.dylib libc.dylib -rpath @loader_path
        rm libb.dylib; dylib libc.dylib 'int other;')");
  EXPECT_EQ(verdict("liba.dylib"), "");
}

TEST_F(Dyld, CoalescedDefinitionsAndMadeUpInstallNamesAreHealthy) {
  sh(R"(X=c++ OS=macos13 dylib liba.dylib 'template <class T> T f() { static T t; return t++; } int a() { return f<int>(); }' \
          -Wl,-fixup_chains -install_name /DLC/pkg/liba.dylib -g
        dsymutil-19 liba.dylib 2>/dev/null)");
  EXPECT_EQ(verdict("."), "");
}

TEST_F(Dyld, AnSdkDecidesWhatTheSystemExports) {
  sh(R"(cp -r "$SDK" old; sed -i 's/_puts, //' old/usr/lib/libSystem.tbd
        dylib liba.dylib 'int puts(const char*); int a(void) { return puts(""); }')");
  EXPECT_THAT(check("liba.dylib"), IsSilent());
  EXPECT_THAT(check("--sysroot \"$SDK\" liba.dylib"), IsSilent());
  EXPECT_EQ(verdict("--sysroot old liba.dylib"), "error symbol-unresolved");
  sh(R"(cp -r "$SDK" crlf; sed -i 's/$/\r/' crlf/usr/lib/libSystem.tbd; cp -r "$SDK" cut; truncate -s 200 cut/usr/lib/libSystem.tbd)");
  EXPECT_THAT(check("--sysroot crlf liba.dylib"), IsSilent());
  EXPECT_EQ(verdict("--sysroot cut liba.dylib"), "error file-unreadable");
}

TEST_F(Dyld, EveryVersionOfTheStubFormatIsRead) {
  sh(R"(dylib liba.dylib 'int puts(const char*); int a(void) { return puts(""); }')");
  write("2.tbd",
        "--- !tapi-tbd-v2\narchs: [ arm64 ]\nplatform: macosx\ninstall-name: /usr/lib/libSystem.B.dylib\n"
        "exports:\n  - archs: [ arm64 ]\n    symbols: [ _puts, dyld_stub_binder ]\n...\n");
  sh(R"(mkdir -p sdk/usr/lib; for v in 3 4 5; do llvm-readtapi-19 "$SDK/usr/lib/libSystem.tbd" -o $v.tbd --filetype=tbd-v$v; done)");
  for (const std::string version : {"2", "3", "4", "5"}) {
    sh("cp " + version + ".tbd sdk/usr/lib/libSystem.tbd");
    EXPECT_THAT(check("--sysroot sdk liba.dylib"), IsSilent()) << version;
    sh("sed -i s/_puts/_gets/ sdk/usr/lib/libSystem.tbd");
    EXPECT_EQ(verdict("--sysroot sdk liba.dylib"), "error symbol-unresolved") << version;
  }
}

TEST_F(Dyld, AMalformedStubIsAnError) {
  for (const std::string edit : {"s/tbd-version:/tbd-version/", "s/install-name/name/",
                                 "s/_abort/!_abort ]]/", "s/^targets.*/targets:/"}) {
    sh("sed '" + edit + R"(' "$SDK/usr/lib/libSystem.tbd" >bad.tbd)");
    EXPECT_THAT(check("bad.tbd"), Exits(2, "bad.tbd: the .tbd stub is truncated or corrupt")) << edit;
  }
}

TEST_F(Dyld, AnUmbrellaStubGivesWhatItReexports) {
  write("sdk/System/Library/Frameworks/Kit.framework/Kit.tbd", R"(--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: /System/Library/Frameworks/Kit.framework/Versions/A/Kit
reexported-libraries:
  - targets: [ arm64-macos ]
    libraries: [ /usr/lib/kit/libinner.dylib ]
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: /usr/lib/kit/libinner.dylib
exports:
  - targets: [ arm64-macos ]
    symbols: [ _inner ]
    objc-classes: [ View ]
...
)");
  sh(R"(dylib liba.dylib 'extern int inner, view __asm__("_OBJC_CLASS_$_View"); int* p[] = {&inner, &view};' \
          -nostdlib -F sdk/System/Library/Frameworks -framework Kit)");
  EXPECT_THAT(check("--strict --sysroot sdk liba.dylib"), IsSilent());
  sh(R"(mv sdk/System/Library/Frameworks/Kit.framework/Kit.tbd v4.tbd; echo '{"libraries": [{"name": "a"}]}' >other.json)");
  for (const std::string form : {"", "--compact"}) {
    const std::string convert = " >edited.tbd; llvm-readtapi-19 edited.tbd --filetype=tbd-v5 " + form +
                                " -o sdk/System/Library/Frameworks/Kit.framework/Kit.tbd";
    sh("cat v4.tbd" + convert);
    EXPECT_EQ(imports("--strict --sysroot sdk liba.dylib"), "2 bound") << form;
    sh("sed 's/_inner/_other/' v4.tbd" + convert);
    EXPECT_EQ(verdict("--sysroot sdk liba.dylib"), "error symbol-unresolved") << form;
  }
  EXPECT_THAT(check("other.json"), AllOf(Exits(2), Lacks("stub")));
}

TEST_F(Dyld, AFlatLookupMayEndInWhatAFrameworkLoads) {
  const std::string kit = "/System/Library/Frameworks/Kit.framework/Kit";
  sh("dylib sdk" + kit + " 'int kit;' -nostdlib -install_name " + kit);
  const auto importing = [&](const std::string& name, const std::string& extra) {
    sh("bundle m.so 'extern int x __asm__(\"_" + name + "\"); int* p = &x; " + extra);
  };
  for (const std::string name : {"IOServiceOpen", "kCFAllocatorDefault", "OBJC_CLASS_$_NSUUID"}) {
    importing(name, "' sdk" + kit);
    EXPECT_THAT(check("m.so"), Exits(0, "unverified[symbol-unresolved]", name, "-framework"));
    EXPECT_THAT(check("--sysroot sdk m.so"), Exits(0, "unverified[symbol-unresolved]", name));
    importing(name, "int napi_register_module_v1;'");
    EXPECT_THAT(check("m.so"), Exits(0, "unverified[symbol-unresolved]", name)) << "Node links one";
    importing(name, "'");
    EXPECT_EQ(verdict("m.so"), "error symbol-unresolved") << name;
  }
  for (const std::string name : {"dropped", "CMAC_Init", "TIFFOpen", "Seconds", "OBJC_CLASS_$_Mine"}) {
    importing(name, "' sdk" + kit);
    EXPECT_EQ(verdict("m.so"), "error symbol-unresolved") << name;
  }
}

TEST_F(Dyld, AnAppBundleResolvesItsFrameworks) {
  sh(R"(f=A.app/Contents/Frameworks/F.framework
        dylib $f/Versions/A/F 'int f;' -install_name @rpath/F.framework/Versions/A/F
        ln -s A $f/Versions/Current; ln -s Versions/Current/F $f/F
        macexe A.app/Contents/MacOS/A 'extern int f; int main(void) { return f; }' $f/F -rpath @executable_path/../Frameworks)");
  EXPECT_EQ(verdict("--self-contained A.app"), "");
  sh("mv A.app/Contents/Frameworks A.app/Contents/Resources");
  EXPECT_EQ(verdict("--self-contained A.app"), "error library-not-found");
}

TEST_F(Dyld, Arm64MustBeSignedAndUnchanged) {
  sh(R"(dylib edited.dylib 'char s[] = "abc";'; cp edited.dylib intact.dylib; sed -i s/abc/abd/ edited.dylib
        dylib unsigned.dylib 'int a;' -Wl,-no_adhoc_codesign; ARCH=x86_64 dylib intel.dylib 'int a;')");
  EXPECT_EQ(verdict("edited.dylib"), "error signature-invalid");
  EXPECT_EQ(verdict("unsigned.dylib"), "error signature-invalid");
  EXPECT_EQ(verdict("intact.dylib intel.dylib"), "");
}

TEST_F(Dyld, ANewerDependencyIsAnErrorOnlyAgainstAFloor) {
  buildPair("-rpath @loader_path");
  EXPECT_EQ(verdict("--min-os 10.15 lib/liba.dylib"), "") << "arm64 starts at macOS 11";
  sh("OS=macos14 dylib lib/libb.dylib 'int b(void) { return 0; }'");
  EXPECT_EQ(verdict("lib/liba.dylib"), "warning min-os-too-new");
  EXPECT_EQ(verdict("--min-os 11 lib/liba.dylib"), "error min-os-too-new");
  EXPECT_EQ(verdict("--min-os 14.0 lib/liba.dylib"), "");
}

TEST_F(Dyld, AStrayArchiveMemberIsNamed) {
  sh(R"(macobj a.o 'int a;'; macobj b.o 'int b;'; ARCH=x86_64 macobj simd.o 'int s;'; macar mixed.a a.o b.o simd.o; llvm-ar-19 rc plain.a a.o b.o simd.o
        macar arm.a a.o; mkdir x; ARCH=x86_64 macobj x/a.o 'int a;'; macar intel.a x/a.o simd.o; llvm-lipo-19 -create arm.a intel.a -output joined.a)");
  EXPECT_THAT(check("--arch arm64 mixed.a"), Exits(1, "arch-mismatch", "simd.o, which is built for x86_64"));
  EXPECT_THAT(check("plain.a"), Exits(1, "arch-mismatch", "simd.o, which is built for x86_64"));
  EXPECT_EQ(verdict("--arch universal2 joined.a"), "");
  EXPECT_EQ(verdict("--arch arm64 intel.a"), "error arch-missing");
}

TEST_F(Dyld, AFloorAppliesToEachSystemThatHasSuchARelease) {
  sh("OS=ios15 dylib phone.dylib 'int a;' -nostdlib; dylib mac.dylib 'int a;'");
  EXPECT_EQ(verdict("--min-os 9.0 phone.dylib"), "error min-os-too-new");
  EXPECT_EQ(verdict("--min-os 15.0 phone.dylib"), "");
  EXPECT_EQ(verdict("--min-os 2.28 phone.dylib mac.dylib"), "");
}

}  // namespace
}  // namespace linkproof
