#include "finding/policy.h"

#include "base/path.h"
#include "image/demangle.h"

namespace linkproof {

Error Policy::addGlob(StringRef text, std::vector<Glob>& globs) {
  Expected<Glob> glob = Glob::create(text);
  if (!glob) return glob.takeError();
  globs.push_back(std::move(*glob));
  return Error::success();
}

Error Policy::exclude(StringRef glob) {
  glob.consume_front("./");
  // `**/` stands for any directories in other tools, or for none. Here a name alone does.
  if (glob.starts_with("**/")) {
    if (Error error = addGlob(glob.substr(3).rtrim('/'), excluded_)) return error;
  }
  return addGlob(glob.rtrim('/'), excluded_);
}

Error Policy::ignore(const Rule& rule, StringRef glob) {
  ignoredRules_.push_back(&rule);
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

bool Policy::provides(StringRef library) const {
  const bool caseBlind = library.ends_with_insensitive(".dll");
  return llvm::any_of(provided_, [&](const Glob& glob) {
    if (!caseBlind) return glob.matches(library) || glob.matches(fileName(library));
    const std::optional<Glob> lower = llvm::expectedToOptional(Glob::create(glob.text().lower()));
    return lower && lower->matches(library.lower());
  });
}

bool Policy::excludes(StringRef below, const std::string& diskPath) const {
  if (excluded_.empty()) return false;
  Strings paths = {below.str()};
  if (!diskPath.empty()) llvm::append_range(paths, accepted.names().spellingsOf(diskPath));
  const auto isExcluded = [&](StringRef name) {
    return llvm::any_of(excluded_, [&](const Glob& glob) { return glob.matches(name); });
  };
  if (llvm::any_of(llvm::split(below, '/'), isExcluded)) return true;
  // Only the directories inside what is checked count.
  return llvm::any_of(paths, [&](StringRef path) {
    for (size_t depth = below.count('/') + 1; depth > 0; --depth, path = parentPath(path)) {
      if (isExcluded(path)) return true;
    }
    return false;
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
    const auto matches = [&glob = glob](StringRef name) { return glob.matches(name); };
    // A library answers to the name of each link beside it, too.
    return rule == finding.rule &&
           (llvm::any_of(names, matches) ||
            (!finding.diskPath.empty() &&
             llvm::any_of(llvm::map_range(accepted.names().spellingsOf(finding.diskPath), fileName),
                          matches)));
  });
}

bool Policy::drops(Finding& finding) const {
  if (ignores(finding)) return true;
  finding.acceptedBy = accepted.entriesFor(finding);
  return false;
}

void Policy::applyExceptions(Findings& findings) const {
  llvm::erase_if(findings, [&](Finding& finding) { return drops(finding); });
}

Findings Policy::sort(Findings& findings) const {
  const auto key = [](const Finding& finding) {
    return std::tuple(!finding.acceptedBy.empty(), finding.severity, finding.identity());
  };
  // Several processes may meet one fault and word it differently, so the wording picks which is kept.
  llvm::sort(findings, [&](const Finding& left, const Finding& right) {
    if (key(left) != key(right)) return key(left) < key(right);
    return std::pair(left.message(), left.fix) < std::pair(right.message(), right.fix);
  });
  findings.erase(llvm::unique(findings, [&](const Finding& left,
                                            const Finding& right) { return key(left) == key(right); }),
                 findings.end());
  const auto first =
      llvm::find_if(findings, [](const Finding& finding) { return !finding.acceptedBy.empty(); });
  Findings taken(std::make_move_iterator(first), std::make_move_iterator(findings.end()));
  findings.erase(first, findings.end());
  for (Finding& finding : findings) {
    if (warnOnly && finding.severity == Severity::Error) finding.severity = Severity::Warning;
  }
  return taken;
}

bool Policy::fails(const Findings& findings) const {
  return !warnOnly && llvm::any_of(findings, [&](const Finding& finding) {
    return strict || finding.severity == Severity::Error;
  });
}

}  // namespace linkproof
