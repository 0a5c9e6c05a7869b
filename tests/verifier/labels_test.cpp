// Each package format, made by its real tool, against what its labels promise.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Labels : public Sandbox {
 protected:
  static constexpr const char* kMismatch = "error label-mismatch";

  Labels() {
    sh(R"(entry='void napi_register_module_v1(void) {}'
          ARCH=x86_64 dylib made/mac-x64 "$entry"; dylib made/mac-arm "$entry"; ARCH='arm64 x86_64' dylib made/mac-both "$entry"
          lib made/glibc "$entry"; CC=musl-gcc lib made/musl "$entry"; msvc made/win "__declspec(dllexport) $entry")");
  }

  /// Puts a made file at a path in `tree`, and packs that.
  std::string verdictOf(const std::string& made, const std::string& path, const std::string& pack,
                        const std::string& name) const {
    sh("rm -rf tree p.*; install -D made/" + made + " tree/" + path + "; " + pack);
    return verdict(name);
  }

  using Row = std::tuple<std::string, std::string,
                         std::string>;  ///< a path, a file that does not suit it, and one that does
  void expectRows(const std::vector<Row>& rows, const std::string& pack, const std::string& name) const {
    for (const auto& [path, wrong, right] : rows) {
      EXPECT_EQ(verdictOf(wrong, path, pack, name), kMismatch) << path;
      EXPECT_EQ(verdictOf(right, path, pack, name), "") << path;
    }
  }
};

TEST_F(Labels, PrebuildifyAndNapiRs) {
  expectRows({{"prebuilds/darwin-arm64/m.node", "mac-x64", "mac-arm"},
              {"prebuilds/darwin-x64+arm64/m.node", "mac-x64", "mac-both"},
              {"prebuilds/linux-x64/m.musl.node", "glibc", "musl"},
              {"prebuilds/win32-x64/m.node", "glibc", "win"},
              {"m.darwin-universal.node", "mac-arm", "mac-both"},
              {"m.linux-x64-gnu.node", "musl", "glibc"}},
             "true", "tree");
  for (const std::string path : {"darwin-arm64/m.node", "prebuilds/darwin-next/m.node", "osx-aarch64/m.node",
                                 "runtimes/osx-arm64/native/m.node"})
    EXPECT_EQ(verdictOf("mac-x64", path, "tar czf p.tgz tree", "tree p.tgz"), "") << path;
}

TEST_F(Labels, AnExecutableThatEmulationRunsIsAWarning) {
  sh("ARCH=x86_64 macexe made/tool 'int main(void) { return 0; }'");
  EXPECT_EQ(verdictOf("tool", "prebuilds/darwin-arm64/tool", "true", "tree"), "warning label-mismatch");
}

TEST_F(Labels, AJar) {
  const std::string pack = "jar cf p.jar -C tree .";
  expectRows({{"native/osx-aarch64/libx.dylib", "mac-x64", "mac-arm"},
              {"com/x/linux-x86-64/libx.so", "win", "glibc"},
              {"org/x/native/Linux-Musl/x86_64/libx.so", "glibc", "musl"},
              {"macos/x64/org/x/libx.dylib", "mac-arm", "mac-both"}},
             pack, "p.jar");
  // Its own code loads the libraries of a directory, one after the other.
  sh("rm -r tree; lib tree/linux-x86-64/libb.so 'int b;'; lib tree/linux-x86-64/liba.so 'extern int b; int* "
     "p = &b;' tree/*/libb.so; " +
     pack);
  EXPECT_THAT(check("--strict p.jar"), IsSilent());
  sh("mv tree/*/libb.so tree; " + pack);
  EXPECT_EQ(verdict("p.jar"), "error external-dependency");
}

TEST_F(Labels, ANuGetPackage) {
  write("x.nuspec",
        "<package><metadata><id>p</id><version>1.0.0</version><authors>a</authors><description>d</"
        "description></metadata><files><file src='runtimes/**' target='runtimes'/></files></package>");
  expectRows(
      {{"runtimes/osx-arm64/native/libx.dylib", "mac-x64", "mac-arm"},
       {"runtimes/linux-musl-x64/native/libx.so", "glibc", "musl"},
       {"runtimes/win10-x64/native/x.dll", "glibc", "win"}},
      "cp x.nuspec tree; (cd tree; HOME=$PWD/.. nuget pack x.nuspec -NoPackageAnalysis -OutputDirectory ..)",
      "p.1.0.0.nupkg");
}

