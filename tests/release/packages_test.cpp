// The packages in dist/ for x86_64 Linux, installed with no index, in projects that know no path of
// LinkProof's.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Installed : public Sandbox {
 protected:
  Installed() {
    sh(R"(ln -s "$SOURCE_DIR/dist" dist; ls dist/SHA256SUMS)");
    write("project/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.22)\nproject(P C)\nfind_package(LinkProof 0.2 REQUIRED "
          "COMPONENTS VerifyAll)\n"
          "add_library(m MODULE m.c)\nset_target_properties(m PROPERTIES PREFIX \"\")\ninstall(TARGETS m "
          "DESTINATION lib)\n");
  }

  /// With none of the build's own programs on the PATH.
  Result asUser(const std::string& script) const {
    return run("PATH=${PATH#*:}; export HOME=$PWD\n" + script);
  }

  /// Builds a module that lacks a function, and then one that has it.
  void expectCaughtThenFixed(const std::string& entry, const std::string& build) const {
    const std::string source = "int dropped(void);\nint " + entry + "(void) { return dropped(); }\n";
    write("project/m.c", source);
    EXPECT_THAT(asUser(build), Fails("error[symbol-unresolved]", "needs  dropped"));
    write("project/m.c", source + "int dropped(void) { return 0; }\n");
    EXPECT_THAT(asUser(build), IsSilent());
  }

  void expectNoWrapper(const std::string& buildDirectory) const {
    EXPECT_THAT(sh("file -L \"$(grep -ohE '\"[^\"]*bin/linkproof\" cmake-step' " + buildDirectory +
                   "/CMakeFiles/rules.ninja | head -1 | cut -d'\"' -f2)\""),
                HasSubstr("ELF 64-bit"));
  }
};

TEST_F(Installed, PipGivesTheCommandAndScikitBuildCoreFindsThePackage) {
  sh(R"("$TOOLS/packers/bin/python" -m venv --system-site-packages env; env/bin/pip install -q --no-index -f dist linkproof)");
  EXPECT_THAT(asUser("file env/bin/linkproof; ls \"$(env/bin/linkproof --cmake-dir)\""),
              Exits(0, "ELF 64-bit", "VerifyAll.cmake"));
  write("project/pyproject.toml",
        "[build-system]\nrequires = ['scikit-build-core', 'linkproof']\nbuild-backend = "
        "'scikit_build_core.build'\n"
        "[project]\nname = 'm'\nversion = '1'\n[tool.scikit-build]\nbuild-dir = 'out'\n");
  expectCaughtThenFixed(
      "PyInit_m", "env/bin/pip wheel --no-index --no-build-isolation --check-build-dependencies ./project");
  expectNoWrapper("project/out");
}

TEST_F(Installed, PipsIsolatedBuildTakesItAsARequirement) {
  // With no index, the backend and what it imports are packed from their install.
  sh(R"sh(mkdir backend; site=$(echo "$TOOLS"/packers/lib/python3.12/site-packages)
        for name in scikit_build_core packaging pathspec; do
          rm -rf one; mkdir one; cp -r "$site/$name" "$site/$name"-*.dist-info one; "$TOOLS/packers/bin/wheel" pack one -d backend
        done)sh");
  write("project/pyproject.toml",
        "[build-system]\nrequires = ['scikit-build-core', 'linkproof']\nbuild-backend = "
        "'scikit_build_core.build'\n"
        "[project]\nname = 'm'\nversion = '1'\n");
  expectCaughtThenFixed(
      "PyInit_m", R"("$TOOLS/packers/bin/python" -m pip wheel --no-index -f dist -f backend ./project)");
}

TEST_F(Installed, NpmGivesTheCommandAndCmakeJsFindsThePackage) {
  write(
      "project/package.json",
      R"({"name": "m", "version": "1.0.0", "binary": {"napi_versions": [8]}, "scripts": {"build": "cmake-js compile"}})");
  ASSERT_THAT(
      asUser("cd project; npm install --offline --no-audit ../dist/linkproof-{[0-9],linux-x64-gnu}*.tgz"),
      Exits(0));
  EXPECT_THAT(asUser("cd project; npx --offline linkproof --version; node "
                     "node_modules/linkproof/linkproof.js check none"),
              Exits(2, "linkproof 0.", "none: no such file"));
  const std::string cmakeJs = "cd project; PATH=$TOOLS/cmake-js/node_modules/.bin:$PATH; ";
  expectCaughtThenFixed("napi_register_module_v1", cmakeJs + "npm run build");
  expectNoWrapper("project/build");

  // As on Windows and with pnpm, where nothing on the PATH leads to the package.
  sh(R"(cd project; rm -r build node_modules/.bin; sed -i 's|VerifyAll|& HINTS "${CMAKE_SOURCE_DIR}/node_modules/linkproof"|' CMakeLists.txt)");
  expectCaughtThenFixed("napi_register_module_v1", cmakeJs + "cmake-js compile");
  expectNoWrapper("project/build");
}

