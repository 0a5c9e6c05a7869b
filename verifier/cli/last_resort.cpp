#include "cli/last_resort.h"

#include <llvm/Support/ErrorHandling.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "cli/console.h"
#include "report/names.h"
#include "tree/hazards.h"

namespace linkproof {
namespace {

struct Protection {
  const Program* link = nullptr;
  std::optional<Ending> ending;
  bool mayBeUnverified = false;
  void* reserve = nullptr;  ///< memory to start the link with
};

Protection protection;

/// Takes no memory. Standard error has no buffer.
void say(StringRef text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

/// An accident says nothing about the link's output, which is then unverified.
[[noreturn]] void leave(StringRef subject, StringRef problem, bool isAccident) {
  static std::atomic<bool> leaving = false;
  thread_local bool isThisThread = false;
  if (std::exchange(isThisThread, true)) std::_Exit(kBadInput);
  while (leaving.exchange(true)) std::this_thread::sleep_for(std::chrono::seconds(1));
  std::free(protection.reserve);

  say("linkproof: ");
  for (const char& letter : subject)
    say(llvm::isPrint(letter) || !llvm::isASCII(letter) ? StringRef(&letter, 1) : "?");
  say(problem);
  say(protection.link != nullptr ? "; the link is unverified: it runs, but LinkProof does not check it\n"
                                 : "\n");
  if (protection.link == nullptr) std::_Exit(kBadInput);
  const Ending ending = protection.ending ? *protection.ending : runProtectedLink();
  if (ending.problem == 0 && (ending.status != 0 || (isAccident && protection.mayBeUnverified)))
    exitLike(ending);
  std::_Exit(kBadInput);
}

[[noreturn]] void outOfMemory() {
  leave("", "out of memory; check fewer files at once, or use --jobs 1", false);
}

#ifndef _WIN32
void onFault(int signal, siginfo_t* info, void* /*context*/) {
  const StringRef file = signal == SIGBUS ? fileMappedAt(info->si_addr) : "";
  leave(file,
        file.empty() ? "LinkProof has crashed, which is a bug in LinkProof"
                     : ": the file was truncated while it was being read, probably by another program",
        true);
}

void catchFault(int signal) {
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;  // the link must not inherit it as blocked
  sigaction(signal, &action, nullptr);
}
#endif

}  // namespace

void installLastResort() {
#ifndef _WIN32
  // These become write errors, which are reported. A handler, unlike SIG_IGN, is not inherited by the link.
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    if (std::signal(signal, [](int) {}) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  catchFault(SIGBUS);
#endif
  std::set_new_handler(outOfMemory);
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { outOfMemory(); });
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { leave(reason, "", false); });
}

void protectLink(const Program& link) {
  constexpr size_t kReserveBytes = size_t{4} << 20;
  protection = {.link = &link, .reserve = std::malloc(kReserveBytes)};
#ifndef _WIN32
  static std::array<char, size_t{256} << 10> spareStack;
  stack_t stack = {};
  stack.ss_sp = spareStack.data();
  stack.ss_size = spareStack.size();
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGABRT, SIGILL, SIGFPE}) catchFault(signal);
#endif
}

void allowUnverifiedLink() {
  protection.mayBeUnverified = true;
}

Ending runProtectedLink() {
  // Should the verifier fail in the meantime, the link must not be started twice.
  protection.ending = Ending{.problem = EINTR};
  const Ending ending = protection.link->run();
  protection.ending = ending;
  if (ending.signal != 0 || (ending.wasAskedToStop && ending.status != 0)) exitLike(ending);
  return ending;
}

void giveUp(Error problem) {
  leave("", printable(llvm::toString(std::move(problem))), false);
}

}  // namespace linkproof
