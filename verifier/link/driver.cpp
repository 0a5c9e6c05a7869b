#include "link/driver.h"

#include "link/command_line.h"

namespace linkproof {

Expected<std::vector<Strings>> linkerCommands(const Strings& command, ErrorsOf errorsOf) {
  const std::optional<size_t> driver = findDriver(command);
  Strings question(command.begin() + static_cast<std::ptrdiff_t>(driver.value_or(0)), command.end());
  if (isLinker(question.front())) return std::vector<Strings>{question};
  std::vector<Strings> commands;
  if (!showsItsCommands(question.front())) return commands;
  // The first words of a driver that is not known may be a launcher's.
  question.insert(driver ? question.begin() + 1 : question.end(), "-###");
  Expected<std::string> answer = errorsOf(question);
  if (!answer) return answer.takeError();
  for (const StringRef line : lines(*answer)) {
    Strings words = splitWords(line);
    if (!words.empty() && isLinker(words.front())) commands.push_back(std::move(words));
  }
  return commands;
}

}  // namespace linkproof
