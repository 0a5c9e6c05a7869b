// Published binaries that nobody here built. scripts/fetch-corpus downloads them to LINKPROOF_TEST_CORPUS.
#include "support/dumps.h"

namespace linkproof {
namespace {

class Corpus : public Sandbox {
 protected:
  Corpus() {
    sh(R"(ln -s "${LINKPROOF_TEST_CORPUS:?run scripts/fetch-corpus}"/{npm,conda} .; test -d conda/linux-64)");
  }

  /// The file names, or other field, of a path's errors.
  std::string errors(const std::string& arguments, const std::string& field) const {
    return sh("finding linkproof check --format json " + arguments +
              " | jq -r '.findings[] | select(.severity == \"error\") | ." + field +
              "' | sed 's|.*/||' | LC_ALL=C sort -u | xargs");
  }

  void install(const std::string& package, const std::string& name) const {
    sh("mkdir -p node_modules/" + name + "; tar xf npm/" + package +
       " --strip-components=1 -C node_modules/" + name);
  }
};

TEST_F(Corpus, SharpNeedsItsLibvips) {
  for (const std::string platform : {"darwin-arm64", "linuxmusl-x64"}) {
    const std::string sharp = "img-sharp-" + platform + "-*.tgz";
    const std::string vips = "img-sharp-libvips-" + platform + "-*.tgz";
    EXPECT_THAT(check("npm/" + sharp), Exits(0, "unverified[library-not-found]", "libvips"));
    EXPECT_EQ(verdict("npm/" + sharp + " --library-path npm/" + vips), "");
    EXPECT_EQ(verdict("npm/" + sharp + " npm/" + vips), "");
    install(sharp, "@img/sharp-" + platform);
    EXPECT_EQ(verdict("node_modules/@img/sharp-" + platform + "/lib/*.node"), "error library-not-found");
    install(vips, "@img/sharp-libvips-" + platform);
    EXPECT_EQ(verdict("node_modules/@img/sharp-" + platform + "/lib/*.node"), "");
    EXPECT_EQ(verdict("node_modules"), "");
  }
}

TEST_F(Corpus, HealthyNpmPackagesPass) {
  EXPECT_EQ(verdict("npm/img-sharp-win32* npm/node-llama-cpp* npm/duckdb* npm/img-sharp-linux-arm64*"),
            "unverified library-not-found; unverified symbol-unresolved");
  // Its Android library is aligned to 4 KB.
  EXPECT_EQ(verdict("npm/parcel*"), "unverified symbol-unresolved; warning segment-misaligned");
}

TEST_F(Corpus, SherpaKeepsABuildersRpathAndClaimsTooOldAMac) {
  EXPECT_EQ(verdict("npm/sherpa-onnx-darwin-arm64*"), "warning absolute-rpath");
  EXPECT_EQ(verdict("npm/sherpa-onnx-darwin-x64*"), "warning absolute-rpath; warning min-os-too-new");
  EXPECT_THAT(verdict("--arch arm64 npm/sherpa-onnx-darwin-x64*"), HasSubstr("error arch-missing"));
}

TEST_F(Corpus, EmbeddedPostgresNeedsWhatItDoesNotShip) {
  EXPECT_EQ(verdict("npm/embedded-postgres*"), "error external-dependency; error library-not-found");
  // Its installer makes the symlinks that the tarball lacks.
  install("embedded-postgres*", "pg");
  sh(R"sh(cd node_modules/pg; jq -r '.[] | "\(.source) \(.target)"' native/pg-symlinks.json | while read -r from to; do ln -sr "$from" "$to"; done)sh");
  EXPECT_EQ(errors("--self-contained node_modules", "library"),
            "libcurl.4.dylib libperl.dylib libpython3.13.dylib libtcl8.6.dylib libxslt.1.dylib\n");
}

TEST_F(Corpus, OnceEmbeddedPostgresIsAcceptedOnlyANewFaultIsReported) {
  sh("tar xf npm/embedded-postgres*; cp npm/embedded-postgres* pg-1.0.tgz; linkproof accept pg-1.0.tgz");
  EXPECT_THAT(check("--strict pg-1.0.tgz"), IsSilent());
  sh(R"(dylib gone/libgone.dylib 'int g;'; dylib package/native/lib/libnew.dylib 'int n;' gone/libgone.dylib; tar cf - package | gzip -1 >pg-1.1.tgz)");
  EXPECT_EQ(sh("finding linkproof check --format json pg-1.1.tgz | jq -r '.findings[] | .library'"),
            "@rpath/libgone.dylib\n");
}

TEST_F(Corpus, PublishedPackagesOfOtherFormatsKeepTheirLabels) {
  sh(R"(ln -s "$LINKPROOF_TEST_CORPUS/formats" .)");
  EXPECT_EQ(verdict("formats/*.deb formats/node-notifier*"),
            "unverified library-not-found; unverified symbol-unresolved");
  // These are from before Android had 16 KB pages.
  EXPECT_EQ(verdict("formats/hermes*"),
            "error segment-misaligned; unverified library-not-found; unverified symbol-unresolved");
  EXPECT_EQ(verdict("formats/android-app*"), "error segment-misaligned; unverified symbol-unresolved");
  EXPECT_EQ(errors("formats/android-app*", "arch"), "x86_64\n");
  EXPECT_EQ(verdict("formats/liquibase*"),
            "error symbol-unresolved; unverified symbol-unresolved; warning segment-misaligned");
  // Only the static libgcc has this helper, so no process can supply it.
  EXPECT_EQ(errors("formats/liquibase*", "symbol"), "__aarch64_swp8_acq_rel\n");
  EXPECT_EQ(verdict("npm/*op-sqlite*"),
            "error min-os-too-new; warning load-refused linkedit-misaligned; warning underlinked");
}

TEST_F(Corpus, APublishedNuGetPackagePassesUntilItGetsTheWrongCpu) {
  sh(R"(dpkg-deb -x "$LINKPROOF_TEST_CORPUS"/formats/nupkg-*.deb root; cp root/usr/share/nupkg/*.nupkg p.nupkg)");
  EXPECT_THAT(check("--strict p.nupkg"), IsSilent());
  sh("lib runtimes/linux-arm64/native/libx.so 'int x;'; zip -qr p.nupkg runtimes");
  EXPECT_EQ(verdict("p.nupkg"), "error label-mismatch");
}

TEST_F(Corpus, CondaForMacHasOnlyTheSignaturesThatItsInstallerBroke) {
  EXPECT_EQ(verdict("$(find conda/osx-arm64/lib/python3.11/site-packages/numpy -name '*.so')"), "");
  EXPECT_EQ(verdict("conda/osx-arm64"), "error signature-invalid; unverified library-not-found");
  EXPECT_EQ(errors("conda/osx-arm64", "file"),
            "libcrypto.3.dylib libncurses.6.dylib libncursesw.6.dylib libpython3.11.dylib libtcl8.6.dylib "
            "libtinfo.6.dylib "
            "libtinfow.6.dylib python3.11\n");
  EXPECT_EQ(errors("conda/osx-64", "file"), "\n");
}

TEST_F(Corpus, CondaForWindowsPasses) {
  EXPECT_EQ(verdict("conda/win-64"), "unverified library-not-found");
}

TEST_F(Corpus, CondaForLinuxLacksTwoLibrariesAndItsReportIsShort) {
  EXPECT_EQ(
      verdict("conda/linux-64"),
      "error library-not-found; error symbol-unresolved library-not-linked; unverified library-not-found; "
      "warning duplicate-definition; warning underlinked");
  // One of MKL's libraries does not link libatomic, and the libraries that its users link with it do not
  // either.
  EXPECT_THAT(errors("conda/linux-64", "symbol"), HasSubstr("__atomic_compare_exchange __atomic_load"));
  EXPECT_THAT(
      run(R"sh(cd conda/linux-64/lib; mkl=$(echo ./libmkl_{core,intel_thread,intel_lp64}.so.? ./libiomp5.so)
        LD_TRACE_LOADED_OBJECTS=1 LD_WARN=1 LD_BIND_NOW=1 LD_PRELOAD=$mkl ../bin/python3)sh"),
      Exits(0, "undefined symbol: __atomic_load"));
  EXPECT_THAT(errors("conda/linux-64", "library"),
              ContainsRegex("^libarrow_flight.so.[0-9]+ libgandiva.so.[0-9]+ null\n$"));
  EXPECT_LE(std::stoi(sh("finding linkproof check conda/linux-64 | wc -l")), 100);
}

TEST_F(Corpus, LibtorchExportsItsFlagsWithoutGflags) {
  EXPECT_THAT(
      run("linkproof why fLB::FLAGS_torch_lazy_reuse_ir conda/linux-64/lib/libtorch_cpu.so"),
      Exits(0, "libtorch_cpu.so (x86_64): FLAGS_torch_lazy_reuse_ir", "defines the flag without gflags"));
}

TEST_F(Corpus, EveryExportThatLlvmListsCanBeLookedUp) {
  const std::string paths = sh("find conda/osx-*/lib -maxdepth 1 -type f -name '*.dylib'");
  for (const StringRef path : lines(paths)) {
    EXPECT_EQ(exportsOf(cat(root_, "/", path)),
              sh(cat("llvm-objdump-19 --macho --exports-trie ", path,
                     " | awk '/^(0x|.re-export)/ { print $2 }' | LC_ALL=C sort -u")))
        << path.str();
  }
}

TEST_F(Corpus, OnlyPackagesThatCountOnOthersHaveUnverifiedFindings) {
  const std::string packages = sh("ls npm/*.tgz | grep -vE 'sharp-(darwin|linux)|watcher-android|sodium'");
  EXPECT_EQ(lines(packages).size(), 15U);
  for (const StringRef package : lines(packages))
    EXPECT_EQ(sh(cat("finding linkproof check --format json ", package, " | jq -j .summary.unverified")), "0")
        << package.str();
}

TEST_F(Corpus, IsolatedVmNeedsUbuntu2404) {
  EXPECT_EQ(verdict("npm/isolated-vm*"), "");
  EXPECT_THAT(check("--runs-on ubuntu-22.04 npm/isolated-vm*"),
              Exits(1, "min-os-too-new", "GLIBCXX_3.4.31", "CXXABI_1.3.15"));
  EXPECT_THAT(check("--strict --runs-on ubuntu-24.04 npm/isolated-vm*"), IsSilent());
}

TEST_F(Corpus, OneWorkerdCallsIntoANewerLibcxx) {
  EXPECT_THAT(check("--runs-on macos-13.0 npm/*workerd*20250528*"), Exits(1, "__libcpp_verbose_abort"));
  EXPECT_THAT(check("--runs-on macos-13.0 npm/*workerd*20250508*"),
              AllOf(Exits(1, "min-os-too-new"), Lacks("__libcpp_verbose_abort")));
}

TEST_F(Corpus, OpSqliteClaimsAnIosWithoutPwritev) {
  EXPECT_EQ(errors("npm/*op-sqlite*", "symbol"), "pwritev\n");
}

TEST_F(Corpus, EveryImportHasExactlyOneFate) {
  const std::string paths =
      sh("find conda/{osx-*,win-64} -maxdepth 2 -type f -name '*.d[ly]*' | awk 'NR % 5 == 0'; find "
         "conda/linux-64/lib -maxdepth 1 -type f -name 'lib[a-c]*.so*'");
  for (const StringRef path : lines(paths)) {
    const Store store;
    size_t imports = 0;
    const std::string loaded =
        sh(cat("linkproof tree --format json ", path,
               R"( | jq -r '[.graphs[].images[].file | select(test("^/(usr/)?lib") | not)] | unique[]')"));
    for (const StringRef file : lines(loaded)) {
      for (const Image& image :
           store.open(onDisk(isAbsolute(file) ? file.str() : cat(root_, "/", file))).binary.images)
        imports += store.imports(image).list.size();
    }
    EXPECT_EQ(sh(cat("finding linkproof check --format json ", path, " | jq -j '.summary.imports | add'")),
              cat(imports))
        << path.str();
  }
}

TEST_F(Corpus, TheReportIsTheSameInAnyOrder) {
  const std::string paths =
      "npm/*.tgz conda/{osx-64,win-64} conda/win-64/{.,DLLs,Library/bin}/*.dll conda/linux-64/lib/liba*.so*";
  const auto report = [&](const std::string& order) {
    return sh("finding linkproof check --format json $(ls -d " + paths + " 2>/dev/null | " + order + ")");
  };
  const std::string first = report("cat");
  EXPECT_THAT(first, HasSubstr("library-not-found"));
  EXPECT_EQ(report("tac"), first);
  EXPECT_EQ(report("rev | sort | rev"), first);
}

using ThisMachine = Sandbox;

TEST_F(ThisMachine, AProgramGetsAnErrorOnlyWhereLddAgrees) {
  sh("linkproof check --format json /usr/bin >report || test $? = 1");
  EXPECT_GT(std::stoi(sh("jq .summary.files report")), 100);
  const std::string files =
      sh("jq -r '[.findings[] | select(.severity == \"error\") | .file] | unique[]' report");
  for (const StringRef file : lines(files))
    EXPECT_THAT(run(cat("ldd -r '", file, "'")).output, ContainsRegex("not found|undefined symbol"))
        << file.str();
}

}  // namespace
}  // namespace linkproof
