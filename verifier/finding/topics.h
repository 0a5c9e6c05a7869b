// What each rule and cause means. `linkproof explain`, SARIF and docs/rules.md all come from here.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "base/error.h"
#include "finding/rule.h"

namespace linkproof {

struct Topic {
  StringRef name;
  StringRef meaning;
  StringRef example;
  StringRef fix;
};

llvm::ArrayRef<Topic> rules();
llvm::ArrayRef<Topic> causes();

StringRef ruleName(Rule rule);
std::optional<Rule> ruleNamed(StringRef name);

const Topic* findTopic(llvm::ArrayRef<Topic> topics, StringRef name);
Strings topicNames(llvm::ArrayRef<Topic> topics);

/// "unknown rule 'x'; did you mean 'y'?"
Error unknownTopic(StringRef what, StringRef name, const Strings& known);

}  // namespace linkproof
