#include "build/post_build.h"

#include "tree/tree.h"

namespace linkproof {

Strings postBuildCommands(const Build& build) {
  Strings commands;
  const auto add = [&](StringRef line) {
    for (StringRef command : llvm::split(line, "&&")) {
      command = command.trim();
      if (command != ":" && !command.starts_with("cd ") && !command.contains("-E cmake_symlink_") &&
          !command.contains("--record="))
        commands.push_back(command.str());
    }
  };
  for (const Entry& entry : walk(onDisk(build.binaryDirectory)).files) {
    if (!inTable("*.ninja build.make", fileName(entry.path))) continue;
    const std::optional<std::string> text = readText(onDisk(entry.path));
    if (!text) commands.push_back(entry.path);  // it may hold any
    bool afterLink = false;
    for (StringRef line : text ? piecesOf(*text, '\n') : std::vector<StringRef>()) {
      afterLink = afterLink && line.starts_with("\t");
      if (afterLink || line.consume_front("  POST_BUILD = ")) add(line);
      afterLink = afterLink || line.contains("-E cmake_link_script ");
    }
  }
  return commands;
}

}  // namespace linkproof
