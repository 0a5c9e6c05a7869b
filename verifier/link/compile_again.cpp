#include "link/compile_again.h"

#include <llvm/Support/FileSystem.h>

#include "base/path.h"
#include "link/command_line.h"
#include "link/execute.h"

namespace linkproof {

Recompilation::Recompilation(const Strings& command) : command_(command) {
  const std::optional<size_t> driver = findDriver(command);
  llvm::SmallString<128> created;
  if (!driver || llvm::sys::fs::createUniqueDirectory("linkproof", created)) return;
  directory_ = fromNativePath(created);
  Strings link(command.begin() + static_cast<std::ptrdiff_t>(*driver), command.end());
  Strings compile;
  std::vector<size_t> sources;
  for (size_t index = 0; index < link.size(); ++index) {
    const StringRef word = link[index];
    if (inTable("-c -S -E", word)) command_.clear();
    // The others would write beside the user's files, or change what the other words mean.
    if (inTable("-c -S -E -x* -save-temps* -Wp,* @*", word)) return;
    if (inTable("-o -MF -MT -MQ", word)) {
      ++index;
    } else if (namesSource(word) && link[index - 1] != "-include") {
      sources.push_back(index);
    } else if (!inTable("-M* -o* -Werror*", word)) {
      compile.push_back(word.str());
    }
  }
  llvm::SmallString<128> log;
  if (llvm::sys::fs::createUniqueFile(joinPath(directory_, "log"), log)) return;
  command_.clear();
  for (const size_t index : sources) {
    const std::string own = cat(directory_, "/", index);
    const std::string object = cat(own, "/", fileName(fromNativePath(link[index])), ".o");
    Strings step = compile;
    step.insert(step.end(), {"-c", link[index], "-o", object, "-MD", "-MF", cat(object, ".d")});
    const std::optional<Program> program = llvm::expectedToOptional(Program::find(step));
    if (!program || llvm::sys::fs::create_directory(own)) return;
    if (const Ending ending = program->run(log.c_str()); ending.status != 0 || ending.problem != 0) return;
    link[index] = object;
  }
  command_ = std::move(link);
}

Recompilation::~Recompilation() {
  if (!directory_.empty()) std::ignore = llvm::sys::fs::remove_directories(directory_);
}

}  // namespace linkproof
