// The settings file, and that every entry that `accept` writes can be read and covers its finding.
#include "cli/option_sources.h"
#include "fuzz.h"
#include "rules/rules.h"
#include "settings/entries.h"

void linkproof::fuzzOne(StringRef bytes) {
  llvm::consumeError(parseSettings("/pyproject.toml", bytes, settingNames()).takeError());
  llvm::consumeError(parseSettings("/linkproof.toml", bytes, settingNames()).takeError());

  bytes = bytes.split('\0').first;  // as in a binary, a NUL ends a name
  if (bytes.empty()) return;
  Finding finding({kSymbolUnresolved, Severity::Error, "will not load"}, "/file", "arm64");
  finding.symbol = finding.rawSymbol = bytes.take_front(64);
  finding.aspect = bytes.take_back(16);
  Acceptances accepted;
  accepted.assign({}, "/", "");
  const Settings written =
      llvm::cantFail(parseSettings("/linkproof.toml", withEntries({}, {finding}, accepted.names()), {}));
  accepted.assign(written.accepted, "/", "");
  if (accepted.entriesFor(finding).empty()) std::abort();
}
