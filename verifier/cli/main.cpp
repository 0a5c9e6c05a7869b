// Reads the command line, and runs its command.
#include <cstdlib>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/last_resort.h"
#include "cli/option_sources.h"

namespace {

using namespace linkproof;

int run(Session& session) {
  switch (session.options.command) {
    case Command::Accept:
      return runAccept(session);
    case Command::Consumers:
      return runConsumers(session);
    case Command::Link:
      return runLink(session);
    case Command::Needs:
      return runNeeds(session);
    case Command::Why:
      return runWhy(session);
    case Command::Tree:
      return runTree(session);
    case Command::Explain:
      return runExplain(session);
    default:
      return runCheck(session);
  }
}

}  // namespace

int main(int argc, char** argv) {
  installLastResort();
  Expected<Options> options = parseOptions(argumentsOf(argc, argv));
  if (!options) return complain(options.takeError());
  if (!options->message.empty()) return deliver(options->message);
  const Strings command = options->linkCommand;
  std::optional<Program> link;
  if (!command.empty()) {
    if (Error error = Program::find(command).moveInto(link)) return complain(std::move(error));
    protectLink(*link);
  }
  if (options->command == Command::Step) std::_Exit(runStep(*options));
  if (Error error = applySettings(*options)) giveUp(std::move(error));
  Session session(std::move(*options));
  // All output is unbuffered, and unmapping hundreds of files one by one would take a tenth of the run.
  std::_Exit(run(session));
}
