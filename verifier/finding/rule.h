// A rule is the name that users know and can ignore. `linkproof explain`, SARIF and docs/rules.md all show
// the text that stands here.
#pragma once

#include "base/text.h"

namespace linkproof {

struct Explanation;
struct Finding;
struct Question;
class Verdict;

enum class Severity : uint8_t {
  Error,       ///< on the evidence, it fails for someone that the input claims to serve
  Warning,     ///< it works for all of them, and is a hazard
  Unverified,  ///< a fact is missing that none of the inputs can supply
};

struct Rule {
  StringRef name;
  StringRef severity;  ///< "error; warning for a delay-loaded DLL"
  StringRef meaning;
  StringRef example;
  StringRef fix;
  void (*check)(const Verdict&, std::vector<Finding>&) = nullptr;  ///< null if other code reports it
};

/// One way to break a rule. It stands in the file that reports it.
struct Fault {
  const Rule& rule;
  Severity severity;
  StringRef headline;  ///< follows the file's name, and states the problem. Each `{}` takes one word of the
                       ///< finding's
};

/// Why a rule was broken.
struct Cause {
  StringRef name;
  StringRef meaning;
  StringRef example;
  StringRef fix;
  std::optional<Explanation> (*explain)(const Question&) = nullptr;  ///< for a cause of an unresolved symbol
};

inline StringRef severityName(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "unverified";
}

}  // namespace linkproof
