// The user's word on findings: what to ignore or accept, and what fails the run.
#pragma once

#include "finding/acceptance.h"

namespace linkproof {

class Policy {
 public:
  Error allowUndefined(StringRef glob) { return addGlob(glob, allowed_); }
  Error provide(StringRef glob) { return addGlob(glob, provided_); }
  Error exclude(StringRef glob);
  /// With no `glob`, the whole rule.
  Error ignore(const Rule& rule, StringRef glob);

  /// By its raw, its plain or its demangled name.
  bool allows(StringRef rawSymbol) const;
  /// By the name that it is needed under, or the last part of that.
  bool provides(StringRef library) const;

  bool excludesAnything() const { return !excluded_.empty(); }
  /// `below` is the path inside the directory or package that is checked. A directory takes all in it along.
  bool excludes(StringRef below, const std::string& diskPath = "") const;

  /// Whether a finding is ignored. If it is not, this notes in it the entries of the settings that accept it.
  bool drops(Finding& finding) const;
  void applyExceptions(Findings& findings) const;

  /// Drops what is said twice, and puts the rest in a fixed order. Returns those that are accepted, which it
  /// takes out.
  Findings sort(Findings& findings) const;
  bool fails(const Findings& findings) const;

  bool strict = false;
  bool warnOnly = false;
  Acceptances accepted;

 private:
  static Error addGlob(StringRef text, std::vector<Glob>& globs);
  bool ignores(const Finding& finding) const;

  std::vector<Glob> allowed_;
  std::vector<Glob> provided_;
  std::vector<Glob> excluded_;
  std::vector<Glob> ignored_;
  std::vector<const Rule*> ignoredRules_;  ///< one for each of `ignored_`
};

}  // namespace linkproof
