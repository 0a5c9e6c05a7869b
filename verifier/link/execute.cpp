#include "link/execute.h"

#include <llvm/Support/Program.h>

#include <array>
#include <atomic>
#include <csignal>

#ifndef _WIN32
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
extern char** environ;
#endif
#endif

#include "tree/tree.h"

namespace linkproof {

namespace sys = llvm::sys;

std::optional<std::string> readResponseFile(const std::string& path) {
  return readText(onDisk(path));
}

Expected<Program> Program::find(const Strings& command) {
  const llvm::ErrorOr<std::string> path = sys::findProgramByName(command.front());
  if (!path) return failure(command.front(), ": cannot be run: ", path.getError().message());
  Program program;
  program.path_ = *path;
  for (const std::string& word : command) program.arguments_.push_back(word.c_str());
  program.arguments_.push_back(nullptr);
  return program;
}

#ifdef _WIN32

// A console gives Ctrl+C to each of its processes, so there is nothing to pass on.
Ending Program::run(const char* errorsTo) const {
  std::vector<std::optional<StringRef>> redirects;
  if (errorsTo != nullptr) redirects = {StringRef(), StringRef(), errorsTo};
  const std::vector<StringRef> arguments(arguments_.begin(), arguments_.end() - 1);
  const sys::ProcessInfo child = sys::ExecuteNoWait(path_, arguments, std::nullopt, redirects);
  if (child.Pid == sys::ProcessInfo::InvalidPid) return {.problem = ENOEXEC};
  return {.status = sys::Wait(child, std::nullopt).ReturnCode};
}

void exitLike(const Ending& ending) {
  std::_Exit(ending.status);
}

#else

namespace {

constexpr std::array kStopSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

std::atomic<pid_t> runningChild = 0;
std::atomic<bool> askedToStop = false;

void passOn(int signal) {
  const int saved = errno;
  askedToStop = true;
  if (const pid_t child = runningChild; child > 0) kill(child, signal);
  errno = saved;
}

int spawn(pid_t& child, const char* path, const char* const* arguments, const char* errorsTo,
          const sigset_t& mask) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (errorsTo != nullptr) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errorsTo, O_WRONLY, 0);
  }
  const int problem =
      posix_spawn(&child, path, &actions, &attributes, const_cast<char* const*>(arguments), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return problem;
}

}  // namespace

Ending Program::run(const char* errorsTo) const {
  // Where that signal is ignored, the system discards the child's status.
  std::signal(SIGCHLD, SIG_DFL);
  // The others wait until there is a child to take them. One that is ignored, as under nohup, stays so.
  sigset_t held;
  sigset_t mask;
  sigemptyset(&held);
  for (const int signal : kStopSignals) sigaddset(&held, signal);
  pthread_sigmask(SIG_BLOCK, &held, &mask);
  pid_t child = 0;
  Ending ending{.problem = spawn(child, path_.c_str(), arguments_.data(), errorsTo, mask)};
  runningChild = child;
  std::array<void (*)(int), kStopSignals.size()> handlers{};
  for (const auto& [signal, handler] : llvm::zip(kStopSignals, handlers)) {
    if (ending.problem != 0) break;
    handler = std::signal(signal, passOn);
    if (handler == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  if (ending.problem != 0) return ending;

  // LLVM's Wait folds 126, 127 and signals into one value.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && ending.problem == 0) ending.problem = errno == EINTR ? 0 : errno;
  runningChild = 0;
  for (const auto& [signal, handler] : llvm::zip(kStopSignals, handlers)) std::signal(signal, handler);
  ending.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  ending.status = ending.signal != 0 ? 128 + ending.signal : WEXITSTATUS(status);
  ending.wasAskedToStop = askedToStop;
  return ending;
}

void exitLike(const Ending& ending) {
  if (ending.signal != 0) {
    const rlimit noCore{};  // the command's is the one to keep
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(ending.signal, SIG_DFL);
    raise(ending.signal);
  }
  std::_Exit(ending.status);
}

#endif

}  // namespace linkproof
