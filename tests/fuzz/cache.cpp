#include "fuzz.h"
#include "loader/ld_so_config.h"

void linkproof::fuzzOne(StringRef bytes) {
  parseLdSoCache(bytes);
}
