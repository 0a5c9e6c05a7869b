#include "image/image.h"

namespace linkproof {

bool Image::exports(StringRef name) const {
  return symbols && symbols->find({.name = name, .key = gnuHash(name)}, Versioning::DefaultOnly);
}

uint32_t gnuHash(StringRef name) {
  // Four letters a step: the plain loop is one long chain of multiplications, and C++ names are long.
  uint32_t hash = 5381;
  const unsigned char* letter = name.bytes_begin();
  for (; name.bytes_end() - letter >= 4; letter += 4) {
    hash = hash * 1185921U + (letter[0] * 35937U + letter[1] * 1089U + letter[2] * 33U + letter[3]);
  }
  for (; letter != name.bytes_end(); ++letter) hash = hash * 33U + *letter;
  return hash;
}

std::string decorated(Format format, StringRef name) {
  return cat(format == Format::MachO ? "_" : "", name);
}

StringRef undecorated(Format format, StringRef symbol) {
  if (format == Format::MachO) symbol.consume_front("_");
  return symbol;
}

}  // namespace linkproof