TEST_F(Labels, ADeb) {
  sh("CC=aarch64-linux-gnu-gcc lib made/arm 'int a;'");
  const auto pack = [](const std::string& fields, const std::string& compression = "xz") {
    return "mkdir -p tree/DEBIAN; printf 'Package: p\\nVersion: 1\\nMaintainer: a\\nDescription: d\\n" +
           fields + "\\n' >tree/DEBIAN/control; dpkg-deb -Z" + compression + " -b tree p.deb";
  };
  for (const std::string compression : {"xz", "gzip", "zstd", "none"})
    expectRows({{"usr/lib/aarch64-linux-gnu/libx.so", "glibc", "arm"}},
               pack("Architecture: arm64", compression), "p.deb");
  expectRows({{"opt/p/libx.so", "glibc", "arm"}}, pack("Architecture: arm64"), "p.deb");
  EXPECT_EQ(verdictOf("glibc", "usr/bin/x", pack("Architecture: all"), "p.deb"), kMismatch);
  // A cross compiler has other CPUs' code as data.
  EXPECT_EQ(verdictOf("arm", "usr/aarch64-linux-gnu/lib/libx.so", pack("Architecture: all"), "p.deb"), "");
  EXPECT_EQ(verdictOf("arm", "usr/lib/p/libx.so",
                      "install -D made/glibc tree/usr/bin/x; " + pack("Architecture: amd64"), "p.deb"),
            "");

  sh("bare i686-linux-gnu made/narrow 'int a;'");
  EXPECT_EQ(verdictOf("narrow", "usr/lib32/libx.so", pack("Architecture: amd64"), "p.deb"), "");
  EXPECT_EQ(verdictOf("narrow", "usr/lib32/libx.so", pack("Architecture: arm64"), "p.deb"), kMismatch);
  EXPECT_EQ(verdictOf("narrow", "usr/lib/libx.so", pack("Architecture: amd64"), "p.deb"), kMismatch);

  sh("lib made/new 'int arc4random(); void* p = arc4random;'");
  EXPECT_EQ(
      verdictOf("new", "usr/lib/libx.so", pack("Architecture: amd64\\nDepends: libc6 (>= 2.28), x"), "p.deb"),
      "error min-os-too-new");
  EXPECT_EQ(
      verdictOf("new", "usr/lib/libx.so", pack("Architecture: amd64\\nDepends: libc6 (>= 2.36)"), "p.deb"),
      "");
}

class AndroidLabels : public Labels {
 protected:
  AndroidLabels() {
    sh(R"sh(ndk() { bare "$2-linux-android" "made/$1" "asm(\".section .note.android.ident,\\\"a\\\",@note\\n.balign 4\\n.long 8, 4, 1\\n.asciz \\\"Android\\\"\\n.long $3\\n.text\"); int x;" "-Wl,-z,max-page-size=$4"; }
        ndk arm64 aarch64 21 16384; ndk x64 x86_64 21 16384; ndk new aarch64 26 16384; ndk small aarch64 21 4096)sh");
    manifest("");
  }

  void manifest(const std::string& application) const {
    write("AndroidManifest.xml",
          "<?xml version='1.0'?>\n<!-- <uses-sdk android:minSdkVersion='30'/> -->\n"
          "<manifest xmlns:android='http://schemas.android.com/apk/res/android' package='a.b'>\n"
          "<uses-sdk android:minSdkVersion=\"24\"/><application " +
              application + "/></manifest>");
  }

  static constexpr const char* kLink =
      "aapt2 link --manifest AndroidManifest.xml -I /usr/share/android-framework-res/framework-res.apk ";
};

TEST_F(AndroidLabels, EachFormatHasItsAbisItsLevelAndLargePages) {
  const std::tuple<std::string, std::string, std::string> formats[] = {
      {"p.aar", "jni", "cp AndroidManifest.xml tree; jar cMf p.aar -C tree ."},
      {"p.apk", "lib", kLink + std::string("-o p.apk; (cd tree; zip -qr ../p.apk lib)")},
      {"p.aab", "base/lib",
       kLink + std::string("--proto-format -o p.zip; unzip -qd tree/base/manifest p.zip AndroidManifest.xml; "
                           "jar cMf p.aab -C tree .")}};
  for (const auto& [name, top, pack] : formats) {
    const std::string path = top + "/arm64-v8a/libx.so";
    expectRows({{path, "x64", "arm64"}, {path, "new", "arm64"}, {top + "/x86_64/libx.so", "glibc", "x64"}},
               pack, name);
    EXPECT_EQ(verdictOf("small", path, pack, name), "error segment-misaligned") << name;
  }
}

