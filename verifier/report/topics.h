// Rules and causes, for a terminal and for docs/rules.md.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "base/error.h"

namespace linkproof {

Error writeTopic(StringRef name, llvm::raw_ostream& out);
void writeTopicList(llvm::raw_ostream& out);
void writeTopicsAsMarkdown(llvm::raw_ostream& out);

}  // namespace linkproof
