// Real CMake projects, which scripts/fetch-corpus downloads to LINKPROOF_TEST_CORPUS.
#pragma once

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
