#include "target/host_api.h"

#include "base/path.h"
#include "image/demangle.h"
#include "target/python_module.h"

namespace linkproof {
namespace {

std::optional<Claim> claimOfPythonModule(StringRef path) {
  const std::optional<PythonSuffix> suffix = pythonSuffixOf(path);
  if (!suffix) return std::nullopt;
  if (suffix->isStable())
    return Claim{.releases = {suffix->since()}, .stableAbi = true, .freeThreaded = suffix->abi == "abi3t"};
  StringRef number = suffix->abi;
  return number.consume_front("cp") ? claimOfPythonTag(number) : std::nullopt;
}

// An addon for V8's API works with one release, whose ABI number is in its entry point or its name.
std::optional<Claim> claimOfNodeModule(const Image& image, StringRef path) {
  std::optional<Claim> claim;
  const Table& table = tableNamed("node");
  table.forEachRowFrom("@abi", [&](const Row& row) {
    const StringRef number = row.name.substr(4);
    if (image.exports(decorated(image.format, cat("node_register_module_v", number))) ||
        fileName(path).contains(cat(".abi", number, ".")))
      claim = Claim{{row.span().first, row.span().first}};
  });
  return claim;
}

/// `_ZN2v87Isolate7Dispose` for a member of a class: what comes before the types in its mangled name.
StringRef scopesOf(StringRef symbol) {
  StringRef rest = symbol;
  if (!rest.consume_front("_ZN")) return {};
  rest.consume_front("K");
  for (size_t length = 0; !rest.consumeInteger(10, length);) rest = rest.substr(length);
  return symbol.drop_back(rest.size());
}

std::string shapeOf(StringRef symbol, bool narrow) {
  std::string text = sourceName(Format::Elf, symbol);
  const auto replace = [&](StringRef from, StringRef to) { text = llvm::join(llvm::split(text, from), to); };
  for (const StringRef inlined : {"std::__1::", "std::__ndk1::", "std::__cxx11::"}) replace(inlined, "std::");
  replace("long long", "long");
  if (narrow) replace("long", "int");
  return text;
}

}  // namespace

HostApi::HostApi(const HostKind& kind, Format format, const Claim& claim) : format_(format) {
  const StringRef names = kind.runtime != Runtime::Python ? kind.tables
                          : claim.stableAbi               ? "python-abi3"
                          : claim.freeThreaded            ? "python-free-threaded"
                                                          : "python";
  for (const StringRef name : llvm::split(names, ' ')) tables_.push_back(&tableNamed(name));
  releases_ = tables_.front()->releases();
}

std::vector<Version> HostApi::lacking(StringRef symbol) const {
  const StringRef name = undecorated(format_, symbol);
  llvm::SmallVector<Span, 2> spans;
  for (const Table* table : tables_)
    table->forEachRow(name, "", [&](const Row& row) { spans.push_back(row.span()); });
  std::vector<Version> found;
  llvm::copy_if(releases_, std::back_inserter(found), [&](Version release) {
    return llvm::none_of(spans, [&](const Span& span) { return span.contains(release); });
  });
  return found;
}

Strings HostApi::otherSpellings(StringRef symbol, StringRef arch) const {
  const StringRef name = undecorated(format_, symbol);
  const bool narrow = inTable("arm i386", arch);
  const StringRef scopes = scopesOf(name);
  Strings found;
  if ((!narrow && format_ != Format::MachO) || scopes.size() <= StringRef("_ZNK").size()) return found;
  const std::string shape = shapeOf(name, narrow);
  tables_.front()->forEachRowFrom(scopes, [&](const Row& row) {
    if (shapeOf(row.name, narrow) == shape) addOnce(found, decorated(format_, row.name));
  });
  return found;
}

std::optional<Claim> claimOfModule(const HostKind& kind, const Image& image, StringRef path) {
  return kind.runtime == Runtime::Python ? claimOfPythonModule(path) : claimOfNodeModule(image, path);
}

std::optional<Claim> claimOfHost(const HostKind& kind, const Image& image) {
  if (!image.exports(decorated(image.format, kind.witness))) return std::nullopt;
  const bool python = kind.runtime == Runtime::Python;
  const StringRef prefix = python ? ".cpython-" : "node_register_module_v";
  for (StringRef rest = image.bytes; !(rest = rest.split(prefix).second).empty();) {
    const StringRef number = rest.take_while(llvm::isAlnum);
    if (python && claimOfPythonTag(number)) return claimOfPythonTag(number);
    if (const std::optional<Span> span =
            python ? std::nullopt : tableNamed("node").spanOf(cat("@abi", number)))
      return Claim{{span->first, span->first}};
  }
  return std::nullopt;
}

bool isForOtherImplementation(StringRef path) {
  const StringRef name = fileName(path);
  return name.contains(".pypy") || name.contains(".graalpy") || name.contains("electron.abi");
}

std::optional<Claim> claimOfDll(StringRef name) {
  const std::string lower = name.lower();
  StringRef rest = lower;
  if (!rest.consume_front("python") || !rest.consume_back(".dll")) return std::nullopt;
  return claimOfPythonTag(rest);
}

}  // namespace linkproof
