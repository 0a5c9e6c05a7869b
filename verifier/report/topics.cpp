#include "report/topics.h"

#include <llvm/Support/Format.h>

#include "explain/causes.h"
#include "rules/load/refusal_causes.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

struct Topic {
  StringRef name;
  StringRef meaning;
  StringRef example;
  StringRef fix;
  StringRef severity;  ///< of a rule
};

struct Chapter {
  const Rule* causesOf;  ///< null for the rules
  std::vector<Topic> topics;

  std::string title() const { return causesOf == nullptr ? "Rules" : cat("Causes of ", causesOf->name); }
};

std::vector<Chapter> chapters() {
  std::vector<Chapter> all = {{nullptr}, {&kSymbolUnresolved}, {&kLoadRefused}};
  const auto topicOf = [](const auto& text) {
    return Topic{text.name, text.meaning, text.example, text.fix};
  };
  for (const Rule* rule : allRules()) all[0].topics.emplace_back(topicOf(*rule)).severity = rule->severity;
  for (const Cause* cause : symbolCauses()) all[1].topics.push_back(topicOf(*cause));
  for (const Cause& cause : refusalCauses()) all[2].topics.push_back(topicOf(cause));
  for (const auto& [rule, causes] :
       {std::pair(&kLibraryNotFound, libraryCauses()), std::pair(&kDuplicateDefinition, duplicateCauses()),
        std::pair(&kInputIncompatible, inputCauses())}) {
    Chapter& chapter = all.emplace_back(Chapter{rule});
    for (const Cause& cause : causes) chapter.topics.push_back(topicOf(cause));
  }
  return all;
}

}  // namespace

Error writeTopic(StringRef name, llvm::raw_ostream& out) {
  Strings names;
  for (const auto& [causesOf, topics] : chapters()) {
    for (const Topic& topic : topics) {
      if (names.emplace_back(topic.name) != name) continue;
      out << name << " (" << (causesOf == nullptr ? topic.severity.str() : cat("a cause of ", causesOf->name))
          << ")\n  " << topic.meaning << "\n  Example: " << topic.example << "\n  Fix: " << topic.fix << "\n";
      return Error::success();
    }
  }
  return unknownName("rule or cause", name, names);
}

void writeTopicList(llvm::raw_ostream& out) {
  for (const Chapter& chapter : chapters()) {
    out << (chapter.causesOf == nullptr ? "" : "\n") << chapter.title() << ":\n";
    for (const Topic& topic : chapter.topics)
      out << "  " << llvm::left_justify(topic.name, 31) << topic.meaning.split(". ").first.rtrim('.') << "\n";
  }
}

void writeTopicsAsMarkdown(llvm::raw_ostream& out) {
  out << R"(# Rules and causes

<!-- Made by `linkproof explain --markdown` from verifier/rules/ and verifier/explain/. -->

A finding has one of three severities.

- **error**: it fails on at least one system that it should run on: any release from its minimum version on.
- **warning**: it works on all of those today, but may break on another machine.
- **unverified**: LinkProof could not check it, because something is not available, such as an SDK or the program
  that loads a plugin. The finding names the rule that was not checked, and says what to provide.

Only errors fail a run, unless you pass `--strict`. An undefined symbol gets the first cause below for which there is
evidence, or no cause at all.
)";
  for (const Chapter& chapter : chapters()) {
    out << "\n## " << chapter.title() << "\n";
    for (const Topic& topic : chapter.topics) {
      out << "\n### " << topic.name << "\n\n" << topic.meaning << "\n\n";
      if (!topic.severity.empty()) out << "- Severity: " << topic.severity << ".\n";
      out << "- Example: " << topic.example << "\n- Fix: " << topic.fix << "\n";
    }
  }
}

}  // namespace linkproof
