#include "rules/rules.h"

namespace linkproof {

llvm::ArrayRef<const Rule*> allRules() {
  static constexpr const Rule* kRules[] = {
#define RULE(name) &(name),
#define CHECK(name)
#include "rules/rules.def"
  };
  return kRules;
}

Expected<const Rule*> ruleNamed(StringRef name) {
  Strings names;
  for (const Rule* rule : allRules()) {
    if (rule->name == name) return rule;
    names.emplace_back(rule->name);
  }
  return unknownName("rule", name, names);
}

Findings runRules(const Verdict& verdict) {
  Findings findings;
#define RULE(name) \
  if ((name).check != nullptr) (name).check(verdict, findings);
#define CHECK(name) name(verdict, findings);
#include "rules/rules.def"
  return findings;
}

}  // namespace linkproof
