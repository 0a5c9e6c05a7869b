#include "explain/findings.h"

#include <llvm/ADT/SetVector.h>

namespace linkproof {
namespace {

std::string whatWasSearched(const Question& question) {
  const auto [present, others] =
      question.evidence.searched.get([&] { return question.evidence.filesSearched(); });
  const size_t sources = question.linkedSources().sources.size();
  return cat("the cause was not found: no definition is in the ", counted(present, "file"),
             question.failed != nullptr ? " of the link" : " that it loads",
             sources == 0
                 ? ""
                 : cat(", in ", sources == 1 ? "the source file" : cat("the ", sources, " source files")),
             !others ? " or in any library nearby"
                     : cat(" or in the other libraries of the ",
                           question.build != nullptr ? "build and its " : "", "search path"));
}

}  // namespace

void addExplanation(const Explanation& explanation, const BuildTarget* otherwise, Finding& finding) {
  const Fix& fix = explanation.fix;
  finding.cause = explanation.cause;
  finding.definer = explanation.definer;
  if (finding.linkFailed) finding.culprit = explanation.definer;
  finding.fix = fix.text;
  if (!explanation.found.empty()) finding.details.push_back({"found", explanation.found});
  finding.details.push_back({"cause", cat(explanation.reason, " [", explanation.cause, "]")});
  const BuildTarget* blamed = fix.target != nullptr ? fix.target : otherwise;
  finding.definedAt = fix.line;
  if (blamed != nullptr) {
    static const Memo<const BuildTarget*, SourceLine> known;
    finding.target = blamed->name;
    if (!fix.line) finding.definedAt = known.get(blamed, [&] { return definitionOf(*blamed); });
  }
  if (finding.definedAt)
    finding.details.push_back({"where", cat(finding.definedAt->display(),
                                            blamed != nullptr ? cat(" (target ", blamed->name, ")") : "")});
  finding.group = cat(finding.file, finding.arch, finding.cause, finding.fix);
}

void nameUsers(llvm::ArrayRef<LinkedImage> users, Finding& finding) {
  llvm::SmallSetVector<std::pair<StringRef, StringRef>, 8> seen;
  Strings names;
  for (const LinkedImage& user : users) {
    if (seen.insert({fileName(user.path), fileName(user.image->member)})) names.push_back(user.name());
  }
  if (!names.empty()) finding.details.insert(finding.details.begin() + 1, {"from", abridged(names)});
}

void explainSymbol(Question question, Finding& finding) {
  nameUsers(question.users, finding);
  question.arch = finding.arch;
  if (question.build != nullptr && !question.users.empty()) {
    const LinkedImage& user = question.users.front();
    const BuildTarget* owner = originOf(question.build, user.path, user.image->member).target;
    if (owner != nullptr && owner->type == TargetType::ObjectLibrary && !user.image->member.empty())
      owner = question.build->ownerOf(user.path);
    if (owner != nullptr && owner->type == TargetType::StaticLibrary) question.userTarget = owner;
  }
  if (const Answer answer = findCause(question))
    return addExplanation(*answer, question.failed != nullptr ? question.compiled() : nullptr, finding);
  if (finding.library.empty()) finding.details.push_back({"note", whatWasSearched(question)});
  finding.group = cat(finding.file, finding.arch, finding.fix);
}

}  // namespace linkproof