TEST_F(Installed, TheCondaRecipeGivesAPackageThatStopsAnotherRecipe) {
  const std::string rattler =
      R"("$TOOLS/packers/bin/rattler-build" build --env-isolation none --log-style plain --output-dir "$home" -c "file://$home" )";
  const std::string home =
      "home=" + sh("printf %s \"$(mktemp -d)\"") + "; ";  // conda cannot build under a space
  ASSERT_THAT(asUser(home + rattler + "-r dist/conda"), Exits(0));
  write("project/recipe.yaml", R"(package: {name: m, version: "1"}
source: {path: .}
requirements: {build: [linkproof]}
build:
  script: cmake -B out "-DCMAKE_INSTALL_PREFIX=$PREFIX" && cmake --build out --target install
)");
  expectCaughtThenFixed("PyInit_m", home + rattler + "-r project");
  sh(home + "rm -r $home");
}

TEST_F(Installed, TheActionsStepTakesAnArchiveAndAnnotates) {
  const std::string step =
      R"(RUNNER_OS=Linux RUNNER_TEMP=$PWD GITHUB_PATH=$PWD/added INPUT_RELEASE=dist INPUT_ARGUMENTS=$'--arch\nx86_64' )"
      R"(INPUT_PATHS='o ut/*.so' bash "$SOURCE_DIR/packaging/action.sh")";
  sh("lib 'o ut/a.so' 'int gone(void); int f(void) { return gone(); }'");
  EXPECT_THAT(asUser(step), Exits(1, "::error ", "gone"));
  sh("lib 'o ut/a.so' 'int f;'");
  EXPECT_THAT(asUser(step + "; \"$(tail -1 added)/linkproof\" --version"), Exits(0, "linkproof 0."));
  sh("rm dist; mkdir dist; cp \"$SOURCE_DIR\"/dist/{SHA256SUMS,*linux-x86_64*} dist; echo >>$(echo "
     "dist/*.gz)");
  EXPECT_THAT(asUser(step), Fails("FAILED"));
}

TEST_F(Installed, EveryPackageCarriesTheLicences) {
  for (const std::string list : {"tar tf dist/*-linux-x86_64.tar.gz", "unzip -l dist/*manylinux*x86_64.whl",
                                 "tar tf dist/*linux-x64-gnu*"}) {
    EXPECT_THAT(run(list), Exits(0, "NOTICE", "licenses/LLVM.txt", "licenses/libarchive.txt",
                                 "licenses/libcxx.txt", "licenses/zstd.txt"))
        << list;
  }
  EXPECT_THAT(run("cd dist; sha256sum -c SHA256SUMS"), Exits(0));
}

using Release = Sandbox;

TEST_F(Release, TheX86BuildsRunOnGlibc217AndOnMusl) {
  sh(R"(for platform in linux musl; do mkdir $platform; tar xf "$SOURCE_DIR"/dist/*-$platform-x86_64.tar.gz -C $platform --strip-components=1; done
        lib stage/bad.so 'int gone(void); int f(void) { return gone(); }'; mkdir stage/é; cp stage/bad.so stage/é; tar czf a.tgz --format=pax stage)");
  const std::string glibc =
      R"(old=${LINKPROOF_TEST_CORPUS:?run scripts/fetch-corpus}/judges/glibc-2.17/x86_64-conda-linux-gnu/sysroot/lib64
                               "$old/ld-linux-x86-64.so.2" --inhibit-cache --library-path "$old" linux/bin/linkproof)";
  for (const std::string& verifier : {glibc, std::string("/lib/ld-musl-x86_64.so.1 musl/bin/linkproof")}) {
    EXPECT_THAT(run(verifier + " check stage/bad.so"), Exits(1, "needs  gone"));
    EXPECT_THAT(run(verifier + " check --format json a.tgz"), Exits(0, "stage/é/bad.so"));
    EXPECT_THAT(run(verifier + " link -- sh -c 'exit 3'"), Exits(3));
  }
}

TEST_F(Release, TheFormulaIsRubyAndHasEveryChecksum) {
  EXPECT_THAT(
      run(R"(cd "$SOURCE_DIR/dist"; ruby -c homebrew/linkproof.rb; grep '"[^"]*@[A-Za-z].*@' homebrew/* conda/*)"),
      Exits(1, "Syntax OK"));
}

}  // namespace
}  // namespace linkproof
