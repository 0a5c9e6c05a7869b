// The compiler is told to use a linker that this machine does not have.
#include <llvm/Support/Program.h>

#include "explain/causes.h"

namespace linkproof {
namespace {

std::vector<InputFault> linkerNotInstalled(const FailedLink& failed) {
  const Strings& command = failed.link.driverCommand;
  const std::string& name = failed.link.line.linker;
  const std::string flag = cat("-fuse-ld=", name);
  const std::optional<size_t> driver = findDriver(command);
  if (!driver || !llvm::is_contained(command, flag)) return {};
  const bool isClang = fileName(command[*driver]).contains("clang");
  const std::string program = cat("ld.", name);
  // Clang also looks beside itself.
  const llvm::ErrorOr<std::string> compiler = llvm::sys::findProgramByName(command[*driver]);
  const std::string beside =
      parentPath(disk().realPath(compiler ? fromNativePath(*compiler) : "").value_or("")).str();
  if (llvm::sys::findProgramByName(program) || (isClang && llvm::sys::findProgramByName(program, {beside})) ||
      isAbsolute(name) || llvm::any_of(command, [](StringRef word) { return word.starts_with("-B"); }))
    return {};
  return {{flag,
           {.reason = cat("that linker is not installed: ", program, " is not on the PATH"),
            .fix = failed.fixAtWord(cat("remove ", flag, ", or install that linker"), {flag})},
           InputFault::Effect::MayFail}};
}

}  // namespace

const InputCause kLinkerNotInstalled = {
    .name = "linker-not-installed",
    .meaning = "`-fuse-ld` names a linker that is not installed.",
    .example = "`collect2: fatal error: cannot find 'ld'`, with `-fuse-ld=mold`.",
    .fix = "Install that linker, or remove the flag.",
    .explain = linkerNotInstalled};

}  // namespace linkproof
