// A directory in which a test builds its inputs with real tools, and runs the verifier on them.
#pragma once

#include <gmock/gmock.h>
#include <llvm/Support/JSON.h>

#include <string>

namespace linkproof {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// The status of a program that its loader could not start.
constexpr int kNotStarted = -1;

struct Result {
  int status = 0;
  std::string output;  ///< standard output and standard error

  friend std::ostream& operator<<(std::ostream& out, const Result& result) {
    return out << "exit " << result.status << "\n" << result.output;
  }
};

/// Matches a result with this status whose output has every one of `parts`.
template <class... Parts>
testing::Matcher<Result> Exits(int status, const Parts&... parts) {
  return AllOf(testing::Field("status", &Result::status, status),
               testing::Field("output", &Result::output, AllOf(testing::_, HasSubstr(parts)...)));
}

/// The same for any failure that a tool itself reports. One that is missing or was killed does not match.
template <class... Parts>
testing::Matcher<Result> Fails(const Parts&... parts) {
  return AllOf(testing::Field("status", &Result::status, AllOf(testing::Gt(0), testing::Lt(126))),
               testing::Field("output", &Result::output, AllOf(testing::_, HasSubstr(parts)...)));
}

inline testing::Matcher<Result> Lacks(const std::string& part) {
  return testing::Field("output", &Result::output, Not(HasSubstr(part)));
}

/// Passes, and shows no finding.
inline testing::Matcher<Result> IsSilent() {
  return AllOf(Exits(0), Lacks("error["), Lacks("warning["), Lacks("unverified["));
}

class Sandbox : public testing::Test {
 protected:
  Sandbox();
  ~Sandbox() override;

  /// Runs a bash script that can call the functions of tools.sh. It stops at the first failure, in a pipe
  /// too.
  Result run(const std::string& script) const;
  /// The same, for a script that must succeed. If it does not, the test ends.
  std::string sh(const std::string& script) const;
  void write(const std::string& path, const std::string& text) const;
  std::string read(const std::string& path) const;

  /// The JSON of `linkproof check ARGUMENTS`. The test ends if there is none, or if the exit status
  /// disagrees.
  llvm::json::Object report(const std::string& arguments) const;
  /// The distinct findings of `linkproof check ARGUMENTS`, each as "severity rule [cause]", joined by "; ".
  /// It is empty only if all was checked and nothing was found.
  std::string verdict(const std::string& arguments) const;
  /// How many imports had each fate, as "2 bound, 1 missing".
  std::string imports(const std::string& arguments) const;
  Result check(const std::string& arguments) const { return run("linkproof check " + arguments); }

  std::string root_;  ///< has a space in it
};

/// A number from the environment.
unsigned setting(const char* name, unsigned otherwise);

}  // namespace linkproof
