// Link lines, response files and linker scripts.
#include "fuzz.h"
#include "link/inputs.h"

void linkproof::fuzzOne(StringRef bytes) {
  const auto readFile = [&](const std::string& path) {
    return path == "self" ? std::optional(bytes.substr(bytes.size() / 2).str()) : std::nullopt;
  };
  llvm::consumeError(parseLinkLine(splitWords(bytes), readFile).takeError());
  archesInFlags({bytes.str()});
  parseLinkerScript(bytes);
}