TEST_F(AndroidLabels, LooseLibrariesNeedLargePagesFromAndroid35) {
  EXPECT_EQ(verdict("made/small"), "warning segment-misaligned");
  EXPECT_THAT(check("--runs-on android-35 made/small"), Exits(1, "16 KB pages", "max-page-size=16384"));
  EXPECT_EQ(verdict("--runs-on android-35 made/arm64"), "");
}

TEST_F(AndroidLabels, ALibraryThatIsNotExtractedMustLieOnAPage) {
  manifest("android:extractNativeLibs='false'");
  for (const std::string storing :
       {"-9 ../p.zip lib); cp p.zip p.apk", "-0 ../p.zip lib); zipalign -p 4 p.zip p.apk",
        "-0 ../p.zip lib); zipalign 16384 p.zip p.apk"}) {
    EXPECT_EQ(verdictOf("arm64", "lib/arm64-v8a/libx.so", kLink + ("-o p.zip; (cd tree; zip -qr " + storing),
                        "p.apk"),
              storing.find("16384") == std::string::npos ? "error segment-misaligned" : "")
        << storing;
  }
}

TEST_F(AndroidLabels, AnAppMustHoldWhatALibraryMayLeaveToOthers) {
  sh("bare aarch64-linux-android libc++_shared.so 'int s;'; bare aarch64-linux-android made/user 'int u;' "
     "libc++_shared.so -Wl,-z,max-page-size=16384");
  const std::string apk = kLink + std::string("-o p.apk; (cd tree; zip -qr ../p.apk lib)");
  EXPECT_EQ(verdictOf("user", "jni/arm64-v8a/libx.so", "jar cMf p.aar -C tree .", "p.aar"),
            "unverified library-not-found");
  EXPECT_EQ(verdictOf("user", "lib/arm64-v8a/libx.so", apk, "p.apk"), "error external-dependency");
  EXPECT_EQ(verdictOf("user", "lib/arm64-v8a/libx.so",
                      "cp made/arm64 tree/lib/arm64-v8a/libc++_shared.so; " + apk, "p.apk"),
            "");
}

TEST_F(AndroidLabels, ALibraryThatIsSoughtNowhereIsNotToldOfInApplesWords) {
  sh("bare aarch64-linux-android p/lib/libb.so 'int b;' -Wl,-soname,libb.so; bare aarch64-linux-android "
     "p/bin/liba.so 'int a;' p/lib/libb.so");
  EXPECT_THAT(check("p/bin/liba.so"), Exits(1, "nowhere: it has no run path"));
}

class AppleLabels : public Labels {
 protected:
  /// The same verdict must come of a list in XML and in binary, and of the bundle zipped.
  std::string verdictOfBundle(const std::string& bundle, const std::string& list,
                              const std::string& keys) const {
    write("list.xml",
          "<?xml version=\"1.0\"?>\n<!DOCTYPE plist>\n<plist version=\"1.0\"><dict><key>On</key><true/>" +
              keys + "</dict></plist>");
    sh("cp list.xml " + bundle + list);
    const std::string plain = verdict(bundle);
    sh("plistutil -i list.xml -o " + bundle + list + "; grep -q ^bplist " + bundle + list +
       "; rm -f b.zip; zip -qry b.zip " + bundle);
    EXPECT_EQ(verdict(bundle), plain);
    EXPECT_EQ(verdict("b.zip"), plain);
    return plain;
  }
};

