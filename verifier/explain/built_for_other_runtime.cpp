// The headers of a C or C++ runtime make code call helpers that only the same release of that runtime has.
#include "explain/causes.h"
#include "target/system_libraries.h"
#include "target/table.h"

namespace linkproof {
namespace {

struct RuntimeHelpers {
  StringRef symbols;
  StringRef runtime;
};

constexpr RuntimeHelpers kRuntimeHelpers[] = {
    {"__isoc23_* __libc_single_threaded", "a newer glibc"},
    {"__*_finite __xstat* __lxstat* __fxstat* __malloc_hook __free_hook sys_errlist sys_siglist",
     "an older glibc"},
    {"__*_chk __isoc99_* __ctype_*_loc", "glibc"},
    {"__std_* __CxxFrameHandler4 __GSHandlerCheck_EH4 _Thrd_* _Cnd_* _Mtx_*", "a newer Visual C++"},
    {"__iob_func _iob", "the C runtime of MinGW, or of Visual C++ before 2015"}};

Answer builtForOtherRuntime(const Question& question) {
  if (question.failed == nullptr || question.users.empty() || !question.failed->resolution.complete)
    return std::nullopt;
  const FailedLink& failed = *question.failed;
  const LinkedImage& user = question.users.front();
  if (failed.compilerOf(user) != nullptr || libraryNameOf(user.path).empty()) return std::nullopt;
  const Name& name = question.name();
  const RuntimeHelpers* helpers = llvm::find_if(
      kRuntimeHelpers, [&](const RuntimeHelpers& each) { return inTable(each.symbols, name.base); });
  StringRef runtime = helpers != std::end(kRuntimeHelpers) && !name.mangled ? helpers->runtime : "";
  if (isStandardCxx(question.raw) || name.base.starts_with("__cxa_"))
    runtime = "a newer or different C++ standard library";
  if (runtime.empty()) return std::nullopt;
  return Explanation{.reason = cat(fileName(user.path), " was compiled for ", runtime,
                                   ", and the runtime library in this link does not define that symbol"),
                     .fix = cat("build ", fileName(user.path),
                                " again with this toolchain, or link with the one that built it")};
}

Answer notInThisCLibrary(const Question& question) {
  const Name& name = question.name();
  if (question.failed == nullptr || name.mangled || question.users.empty() ||
      !question.failed->resolution.complete)
    return std::nullopt;
  const FailedLink& failed = *question.failed;
  const std::optional<Span> releases = tableNamed("glibc-c").spanOf(name.base, "");
  const auto cLibrary = llvm::find_if(failed.link.inputs, [](const LinkInput& input) {
    return inTable("c system msvcrt* ucrt* libucrt*", libraryNameOf(input.place.path).lower());
  });
  if (!releases || releases->last || cLibrary == failed.link.inputs.end()) return std::nullopt;
  if (const auto onMac =
          question.format == Format::MachO ? tableNamed("macos-libsystem").spanOf(name.base) : std::nullopt) {
    return Explanation{.reason = cat("it is a function of Apple's C library, but ", cLibrary->place.display(),
                                     " does not list it"),
                       .fix = cat("use a complete SDK",
                                  onMac->first ? cat(" for macOS ", onMac->first.str(), " or later") : "")};
  }
  const LinkedImage& user = question.users.front();
  const bool isPrebuilt = failed.compilerOf(user) == nullptr && !libraryNameOf(user.path).empty();
  return Explanation{
      .reason = cat(name.base, " is a function of glibc, but this link uses the C library ",
                    cLibrary->place.display(), ", which does not have it"),
      .fix = isPrebuilt
                 ? cat("build ", fileName(user.path),
                       " again with this toolchain, or link with the one that built it")
                 : cat("put the call under an #ifdef, so that it is compiled only for systems that have it",
                       question.target != nullptr ? " (test for it with check_symbol_exists in CMake)" : "",
                       ", and use a replacement on the others")};
}

}  // namespace

const Cause kNotInThisCLibrary = {
    .name = "not-in-this-c-library",
    .meaning = "The function is part of glibc, but the link uses a C library that does not have it.",
    .example = "`backtrace` with musl; `strndup` with MinGW; `fcntl64` with glibc before 2.28.",
    .fix = "Test for it when configuring, and use a replacement where it is missing.",
    .explain = notInThisCLibrary};

const Cause kBuiltForOtherRuntime = {
    .name = "built-for-other-runtime",
    .meaning =
        "A prebuilt library uses a helper from a different version of the C or C++ runtime than the one in "
        "the link.",
    .example =
        "An archive from a newer distribution needs `__isoc23_strtol`; one from a newer Visual C++ needs "
        "`__std_find_trivial_1`.",
    .fix = "Build the library with the toolchain that links, or link with the one that built it.",
    .explain = builtForOtherRuntime};

}  // namespace linkproof
