// Real projects are broken in seeded ways and built twice. The real loader judges the build without
// LinkProof, and the one under VerifyAll.cmake must stop exactly when that finds fault.
#include <map>
#include <random>

#include "base/path.h"
#include "cmake/applying_fixes.h"
#include "support/real_projects.h"

namespace linkproof {
namespace {

struct Kind {
  StringRef name;
  size_t perProject;
  Strings rightCauses;
};

// Every output of the build tree must load by itself. Of the install, a library that a program there loads
// need not.
constexpr const char* kJudge = R"sh(
loads() { ldd -r "$1" >ldd.txt 2>&1 && ! grep -E 'not found|undefined symbol' ldd.txt; }
cmake --build plain >build.txt 2>&1 || { grep -q 'FAILED: .*\.o \?$' build.txt && echo uncompilable || echo unlinkable; exit 1; }
while read -r _ output; do loads "$output" || { echo "$output"; exit 1; }; done <plain/outputs.txt
rm -rf staged; DESTDIR=$PWD/staged cmake --install plain >/dev/null
: >loaded.txt
for file in $(find staged -type f -path '*/bin/*') $(find staged -type f -name '*.so*'); do
  [[ $(head -c 4 "$file") == $'\x7fELF' ]] && ! grep -qxF "$(realpath "$file")" loaded.txt || continue
  loads "$file" || { echo "$file"; exit 1; }
  awk '$3 ~ /^\// { print $3 }' ldd.txt | xargs -r realpath >>loaded.txt
done)sh";

constexpr const char* kGate =
    "cmake --build gated; ctest --test-dir gated -R linkproof_install_tree --no-tests=error "
    "--output-on-failure";

// A symbol that another output imports, or else any that a library exports.
constexpr const char* kListHidable = R"sh(
cut -d' ' -f2 plain/outputs.txt | xargs nm -D --undefined-only -j | sed 's/@.*//' | sort -u >imported.txt
grep '\.so' plain/outputs.txt | while read -r target output; do
  nm -D --defined-only "$output" | awk '$2 == "T" { sub(/@.*/, "", $3); print $3 }' | sort -u >exported.txt
  { comm -12 imported.txt exported.txt; comm -13 imported.txt exported.txt | head -2; } | sed "s/^/hide|$target|/"
done; cat plain/mutations.txt)sh";

struct LinkKind {
  StringRef name;
  StringRef madeFrom;  ///< the kind of line in mutations.txt that gives its target and item
  size_t perProject;
  StringRef line;
  Strings rightCauses;
};

constexpr const char* kBuildAndLoad = R"sh(
cmake --build gated
while read -r _ output; do
  [[ $output == *.dll || $output == *.exe ]] || ! ldd -r "$output" 2>&1 | grep -E 'not found|undefined symbol'
done <gated/outputs.txt)sh";

class Mutants : public ApplyingFixes<WithRealProjects> {
 protected:
  struct Tally {
    size_t mutants = 0;
    size_t broken = 0;
    size_t rightCause = 0;
  };

  void mutate(const std::vector<std::string>& names, const std::string& options) {
    for (const SourcePackage& package : sourcePackages(names)) mutateOne(package, options);
    for (const auto& [kind, tally] : tallies_) {
      std::cout << kind << ": " << tally.mutants << " mutants, " << tally.broken << " broken, "
                << tally.rightCause << " with the right cause\n";
      EXPECT_GE(tally.rightCause * 3, tally.broken * 2) << kind;
    }
    EXPECT_EQ(tallies_.size(), 5U);
  }

