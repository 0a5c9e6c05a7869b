#include "report/topics.h"

#include <llvm/Support/Format.h>

namespace linkproof {

void writeTopic(const Topic& topic, llvm::raw_ostream& out) {
  const std::optional<Rule> rule = ruleNamed(topic.name);
  out << topic.name << " (" << (rule ? severitiesOf(*rule) : "a cause of symbol-unresolved") << ")\n  "
      << topic.meaning << "\n  Example: " << topic.example << "\n  Fix: " << topic.fix << "\n";
}

void writeTopicList(llvm::raw_ostream& out) {
  for (const auto& [heading, topics] : {std::pair("Rules:\n", rules()), std::pair("\nCauses:\n", causes())}) {
    out << heading;
    for (const Topic& topic : topics)
      out << "  " << llvm::left_justify(topic.name, 27) << topic.meaning.split(". ").first.rtrim('.') << "\n";
  }
}

void writeTopicsAsMarkdown(llvm::raw_ostream& out) {
  out << "# Rules and causes\n\n"
         "<!-- Made by `linkproof explain --markdown` from verifier/finding/topics.cpp. -->\n\n"
         "A finding has one of three severities.\n\n"
         "- **error**: the loader refuses the file, a call will abort, or the file lacks what was asked "
         "for.\n"
         "- **warning**: it loads, but by luck or with baggage.\n"
         "- **unverified**: the facts were not at hand, such as an SDK or the host. The finding has the rule "
         "that could not\n"
         "  be checked, and says what would settle it.\n\n"
         "Only errors fail a run, unless it is strict.\n\n## Rules\n";
  const auto write = [&](const Topic& topic) {
    out << "\n### " << topic.name << "\n\n" << topic.meaning << "\n\n";
    if (const auto rule = ruleNamed(topic.name)) out << "- Severity: " << severitiesOf(*rule) << ".\n";
    out << "- Example: " << topic.example << "\n- Fix: " << topic.fix << "\n";
  };
  llvm::for_each(rules(), write);
  out << "\n## Causes\n\nAn unresolved symbol gets the first of these that has evidence, or no cause at "
         "all.\n";
  llvm::for_each(causes(), write);
}

}  // namespace linkproof
