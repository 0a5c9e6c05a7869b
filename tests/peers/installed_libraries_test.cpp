// `linkproof consumers` on the libraries of Debian and conda-forge, beside real programs that use them.
#include "base/json.h"
#include "support/sandbox.h"

namespace linkproof {
namespace {

class CorpusLibraries : public Sandbox {
 protected:
  static constexpr const char* kConda =
      "\"${LINKPROOF_TEST_CORPUS:?run scripts/fetch-corpus}\"/conda/linux-64";

  struct Outcome {
    std::string severity = "none";  ///< the worst
    std::string fix;
    Strings names;  ///< of the symbols and libraries that it lacks
  };

  /// One run for all of `files`, as a user would have it.
  std::map<std::string, Outcome> outcomesOf(const std::string& files, const std::string& paths) const {
    write("paths", paths);
    const std::string text =
        sh("mapfile -t paths <paths; finding linkproof consumers --format json \"${paths[@]}\"");
    std::map<std::string, Outcome> outcomes;
    for (const StringRef file : lines(files)) outcomes[file.str()];
    const llvm::json::Object report = llvm::cantFail(parseJsonObject(text));
    for (const llvm::json::Value& value : *report.getArray("findings")) {
      const auto field = [&](StringRef key) {
        return value.getAsObject()->getString(key).value_or("").str();
      };
      // Findings are in order of severity.
      Outcome& outcome = outcomes.at(field("file"));
      if (outcome.severity == "none") outcome = {field("severity"), field("fix")};
      outcome.names.push_back(field("symbol").empty() ? field("library") : field("symbol"));
    }
    return outcomes;
  }

  std::string realUser(const std::string& call) const {
    return StringRef(sh("shopt -s extglob\n. \"$SOURCE_DIR/tests/support/real_users.sh\"\n" + call))
        .trim()
        .str();
  }

  /// An error is the package's own fault if the real tool names the same thing, and nothing is absent.
  void expectAgreement(const std::string& file, const Outcome& outcome, const std::string& user) {
    ++tally_[outcome.severity];
    const std::string log = sh("cat user.log");
    if (outcome.severity == "none") {
      EXPECT_THAT(user, testing::StartsWith("links")) << file << "\n" << log.substr(0, 600);
    } else if (outcome.severity == "unverified") {
      EXPECT_THAT(user, testing::AnyOf("absent", "fails")) << file;
    } else {
      EXPECT_THAT(user, testing::AnyOf("fails", "links-as-c++")) << file << ": " << outcome.fix;
      const auto isNamed = [&](StringRef name) { return !name.empty() && StringRef(log).contains(name); };
      EXPECT_TRUE(llvm::any_of(outcome.names, isNamed)) << file << "\n" << log.substr(0, 600);
    }
  }

  void printTally(const char* what) const {
    for (const auto& [severity, count] : tally_)
      std::cout << what << ": " << count << " " << severity << "\n";
  }

  std::map<std::string, size_t> tally_;
};

TEST_F(CorpusLibraries, EachPcFilesVerdictIsARealLinks) {
  size_t count = 0;
  for (const std::string& directory :
       {std::string("/usr/lib/$(gcc -print-multiarch)"), cat(kConda, "/lib")}) {
    const std::string libdir = sh("printf %s \"$(realpath " + directory + ")\"");
    // pkgconf 1 takes minutes for what requires a recent Abseil.
    const std::string files =
        sh("grep -LE '^Name: "
           "absl|^Requires.*(absl|protobuf|grpc|re2|gpr|google_cloud|arrow|parquet|opentelemetry)' " +
           libdir + "/pkgconfig/*.pc");
    for (const auto& [file, outcome] : outcomesOf(files, files)) {
      expectAgreement(file, outcome, realUser(cat("pc_user ", file, " ", libdir)));
      ++count;
      const size_t line = outcome.fix.find("Libs.private: ");
      if (outcome.severity != "error" || line == std::string::npos) continue;
      // With the printed line, the real link works, or asks for development files that are not installed.
      write("line", outcome.fix.substr(line) + "\n");
      const std::string copy = sh("printf %s \"$(mktemp -d)\"");
      sh(cat("cp -L ", libdir, "/pkgconfig/*.pc ", copy, "; grep -v ^Libs.private ", file, " | cat - line >",
             copy, "/", file.substr(file.rfind('/') + 1)));
      EXPECT_THAT(
          realUser(cat("pc_user ", copy, file.substr(file.rfind('/')), " ", libdir, "; rm -r ", copy)),
          testing::AnyOf("links", "links-as-c++", "absent"))
          << file << ": " << outcome.fix << "\n"
          << read("user.log").substr(0, 600);
    }
  }
  printTally(".pc files");
  EXPECT_GE(count, 150U);
}

TEST_F(CorpusLibraries, EachCMakePackagesVerdictIsARealBuilds) {
  size_t count = 0;
  for (const auto& [root, below] : {std::pair("/usr", "lib/*/cmake"), std::pair(kConda, "lib/cmake")}) {
    const std::string prefix = sh(cat("printf %s \"$(realpath ", root, ")\""));
    // The others have hundreds of targets, or are a dozen of one kind.
    const std::string files =
        sh(cat("find ", prefix, "/", below, " -mindepth 2 -maxdepth 2 -type f -regextype egrep ",
               "-iregex '.*/([^/-]+|[^/]+-[a-z][^/]*)(-[0-9.]+)?/\\1-?config.cmake' | ",
               "grep -vE 'absl|grpc|opentelemetry|aws-cpp-sdk|AWSSDK'"));
    write("files", files);
    for (const auto& [file, outcome] : outcomesOf(files, sh("xargs dirname <files"))) {
      expectAgreement(file, outcome, realUser(cat("cmake_user ", file, " ", prefix)));
      ++count;
    }
  }
  printTally("CMake packages");
  EXPECT_GE(count, 30U);
}

}  // namespace
}  // namespace linkproof