  /// These are lines added to the project's own code. Each fix is applied as printed, and must give a sound
  /// build.
  void breakLinks(const std::vector<std::string>& names, const std::string& options,
                  llvm::ArrayRef<LinkKind> kinds) {
    for (const SourcePackage& package : sourcePackages(names)) {
      unpack(package);
      ASSERT_THAT(
          there(cat(
              "rm -rf gated; ", configuring(package), options, verifyAll(),
              R"(-G Ninja -B gated "-DCMAKE_PROJECT_INCLUDE=$SOURCE_DIR/tests/peers/Mutate.cmake"; cmake --build gated)")),
          AllOf(Exits(0), Lacks("error[")));
      const std::string offered = there("cat gated/mutations.txt").output;
      std::mt19937 random(setting("LINKPROOF_TEST_SEED", 1));
      for (const LinkKind& kind : kinds) {
        std::vector<StringRef> mutations = lines(offered);
        llvm::erase_if(mutations, [&](StringRef line) {
          return !line.starts_with(cat(kind.madeFrom, "|")) ||
                 (kind.name == "typo" && line.find_first_of("/:$") != StringRef::npos) || line.contains("|-");
        });
        for (size_t tried = 0; tried < kind.perProject && !mutations.empty(); ++tried) {
          std::swap(mutations[random() % mutations.size()], mutations.back());
          const auto [target, item] = mutations.back().split('|').second.split('|');
          const StringRef directory =
              StringRef(offered).split(cat("directory|", target, "|")).second.split('\n').first;
          there("rm -rf pristine; cp -a source pristine");
          tryLinkMutant(kind, target.str(), item.str(), cat(directory, "/CMakeLists.txt"));
          there("cd pristine; find . -name CMakeLists.txt -exec cp {} ../source/{} ';'");
          mutations.pop_back();
        }
      }
    }
    Tally all;
    for (const auto& [kind, tally] : tallies_) {
      std::cout << kind << ": " << tally.mutants << " mutants, " << tally.broken << " broken, "
                << tally.rightCause << " with the right cause\n";
      EXPECT_GT(tally.broken, 0U) << kind;
      all = {0, all.broken + tally.broken, all.rightCause + tally.rightCause};
    }
    EXPECT_GE(all.rightCause * 100, all.broken * 95);
  }

 private:
  void tryLinkMutant(const LinkKind& kind, const std::string& target, const std::string& item,
                     const std::string& file) {
    const auto add = [&](const std::string& line) {
      there(cat("cat >>", file, " <<'END'\n\n", line, "\nEND"));
    };
    std::string line = kind.line.str();
    for (const auto& [mark, value] : {std::pair("<target>", target), std::pair("<item>", item),
                                      std::pair("<typo>", item + StringRef(item).take_back().str())})
      line = llvm::join(llvm::split(line, mark), value);
    add(line);
    const Result gate = there("cmake --build gated");
    Tally& tally = tallies_[kind.name.str()];
    ++tally.mutants;
    if (gate.status == 0) return;
    ++tally.broken;
    if (llvm::any_of(kind.rightCauses,
                     [&](StringRef cause) { return StringRef(detailOf(gate, "cause")).ends_with(cause); })) {
      ++tally.rightCause;
    } else {
      std::cout << "without the right cause: " << line << "\n"
                << StringRef(gate.output).take_back(1500).str();
    }
    const std::string fix = detailOf(gate, "fix");
    if (fix.empty()) return;
    // A project may list its sources through variables and globs, which no edit of one line reaches.
    if (fix == cat("remove ", fileName(item), " from the sources of target ", target)) {
      add(cat("mutate_remove(", target, " SOURCES \"", item, "\")"));
    } else if (fix.starts_with("add the source file that defines main")) {
      add(cat("target_sources(", target, " PRIVATE \"", item, "\")"));
    } else {
      EXPECT_TRUE(applyToFiles(gate, work_ + "/gated")) << line << "\n" << fix;
    }
    EXPECT_THAT(there(kBuildAndLoad), AllOf(Exits(0), Lacks("error["))) << "a wrong fix: " << line << "\n"
                                                                        << fix;
  }

  void mutateOne(const SourcePackage& package, const std::string& options) {
    unpack(package);
    const std::string common =
        configuring(package) + options +
        R"(-G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_INSTALL_PREFIX=/opt/mutant )"
        R"(-DCMAKE_INSTALL_LIBDIR=lib '-DCMAKE_INSTALL_RPATH=$ORIGIN/../lib' "-DCMAKE_PROJECT_INCLUDE=$SOURCE_DIR/tests/peers/Mutate.cmake" )";
    ASSERT_THAT(there("rm -rf plain gated; " + common + "-B plain; " + common +
                      "-B gated -DLINKPROOF_INSTALL_TEST=ON" + verifyAll()),
                IsSilent());
    ASSERT_THAT(there(kJudge), Exits(0)) << package.name;
    ASSERT_THAT(there(kGate), IsSilent()) << package.name;

    const std::string offered = there(kListHidable).output;
    std::mt19937 random(setting("LINKPROOF_TEST_SEED", 1));
    const Kind kinds[] = {{"source", 8, {"[source-not-compiled]", "[key-function-missing]"}},
                          {"link", 4, {"[library-not-linked]"}},
                          {"hide", 5, {"[hidden-visibility]"}},
                          {"rpath", 3, {"error[library-not-found]", "[run-path-missing]"}},
                          {"arch", 2, {"error[arch-not-propagated]"}}};
    for (const Kind& kind : kinds) {
      std::vector<StringRef> mutations = lines(offered);
      llvm::erase_if(mutations, [&](StringRef line) { return line.split('|').first != kind.name; });
      for (size_t tried = 0; tried < kind.perProject && !mutations.empty(); ++tried) {
        std::swap(mutations[random() % mutations.size()], mutations.back());
        tryMutant(package, kind, mutations.back().str(), /*lenient=*/random() % 2 == 0);
        mutations.pop_back();
      }
    }
  }

