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
  } else {
    const Topic* topic = findTopic(rules(), name);
    if (topic == nullptr) topic = findTopic(causes(), name);
    if (topic == nullptr) {
      Strings names = topicNames(rules());
      llvm::append_range(names, topicNames(causes()));
      return complain(unknownTopic("rule or cause", name, names));
    }
    writeTopic(*topic, out);
  }
  return deliver(text);
}

}  // namespace linkproof
