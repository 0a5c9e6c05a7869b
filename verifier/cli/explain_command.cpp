// `linkproof explain`: the manual of rules and causes.
#include "cli/commands.h"
#include "report/topics.h"

namespace linkproof {

int runExplain(Session& session) {
  const std::string& name = session.options.topic;
  std::string text;
  llvm::raw_string_ostream out(text);
  if (session.options.markdown) {
    writeTopicsAsMarkdown(out);
  } else if (name.empty()) {
    writeTopicList(out);
  } else if (Error error = writeTopic(name, out)) {
    return complain(std::move(error));
  }
  return deliver(text);
}

}  // namespace linkproof
