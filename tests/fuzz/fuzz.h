#pragma once

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include "base/text.h"

namespace linkproof {

/// Each fuzzer defines this.
void fuzzOne(StringRef bytes);

/// Puts the input into a file in the working directory, and returns its name.
inline std::string inputFile(StringRef bytes, StringRef name) {
  std::error_code code;
  llvm::raw_fd_ostream(name, code) << bytes;
  if (code) std::abort();
  return name.str();
}

}  // namespace linkproof

// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  linkproof::fuzzOne({data, size});
  return 0;
}
