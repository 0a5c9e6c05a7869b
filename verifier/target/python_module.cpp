#include "target/python_module.h"

#include "base/path.h"
#include "target/hosts.h"

namespace linkproof {

std::optional<PythonSuffix> pythonSuffixOf(StringRef path) {
  const StringRef name = fileName(path);
  if (!inTable("*.so *.pyd", name)) return std::nullopt;
  auto [middle, extension] = name.substr(name.find('.')).rsplit('.');
  middle.consume_front(".");
  const auto [first, rest] = middle.split('-');
  if (middle.empty() || inTable("abi3 abi3t", first)) return PythonSuffix{first.str(), rest, extension};
  if (middle.consume_front("cpython-") || (middle.starts_with("cp3") && middle.consume_front("cp")))
    return PythonSuffix{cat("cp", middle.take_while(llvm::isAlnum)), middle.split('-').second, extension};
  if (!middle.starts_with("pypy3")) return std::nullopt;
  return PythonSuffix{cat(first, "_", rest.take_while(llvm::isAlnum)), "", extension};
}

bool hasPythonSuffix(StringRef path) {
  const std::optional<PythonSuffix> suffix = pythonSuffixOf(path);
  return path.ends_with(".pyd") || (suffix && !suffix->abi.empty());
}

PythonEntryPoints pythonEntryPoints(const Image& image, StringRef path) {
  const std::string module = moduleName(path);
  StringRef release = module;  // a debug build of Python on Windows adds _d to the file's name
  if (path.ends_with(".pyd")) release.consume_back("_d");
  const auto exports = [&](StringRef prefix) {
    return image.exports(decorated(image.format, cat(prefix, module))) ||
           (release != module && image.exports(decorated(image.format, cat(prefix, release))));
  };
  return {exports("PyInit_"), exports("PyModExport_")};
}

}  // namespace linkproof
