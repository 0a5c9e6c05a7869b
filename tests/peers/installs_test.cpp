// Real projects must install under VerifyAll.cmake with no finding. Then each gets faults, which the install
// must catch, and the printed fix must repair. Real programs and the real loader are the judges.
#include "base/text.h"
#include "support/real_projects.h"

namespace linkproof {
namespace {

struct Dependency {
  std::string function;
  std::string library;
  std::string package;
  std::string target;
};

const Dependency kDependencies[] = {{"BZ2_bzlibVersion", "bz2", "BZip2", "BZip2::BZip2"},
                                    {"lzma_version_string", "lzma", "LibLZMA", "LibLZMA::LibLZMA"},
                                    {"xmlInitParser", "xml2", "LibXml2", "LibXml2::LibXml2"},
                                    {"curl_version", "curl", "CURL", "CURL::libcurl"}};

/// The static library of each project that gets faults, and the `.pc` file of it.
const std::map<std::string, std::pair<std::string, std::string>> kSeeded = {
    {"libuv1", {"uv_a", "libuv-static"}},   {"expat", {"expat", "expat"}},
    {"jansson", {"jansson", "jansson"}},    {"libzstd", {"libzstd_static", "libzstd"}},
    {"lz4", {"lz4_static", "liblz4"}},      {"pugixml", {"pugixml-static", "pugixml"}},
    {"tinyxml2", {"tinyxml2", "tinyxml2"}}, {"yaml-cpp", {"yaml-cpp", "yaml-cpp"}}};

/// A file of each project that needs the project's shared library.
const std::map<std::string, std::string> kPrograms = {{"brotli", "lib/libbrotlienc.so"},
                                                      {"expat", "bin/xmlwf"},
                                                      {"libpng1.6", "bin/pngfix"},
                                                      {"libzstd", "bin/zstd"}};

class CorpusInstalls : public WithRealProjects {
 protected:
  /// Appends to the end of the project, which then builds only what that changes.
  void seed(const std::string& lines) const {
    write("seed.cmake", "cmake_policy(SET CMP0079 NEW)\n" + lines + "\n");
  }

  Result install() const {
    return there(
        "cmake out >/dev/null; cmake --build out >/dev/null; rm -rf stage; DESTDIR=$PWD/stage cmake "
        "--install out");
  }

  /// In the prefix that it was configured for, where real users can find it.
  Result installForUsers() const {
    return there("cmake out >/dev/null; cmake --build out >/dev/null; rm -rf prefix; cmake --install out");
  }

  std::string realUser(const std::string& call) const {
    return StringRef(there("shopt -s extglob\n. \"$SOURCE_DIR/tests/support/real_users.sh\"\n" + call).output)
        .trim()
        .str();
  }

  std::string pathOf(const std::string& pattern) const {
    return sh("printf %s \"$(find " + work_ + "/prefix " + pattern + " | head -n 1)\"");
  }

  std::string configFile() const { return pathOf("-iname '*config.cmake'"); }
  bool cmakeUserLinks() const {
    return realUser(cat("cmake_user ", configFile(), " $PWD/prefix")) == "links";
  }

  /// The part of the first fix from `start` up to and with `end`.
  static std::string fixIn(const Result& result, StringRef start, StringRef end) {
    for (const StringRef line : lines(result.output)) {
      const size_t at = line.starts_with("fix ") ? line.find(start) : StringRef::npos;
      if (at != StringRef::npos)
        return line.slice(at, end.empty() ? line.size() : line.find(end, at) + end.size()).str();
    }
    return "";
  }

  void count(const std::string& name, const Result& broken, const testing::Matcher<Result>& caught,
             bool isRepaired) {
    EXPECT_THAT(broken, caught) << name;
    ++mutants_;
    repaired_ += isRepaired ? 1 : 0;
    if (!isRepaired)
      std::cout << "not repaired: " << name << "\n" << broken.output.substr(broken.output.find("Verifying"));
  }

