// The user's word on findings: what to ignore, and what fails the run.
#pragma once

#include <llvm/Support/GlobPattern.h>

#include <deque>

#include "finding/finding.h"

namespace linkproof {

class Policy {
 public:
  Error allowUndefined(StringRef glob);
  /// `RULE` or `RULE:GLOB`.
  Error ignore(StringRef argument);

  /// By its raw, its plain or its demangled name.
  bool allows(StringRef rawSymbol) const;

  bool ignoresAnything() const { return !ignored_.empty(); }
  bool ignores(const Finding& finding) const;
  void dropIgnored(Findings& findings) const;
  /// Drops what is ignored and what is said twice, and puts the rest in a fixed order.
  void apply(Findings& findings) const;
  bool fails(const Findings& findings) const;

  bool strict = false;
  bool warnOnly = false;

 private:
  struct Glob {
    std::string text;
    std::optional<llvm::GlobPattern> pattern;  ///< points into `text`

    bool matches(StringRef name) const {
      return !name.empty() && (name == text || (pattern && pattern->match(name)));
    }
  };

  Error addGlob(StringRef text, std::deque<Glob>& globs);

  std::deque<Glob> allowed_;
  std::deque<Glob> ignored_;
  std::vector<Rule> ignoredRules_;  ///< one for each of `ignored_`
};

}  // namespace linkproof
