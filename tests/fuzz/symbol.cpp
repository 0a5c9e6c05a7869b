// The demanglers behind their guards, and what takes names apart.
#include "explain/why.h"
#include "fuzz.h"
#include "report/names.h"

void linkproof::fuzzOne(StringRef bytes) {
  const Name name = parseSymbol(Format::Elf, bytes);
  Query(bytes).matches(name);
  name.key();
  withoutStandardAbi(name.text);
  printable(shortened(name.text));
}