  void tryMutant(const SourcePackage& package, const Kind& kind, const std::string& mutation, bool lenient) {
    const std::string option =
        cat(" '-DMUTATION=", mutation, "' -DLENIENT=", lenient ? "ON" : "OFF", " 2>&1\n");
    const Result truth = there("cmake plain >/dev/null" + option + kJudge);
    if (StringRef(truth.output).contains("uncompilable")) return;
    const Result gate = there("cmake gated" + option + kGate);
    Tally& tally = tallies_[kind.name.str()];
    ++tally.mutants;
    if (truth.status == 0) {
      EXPECT_THAT(gate, Exits(0)) << "a false alarm: " << package.name << " " << mutation;
      return;
    }
    ++tally.broken;
    EXPECT_THAT(gate, Fails("error[")) << "a miss: " << package.name << " " << mutation << "\n" << truth;
    if (llvm::any_of(kind.rightCauses,
                     [&](StringRef cause) { return StringRef(gate.output).contains(cause); })) {
      ++tally.rightCause;
    } else {
      std::cout << "without the right cause: " << package.name << " " << mutation << "\n";
    }
  }

  std::map<std::string, Tally> tallies_;
};

TEST_F(Mutants, OfCompressorsAndCodecs) {
  mutate({"brotli", "libpng1.6", "libzstd", "lz4", "libuv1"}, "");
}

// Under other names, so that no library of this machine can stand in for one that is lost.
TEST_F(Mutants, OfParsers) {
  mutate({"cjson", "expat", "gflags", "jansson", "libyaml", "tinyxml2", "yaml-cpp"},
         "-DCMAKE_NONE_POSTFIX=-mutant ");
}

std::vector<LinkKind> linkKinds() {
  return {{"duplicate", "source", 3, R"(mutate_duplicate(<target> "<item>"))", {"[source-compiled-twice]"}},
          {"typo",
           "link",
           3,
           "mutate_remove(<target> LINK_LIBRARIES <item>)\nmutate_remove(<target> INTERFACE_LINK_LIBRARIES "
           "<item>)\n"
           "if(TARGET <item>)\ntarget_include_directories(<target> PRIVATE "
           "$<TARGET_PROPERTY:<item>,INTERFACE_INCLUDE_DIRECTORIES>)\nendif()\n"
           "set_property(TARGET <target> APPEND PROPERTY LINK_LIBRARIES <typo>)",
           {"[library-name-wrong]", "[library-not-needed]"}},
          {"pic",
           "source",
           2,
           "set_target_properties(<target> PROPERTIES POSITION_INDEPENDENT_CODE OFF)",
           {"[not-position-independent]"}},
          {"lto",
           "source",
           3,
           "mutate_remove(<target> SOURCES \"<item>\")\ntarget_compile_options(<target> PRIVATE -flto)\n"
           "target_link_options(<target> PRIVATE -flto LINKER:--no-undefined)",
           {"[source-not-compiled]", "[main-missing]"}}};
}

TEST_F(Mutants, WhoseLinksFailWithGcc) {
  breakLinks({"brotli", "cjson", "expat", "libyaml"}, "-DCMAKE_NONE_POSTFIX=-mutant ", linkKinds());
}

TEST_F(Mutants, WhoseLinksFailWithClangAndLld) {
  breakLinks({"gflags", "jansson", "libyaml", "lz4"},
             "-DCMAKE_NONE_POSTFIX=-mutant -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 "
             "-DCMAKE_{EXE,SHARED}_LINKER_FLAGS=-fuse-ld=lld ",
             linkKinds());
}

TEST_F(Mutants, WhoseLinksFailWithMinGw) {
  breakLinks({"libyaml"}, kMinGw,
             {{"export", "source", 8, R"(mutate_drop_exports(<target> "<item>"))", {"[hidden-visibility]"}}});
}

}  // namespace
}  // namespace linkproof
