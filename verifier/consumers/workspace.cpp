#include "consumers/workspace.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/StringSaver.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "build/facts.h"
#include "link/command_line.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

namespace sys = llvm::sys;

#ifdef _WIN32
constexpr int kInterruptions[] = {SIGINT, SIGTERM};
#else
constexpr int kInterruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
#endif

std::atomic<bool> interrupted = false;

void handleInterruptions(void (*handler)(int)) {
  for (const int signal : kInterruptions) {
    // One that is ignored, as under nohup, stays so.
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void endTool(const sys::ProcessInfo& tool) {
#ifndef _WIN32
  // LLVM ends one process, and a config file that hangs often waits for another.
  kill(-tool.Pid, SIGKILL);
#endif
  sys::Wait(tool, /*SecondsToWait=*/1);
}

}  // namespace

std::string ToolRun::complaint() const {
  constexpr size_t kLetters = 400;
  const std::string text = llvm::join(lines(errors.empty() ? output : errors), " ");
  if (text.empty()) return cat("it exited with status ", status);
  return text.size() > kLetters ? cat(StringRef(text).take_front(kLetters), "...") : text;
}

Expected<std::unique_ptr<Workspace>> Workspace::create() {
  unsigned seconds = 60;
  if (const std::string text = environmentValue("LINKPROOF_TIMEOUT");
      !text.empty() && (StringRef(text).getAsInteger(10, seconds) || seconds == 0))
    return failure("the environment variable LINKPROOF_TIMEOUT is '", text,
                   "', which is not a number of seconds; set it to a number such as 120");
  llvm::SmallString<128> path;
  if (const std::error_code code = sys::fs::createUniqueDirectory("linkproof", path))
    return failure(parentPath(fromNativePath(path)), ": cannot make a temporary directory: ", code.message(),
                   "; set TMPDIR to a directory that you can write to");
  const std::string directory = absolutePath(path);
  return std::unique_ptr<Workspace>(new Workspace(disk().realPath(directory).value_or(directory), seconds));
}

Workspace::Workspace(std::string directory, unsigned timeLimit)
    : directory_(std::move(directory)), timeLimit_(timeLimit) {
#ifndef _WIN32
  // Where that signal is ignored, the system discards each tool's status.
  std::signal(SIGCHLD, SIG_DFL);
#endif
  handleInterruptions([](int) { interrupted = true; });
}

Workspace::~Workspace() {
  std::ignore = sys::fs::remove_directories(directory_);
  handleInterruptions(SIG_DFL);
}

bool Workspace::wasInterrupted() {
  return interrupted;
}

std::string Workspace::newPath(StringRef ending) const {
  return cat(directory_, "/", paths_++, ending);
}

Expected<std::string> Workspace::write(StringRef ending, StringRef text) const {
  std::string path = newPath(ending);
  if (Error error = writeStepFile(path, text)) return error;
  return path;
}

Expected<ToolRun> Workspace::run(const Strings& command, Patience patience) const {
  using std::chrono::steady_clock;
  if (interrupted) return failure("interrupted");
  const std::optional<std::string> program = findTool({command.front()});
  if (!program)
    return failure(command.front(), ": cannot be run: no such program; install it, or add it to PATH");
  const std::string output = newPath(".out");
  const std::string errors = newPath(".err");
  const std::vector<StringRef> arguments(command.begin(), command.end());
  std::string problem;
  const sys::ProcessInfo tool = sys::ExecuteNoWait(*program, arguments, std::nullopt,
                                                   {StringRef(), StringRef(output), StringRef(errors)}, 0,
                                                   &problem, nullptr, nullptr, /*DetachProcess=*/!kOnWindows);
  if (tool.Pid == sys::ProcessInfo::InvalidPid) return failure(command.front(), ": cannot be run: ", problem);

  ToolRun result;
  const auto start = steady_clock::now();
  // LLVM's own time limit is one alarm for the whole process, and several tools run at once.
  for (;;) {
    if (const sys::ProcessInfo ended = sys::Wait(tool, /*SecondsToWait=*/0); ended.Pid != 0) {
      result.status = ended.ReturnCode;
      break;
    }
    const auto waited = steady_clock::now() - start;
    result.timedOut = waited * static_cast<int>(Patience::Usual) >
                      std::chrono::seconds(timeLimit_) * static_cast<int>(patience);
    if (result.timedOut || interrupted) {
      endTool(tool);
      break;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(waited < std::chrono::milliseconds(100) ? 1 : 10));
  }
  if (interrupted) return failure("interrupted");
  result.output = readText(onDisk(output)).value_or("");
  result.errors = readText(onDisk(errors)).value_or("");
  return result;
}

std::optional<std::string> findTool(const Strings& names) {
  for (const std::string& name : names) {
    if (name.empty()) continue;
    const llvm::ErrorOr<std::string> path = sys::findProgramByName(name);
    if (path && sys::fs::can_execute(*path)) return *path;
  }
  return std::nullopt;
}

std::string environmentValue(StringRef name) {
  return sys::Process::GetEnv(name).value_or("");
}

// LLVM can give a child a whole environment, but has no way to list this one.
void setEnvironment(const std::string& name, const std::string& value) {
#ifdef _WIN32
  std::wstring wide;
  if (llvm::ConvertUTF8toWide(cat(name, "=", value), wide)) _wputenv(wide.c_str());
#else
  setenv(name.c_str(), value.c_str(), /*overwrite=*/1);
#endif
}

Strings shellWords(StringRef text) {
  if (!kOnWindows) return splitWords(text);
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<StringRef> words;
  llvm::cl::TokenizeWindowsCommandLineNoCopy(text, saver, words);
  return {words.begin(), words.end()};
}

}  // namespace linkproof
