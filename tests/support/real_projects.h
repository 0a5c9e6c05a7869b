// Real CMake projects, which scripts/fetch-corpus downloads to LINKPROOF_TEST_CORPUS.
#pragma once

#include <stdexcept>

#include "support/consumer.h"

namespace linkproof {

struct SourcePackage {
  std::string name;
  std::string top;  ///< the directory of its top CMakeLists.txt
  std::string options;
};

/// The options choose shared libraries, and leave out what needs a download, takes minutes, or does not
/// compile with Debian's patches.
inline std::vector<SourcePackage> sourcePackages(const std::vector<std::string>& names) {
  const SourcePackage all[] = {
      {"brotli", ".", ""},
      {"cjson", ".", "-DENABLE_CJSON_UTILS=ON -DENABLE_CJSON_TEST=OFF -DENABLE_CUSTOM_COMPILER_FLAGS=OFF"},
      {"expat", "expat", "-DEXPAT_BUILD_TESTS=OFF -DEXPAT_BUILD_DOCS=OFF -DEXPAT_DTD=OFF"},
      {"gflags", ".", ""},
      {"google-glog", ".", "-DBUILD_TESTING=OFF -DWITH_GTEST=OFF"},
      {"jansson", ".", "-DJANSSON_BUILD_SHARED_LIBS=ON -DJANSSON_BUILD_DOCS=OFF -DJANSSON_WITHOUT_TESTS=ON"},
      {"libpng1.6", ".", "-DPNG_STATIC=OFF -DPNG_TESTS=OFF"},
      {"libuv1", ".", "-DBUILD_TESTING=OFF"},
      {"libyaml", ".", "-DBUILD_TESTING=ON"},
      {"libzstd", "build/cmake",
       "-DZSTD_BUILD_STATIC=OFF -DZSTD_PROGRAMS_LINK_SHARED=ON -DZSTD_LEGACY_SUPPORT=OFF"},
      {"lz4", "build/cmake", ""},
      {"pugixml", ".", ""},
      {"tinyxml2", ".", ""},
      {"yaml-cpp", ".", "-DYAML_CPP_BUILD_TESTS=OFF -DYAML_BUILD_SHARED_LIBS=ON"},
  };
  std::vector<SourcePackage> chosen;
  std::copy_if(std::begin(all), std::end(all), std::back_inserter(chosen), [&](const SourcePackage& package) {
    return names.empty() || std::find(names.begin(), names.end(), package.name) != names.end();
  });
  return chosen;
}

/// What follows a package's own options, to build its static libraries in place of the shared ones.
constexpr const char* kStaticOptions =
    " -DBUILD_SHARED_LIBS=OFF -DEXPAT_SHARED_LIBS=OFF -DJANSSON_BUILD_SHARED_LIBS=OFF -DPNG_STATIC=ON "
    "-DPNG_SHARED=OFF"
    " -DZSTD_BUILD_STATIC=ON -DZSTD_BUILD_SHARED=OFF -DZSTD_PROGRAMS_LINK_SHARED=OFF "
    "-DYAML_BUILD_SHARED_LIBS=OFF ";

/// Projects with plugins or language bindings, which the options turn on. They leave out what takes minutes.
inline SourcePackage pluginPackage(const std::string& name) {
  // The Python that Debian's headers and NumPy are for, whatever comes first in PATH.
  const std::string python = "-DCMAKE_PROGRAM_PATH=/usr/bin -DPYTHON_EXECUTABLE=/usr/bin/python3 ";
  const SourcePackage all[] = {
      {"libcomps", "libcomps", python + "-DENABLE_TESTS=OFF -DENABLE_DOCS=OFF"},
      {"libjpeg-turbo", ".",
       "-DWITH_JAVA=ON -DWITH_SIMD=OFF -DENABLE_STATIC=OFF "
       R"sh(-DJAVA_HOME="$(realpath "$(command -v javac)" | sed 's,/bin/javac$,,')")sh"},
      {"libsolv", ".",
       "-DENABLE_PYTHON3=ON -DENABLE_PERL=ON -DENABLE_RUBY=ON -DENABLE_TCL=ON "
       R"sh(-DRUBY_CONFIG_INCLUDE_DIR="$(ruby -e 'print RbConfig::CONFIG["rubyarchhdrdir"]')")sh"},
      {"lua-cjson", ".", ""},
      {"mosquitto", ".", "-DWITH_TLS=OFF -DWITH_CJSON=OFF -DWITH_CLIENTS=OFF -DDOCUMENTATION=OFF"},
      {"nlopt", ".", python + "-DNLOPT_OCTAVE=OFF -DNLOPT_MATLAB=OFF"},
      {"pam-wrapper", ".", python},
      {"pybind11", "tests/test_cmake_build/subdirectory_function",
       python + R"("-Dpybind11_SOURCE_DIR=$PWD/source")"},
      {"tcmu", ".", "-Dwith-glfs=OFF -Dwith-rbd=OFF -Dwith-tcmalloc=OFF -DBUILD_SHARED_LIBS=OFF"},
      {"weechat", ".",
       "-DENABLE_{NCURSES,NLS,BUFLIST,EXEC,FIFO,FSET,IRC,LOGGER,RELAY,SCRIPT,SPELL,TRIGGER,TYPING,XFER}=OFF "
       "-DENABLE_{PERL,PYTHON,RUBY,TCL,GUILE,PHP}=OFF"},
  };
  for (const SourcePackage& package : all) {
    if (package.name == name) return package;
  }
  throw std::runtime_error("no such project: " + name);
}

/// Several of them cannot be built in a path with a space, so they get a directory beside the sandbox.
class WithRealProjects : public Consumer {
 protected:
  WithRealProjects() : work_(sh("printf %s \"$(mktemp -d)\"")) {}
  ~WithRealProjects() override { run("rm -rf " + work_); }

  Result there(const std::string& script) const { return run("cd " + work_ + "\n" + script); }

  /// Into `source`, because some write there when they are configured.
  void unpack(const SourcePackage& package) const {
    sh("cd " + work_ +
       "; rm -rf source; cp -r \"${LINKPROOF_TEST_CORPUS:?run scripts/fetch-corpus}\"/projects/" +
       package.name + "-[0-9]*/ source");
  }

  static std::string configuring(const SourcePackage& package) {
    return "cmake -S source/" + package.top + " -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=None " +
           package.options + " ";
  }

  std::string work_;
};

}  // namespace linkproof
