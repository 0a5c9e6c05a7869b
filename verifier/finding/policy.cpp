#include "finding/policy.h"

#include "base/path.h"
#include "finding/topics.h"
#include "image/demangle.h"

namespace linkproof {

// `operator[](int)` is no valid pattern, and is still a name that a user may paste.
Error Policy::addGlob(StringRef text, std::deque<Glob>& globs) {
  Glob& glob = globs.emplace_back(Glob{text.str(), std::nullopt});
  Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(glob.text);
  if (pattern) {
    glob.pattern = std::move(*pattern);
    return Error::success();
  }
  const std::string cause = llvm::toString(pattern.takeError());
  return text.contains("[]") ? Error::success() : failure("'", text, "' is not a valid pattern: ", cause);
}

Error Policy::allowUndefined(StringRef glob) {
  return addGlob(glob, allowed_);
}

Error Policy::ignore(StringRef argument) {
  const auto [name, glob] = argument.split(':');
  const std::optional<Rule> rule = ruleNamed(name);
  if (!rule) return unknownTopic("rule", name, topicNames(rules()));
  ignoredRules_.push_back(*rule);
  return addGlob(glob.empty() ? "*" : glob, ignored_);
}

bool Policy::allows(StringRef rawSymbol) const {
  if (allowed_.empty()) return false;
  const std::string name = demangled(rawSymbol);
  return llvm::any_of(allowed_, [&](const Glob& glob) {
    return glob.matches(rawSymbol) || glob.matches(name) ||
           (rawSymbol.starts_with("_") && glob.matches(rawSymbol.substr(1)));
  });
}

bool Policy::ignores(const Finding& finding) const {
  return llvm::any_of(llvm::zip(ignoredRules_, ignored_), [&](const auto& entry) {
    const auto& [rule, glob] = entry;
    const StringRef plain = StringRef(finding.rawSymbol).substr(finding.rawSymbol.starts_with("_") ? 1 : 0);
    const StringRef names[] = {
        finding.file,   fileName(finding.file), finding.library, fileName(finding.library),
        finding.symbol, finding.rawSymbol,      plain,           finding.diskPath,
        finding.aspect};
    return rule == finding.rule() &&
           llvm::any_of(names, [&glob = glob](StringRef name) { return glob.matches(name); });
  });
}

void Policy::dropIgnored(Findings& findings) const {
  llvm::erase_if(findings, [&](const Finding& finding) { return ignores(finding); });
}

void Policy::apply(Findings& findings) const {
  dropIgnored(findings);
  const auto key = [](const Finding& finding) {
    return std::tuple(finding.severity, finding.identity(), finding.fault);
  };
  // Several processes may meet one fault and word it differently, so the wording picks which is kept.
  llvm::sort(findings, [&](const Finding& left, const Finding& right) {
    if (key(left) != key(right)) return key(left) < key(right);
    return std::pair(left.message(), left.fix) < std::pair(right.message(), right.fix);
  });
  findings.erase(llvm::unique(findings, [&](const Finding& left,
                                            const Finding& right) { return key(left) == key(right); }),
                 findings.end());
  for (Finding& finding : findings) {
    if (warnOnly && finding.severity == Severity::Error) finding.severity = Severity::Warning;
  }
}

bool Policy::fails(const Findings& findings) const {
  return !warnOnly && llvm::any_of(findings, [&](const Finding& finding) {
    return strict || finding.severity == Severity::Error;
  });
}

}  // namespace linkproof
