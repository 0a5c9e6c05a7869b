#pragma once

#include <set>

#include "image/store.h"
#include "support/sandbox.h"

namespace linkproof {

inline std::string asLines(const std::set<std::string>& names) {
  return names.empty() ? "" : llvm::join(names, "\n") + "\n";
}

/// The imports of a file's first image as the verifier reads them, sorted, one on each line.
inline std::string importsOf(const std::string& path) {
  const Store store;
  std::set<std::string> names;
  for (const Import& import : store.imports(store.open(onDisk(path)).binary.images.at(0)).list)
    names.insert(import.name.str());
  return asLines(names);
}

/// The same for exports. One that can be listed and not looked up is marked.
inline std::string exportsOf(const std::string& path) {
  const Store store;
  const Image& image = store.open(onDisk(path)).binary.images.at(0);
  std::set<std::string> names;
  image.symbols->forEach([&](const Symbol& symbol) {
    if (symbol.exported) names.insert(cat(symbol.name, image.exports(symbol.name) ? "" : " (not found)"));
  });
  return asLines(names);
}

}  // namespace linkproof