  void seedExports(const std::string& name, const std::string& target, const Dependency& dependency) {
    // Only the export is under trial, and the project's own programs must go on linking.
    const std::string base = cat("target_sources(", target, " PRIVATE [[", work_, "/seeded.c]])\n",
                                 "set_source_files_properties([[", work_, "/seeded.c]] TARGET_DIRECTORY ",
                                 target, " PROPERTIES LANGUAGE ${LANGUAGE} COMPILE_OPTIONS -w)\n");
    there(cat("printf '%s\\n' '#ifdef __cplusplus' 'extern \"C\"' '#endif' 'void ", dependency.function,
              "(void); __attribute__((visibility(\"default\"))) void seeded(void) { ", dependency.function,
              "(); }' >seeded.c; cmake out '-DLINKPROOF_OPTIONS=IGNORE;consumer-fails:*.pc' >/dev/null"));
    const auto passes = [&](const Result& result) {
      return testing::Value(result, IsSilent()) && cmakeUserLinks();
    };
    const auto linking = [&](const std::string& item) {
      return cat("set_property(TARGET ", target, " APPEND PROPERTY INTERFACE_LINK_LIBRARIES ", item, ")\n");
    };

    seed(base);
    Result broken = installForUsers();
    EXPECT_FALSE(cmakeUserLinks()) << name;
    seed(base + fixIn(broken, "target_link_libraries", ")"));
    count(name + " forgets a library", broken, Fails("error[consumer-fails]", dependency.function),
          passes(installForUsers()));

    there(cat("cp /usr/lib/$(gcc -print-multiarch)/lib", dependency.library, ".so out/libvendored.so"));
    const std::string vendored = work_ + "/out/libvendored.so";
    seed(base + linking(vendored));
    broken = installForUsers();
    seed(cat(base, "install(FILES ", vendored, " DESTINATION lib)\n",
             linking(fixIn(broken, "$<BUILD_INTERFACE", ">") + " " +
                     fixIn(broken, "$<INSTALL_INTERFACE", ".so>"))));
    count(name + " leads into its build tree", broken, Fails("inside the build tree"),
          passes(installForUsers()));

    seed(cat(base, "find_package(", dependency.package, " REQUIRED)\n", "set_property(TARGET ",
             dependency.target, " PROPERTY IMPORTED_GLOBAL TRUE)\n", linking(dependency.target)));
    broken = installForUsers();
    write("lines", fixIn(broken, "include(", ")") + "\n" + fixIn(broken, "find_dependency(", ")") + "\n");
    sh(cat("cat lines ", configFile(), " >config; cp config ", configFile()));
    count(name + " does not find a dependency", broken, Fails("error[consumer-fails]", dependency.target),
          passes(there("linkproof consumers prefix --ignore 'consumer-fails:*.pc'")));
  }

  /// The installed archive now calls `dependency`, and its `.pc` file does not know.
  void seedPcFile(const std::string& name, const std::string& module, const Dependency& dependency) {
    const std::string file = pathOf("-name " + module + ".pc");
    const auto consumers = [&] { return there("linkproof consumers " + file); };
    const auto passes = [&] {
      return testing::Value(consumers(), IsSilent()) &&
             StringRef(realUser(cat("pc_user ", file, " $PWD/prefix/lib"))).starts_with("links");
    };
    Result broken = consumers();
    write("line", fixIn(broken, "Libs.private: ", "") + "\n");
    sh(cat("{ grep -v ^Libs.private ", file, "; cat line; } >healthy.pc; cp healthy.pc ", file));
    count(name + " lacks Libs.private", broken, Exits(1, dependency.function), passes());

    sh(cat("sed -E '/^Libs:/ s,-L[^ ]+,-L/opt/elsewhere/lib,' healthy.pc >", file));
    broken = consumers();
    sh(cat("sed -i -E '/^Libs:/ s,-L[^ ]+,", StringRef(fixIn(broken, "-L", " ")).trim(), ",' ", file));
    count(name + " has a wrong -L", broken, Exits(1, "no -L in Libs"), passes());

    sh(cat("sed -E '/^Cflags:/ s,$, -I", work_, "/out,' healthy.pc >", file));
    broken = consumers();
    sh(cat("sed -i 's,", work_, "/out,", fixIn(broken, "${", "}"), ",' ", file));
    count(name + " has -I into its build tree", broken, Exits(1, "inside the build tree"), passes());
  }

