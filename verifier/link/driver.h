// A compiler driver adds libraries and directories of its own. With -### it prints its linker's command
// without running it.
#pragma once

#include "base/error.h"

namespace linkproof {

/// Runs a command, and returns its standard error.
using ErrorsOf = llvm::function_ref<Expected<std::string>(const Strings& command)>;

/// The linker's commands behind a link command, one for each slice. There are none if the driver does not
/// tell. A program that is no driver at all would simply run again, so ask `findDriver` first where that may
/// be.
Expected<std::vector<Strings>> linkerCommands(const Strings& command, ErrorsOf errorsOf);

}  // namespace linkproof
