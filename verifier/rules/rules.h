// Each rule is defined in one file, with its text and its check, and listed in rules.def.
#pragma once

#include "verdict/verdict.h"

namespace linkproof {

#define RULE(name) extern const Rule name;
#define CHECK(name) void name(const Verdict& verdict, Findings& findings);
#include "rules/rules.def"

llvm::ArrayRef<const Rule*> allRules();

/// An error suggests the nearest name.
Expected<const Rule*> ruleNamed(StringRef name);

/// In no order that matters: findings are sorted afterwards.
Findings runRules(const Verdict& verdict);

}  // namespace linkproof