  // This machine has libraries of the same names, and to load one of those is only a warning.
  void seedRunPaths(const std::string& name, const std::string& program) {
    there("cmake out -DLINKPROOF_OPTIONS=STRICT >/dev/null");
    const auto loadsItsOwn = [&] {
      return there(cat("ldd $PWD/prefix/", program, " >loaded; grep -q \"$PWD/prefix\" loaded; ",
                       "test -z \"$(grep -F \"$(ls prefix/lib)\" loaded | grep -v \"$PWD/prefix\")\""))
                 .status == 0;
    };
    for (const std::string& path : {std::string(), std::string("$ORIGIN/lib"), work_ + "/out"}) {
      seed("");
      there("cmake out '-DCMAKE_INSTALL_RPATH=" + path + "' >/dev/null");
      const Result broken = installForUsers();
      EXPECT_FALSE(loadsItsOwn()) << name;
      std::string fixes;
      for (const StringRef line : lines(broken.output))
        fixes += fixIn({0, line.str()}, "set_property", ")") + "\n";
      seed(fixes);
      const bool isSilent = testing::Value(installForUsers(), IsSilent());
      count(cat(name, " has the run path '", path, "'"), broken, Fails("INSTALL_RPATH"),
            isSilent && loadsItsOwn());
    }
  }

  /// First staged for a system prefix, as a packager does.
  void buildAndInstall(const SourcePackage& package, const std::string& options) {
    seed("");
    ASSERT_THAT(there("rm -rf out; " + configuring(package) + "-B out -DCMAKE_INSTALL_LIBDIR=lib " +
                      verifyAll() + options),
                Exits(0));
    EXPECT_THAT(install(), AllOf(IsSilent(), Exits(0, "Verifying the installed files")))
        << package.name << options;
    there("cmake out -DCMAKE_INSTALL_PREFIX=$PWD/prefix -U 'INSTALL_*_DIR' -U 'LIB_INSTALL_DIR' >/dev/null");
  }

  size_t mutants_ = 0;
  size_t repaired_ = 0;
};

TEST_F(CorpusInstalls, AreSilentAndEachSeededFaultIsCaught) {
  const char* only = std::getenv("LINKPROOF_TEST_PROJECT");
  size_t index = 0;
  for (const SourcePackage& package : sourcePackages(only != nullptr ? Strings{only} : Strings())) {
    unpack(package);
    write("end.cmake",
          "get_property(LANGUAGE GLOBAL PROPERTY ENABLED_LANGUAGES)\nlist(GET LANGUAGE 0 LANGUAGE)\n"
          "include([[" +
              root_ + "/seed.cmake]])\n");
    sh(cat("(echo; cat end.cmake) >>", work_, "/source/", package.top, "/CMakeLists.txt"));

    buildAndInstall(package, "");
    if (kPrograms.contains(package.name)) seedRunPaths(package.name, kPrograms.at(package.name));
    buildAndInstall(package, kStaticOptions);
    if (!kSeeded.contains(package.name)) continue;
    const Dependency& dependency = kDependencies[index++ % std::size(kDependencies)];
    seedExports(package.name, kSeeded.at(package.name).first, dependency);
    seedPcFile(package.name, kSeeded.at(package.name).second, dependency);
  }
  std::cout << mutants_ << " mutants, " << repaired_ << " repaired\n";
  if (only == nullptr) {
    EXPECT_EQ(mutants_, 60U);
  }
  EXPECT_GE(repaired_ * 10, mutants_ * 9);
}

}  // namespace
}  // namespace linkproof