TEST_F(AppleLabels, AnXcframework) {
  const auto keys = [](const std::string& platform, const std::string& path = "libx.a") {
    return "<key>AvailableLibraries</key><array><dict><key>LibraryIdentifier</key><string>ä</"
           "string><key>LibraryPath</key><string>" +
           path +
           "</string><key>SupportedArchitectures</key><array><string>arm64</string><string>x86_64</string></"
           "array><key>SupportedPlatform</key><string>" +
           platform + "</string></dict></array>";
  };
  sh("mkdir -p X.xcframework/ä; macobj x.o 'int x;'; macar X.xcframework/ä/libx.a x.o");
  EXPECT_EQ(verdictOfBundle("X.xcframework", "/Info.plist", keys("macos")), kMismatch);
  sh("ARCH=x86_64 macobj y.o 'int x;'; macar X.xcframework/ä/libx.a x.o y.o");
  EXPECT_EQ(verdictOfBundle("X.xcframework", "/Info.plist", keys("macos")), "");
  EXPECT_EQ(verdictOfBundle("X.xcframework", "/Info.plist", keys("ios")), kMismatch);
  EXPECT_EQ(verdictOfBundle("X.xcframework", "/Info.plist", keys("macos", "liby.a")), kMismatch);
  sh("truncate -s 100 X.xcframework/Info.plist");
  EXPECT_EQ(verdict("X.xcframework"), "error file-unreadable");
}

TEST_F(AppleLabels, AnApp) {
  const auto keys = [](const std::string& oldest) {
    return "<key>CFBundleExecutable</key><string>A&amp;B</string><key>LSMinimumSystemVersion</key><string>" +
           oldest + "</string>";
  };
  const std::string program = "OS=macos13 macexe 'A.app/Contents/MacOS/A&B' 'int main(void) { return 0; }' ";
  sh(program);
  EXPECT_EQ(verdictOfBundle("A.app", "/Contents/Info.plist", keys("12.0")), kMismatch);
  EXPECT_EQ(verdictOfBundle("A.app", "/Contents/Info.plist", keys("13.0")), "");
  sh("dylib built/libt.dylib 'int t;' -install_name \"$PWD/built/libt.dylib\"; " + program +
     "built/libt.dylib");
  EXPECT_EQ(verdictOfBundle("A.app", "/Contents/Info.plist", keys("13.0")), "error external-dependency");
}

TEST_F(Labels, APackageInsideAPackageIsOpenedWithinBounds) {
  const std::string pack =
      "(cd tree; zip -qr ../p.jar .); echo junk | gzip | head -c 15 >p.tgz; tar czf outer.tgz p.jar p.tgz";
  EXPECT_EQ(verdictOf("mac-arm", "darwin-aarch64/libx.dylib", pack, "outer.tgz"),
            "unverified file-unreadable");
  EXPECT_THAT(check("outer.tgz"), Exits(0, "unverified[file-unreadable]: outer.tgz!p.tgz"));
  EXPECT_EQ(verdictOf("mac-x64", "darwin-aarch64/libx.dylib", pack, "outer.tgz"),
            "error label-mismatch; unverified file-unreadable");
  EXPECT_THAT(check("outer.tgz"), Exits(1, "outer.tgz!p.jar!darwin-aarch64/libx.dylib"));
  EXPECT_EQ(verdict("--exclude '*.jar' outer.tgz"), "unverified file-unreadable");
}

using Bounds = Sandbox;

TEST_F(Bounds, AnOversizedOrDeepPackageIsRefusedUnderACap) {
  const auto capped = [&](const std::string& path) {
    return run("cap_memory; linkproof check --jobs 2 " + path);
  };
  sh("lib x.so 'int x;'; zip -q 0.jar x.so; for n in $(seq 30); do zip -q $n.jar $((n - 1)).jar; done");
  EXPECT_THAT(capped("4.jar"), IsSilent());
  EXPECT_THAT(capped("30.jar"), Exits(2, "30.jar!29.jar", "nest past the limit of 4"));
  // A member that says it has 100 GB, alone and inside each format.
  sh("truncate -s 100G huge.so; tar c huge.so | head -c 2048 | gzip >data.tar.gz || true; rm huge.so; cp "
     "data.tar.gz in.tgz; echo 2.0 >debian-binary; ar rc huge.deb debian-binary data.tar.gz");
  EXPECT_THAT(capped("huge.deb"), Exits(2, "huge.deb", "larger than the limit of 64 GiB"));
  for (const std::string name : {"a.jar", "a.aar", "a.apk", "a.aab", "a.nupkg", "a.app.zip"})
    EXPECT_THAT(run("zip -q " + name + " in.tgz").status == 0 ? capped(name) : Result{},
                Exits(2, name, "larger than the limit of 64 GiB"));
  sh("install -D x.so A.app/x.so; for tag in array /array; do printf \"<$tag>%.0s\" $(seq 100000); done "
     ">A.app/Info.plist");
  EXPECT_THAT(capped("A.app"), Exits(1, "A.app/Info.plist", "nests past the limit"));
}

}  // namespace
}  // namespace linkproof
