// Rules and causes, for a terminal and for docs/rules.md.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "finding/topics.h"

namespace linkproof {

void writeTopic(const Topic& topic, llvm::raw_ostream& out);
void writeTopicList(llvm::raw_ostream& out);
void writeTopicsAsMarkdown(llvm::raw_ostream& out);

}  // namespace linkproof
