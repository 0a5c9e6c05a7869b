// Each cause is defined beside its code, and listed in causes.def. It answers only with evidence: a wrong
// cause is worse than none.
#pragma once

#include "explain/evidence.h"
#include "finding/rule.h"

namespace linkproof {

struct Question {
  StringRef raw;
  const Evidence& evidence;
  Format format = Format::Elf;
  const Build* build = nullptr;
  const BuildTarget* target = nullptr;      ///< what is being linked or loaded
  const BuildTarget* userTarget = nullptr;  ///< the static library whose member needs the symbol, if one does
  bool leftToLoader = false;                ///< -undefined dynamic_lookup let the link pass
  StringRef arch;
  const Name* given = nullptr;  ///< where a user typed the name, and there is no symbol

  const Name& name() const { return given != nullptr ? *given : evidence.nameOf(raw); }

  /// A CMake line for the target that compiles the code in question, or else the compiler flag.
  std::string advice(StringRef command, StringRef argument, StringRef flag) const {
    const BuildTarget* compiled = userTarget != nullptr ? userTarget : target;
    return compiled != nullptr ? cat(command, "(", compiled->name, " PRIVATE ", argument, ")")
                               : cat("compile with ", flag);
  }
};

struct Explanation {
  std::string found;  ///< the evidence, if it is a definition
  std::string reason;
  std::string fix;  ///< the same for all symbols with this cause, so that the report can group them
  StringRef cause;
  std::string definer;
};

using Answer = std::optional<Explanation>;

/// The best-ranked cause that has evidence.
Answer findCause(const Question& question);

inline std::string foundIn(const Definition& definition) {
  return cat(definition.name->text, " in ", definition.provider->describe());
}

/// Whether a file that lies among the sources of what is linked, and is not compiled, defines the name.
bool isDefinedBesideSources(const Question& question);

#define CAUSE(name) extern const Cause name;
#include "explain/causes.def"

llvm::ArrayRef<const Cause*> symbolCauses();

}  // namespace linkproof
