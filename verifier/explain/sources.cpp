#include "explain/sources.h"

#include "base/memo.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

bool isWordLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

/// Whether a statement that starts with `before`, then has the name, then `after`, defines that name.
bool readsAsDefinition(StringRef before, StringRef after) {
  // An export macro may take the type as its argument.
  if (before.count('(') == before.count(')') && before.contains(')') && llvm::isUpper(before.front()))
    before = before.split('(').first;
  before = before.trim();
  after = after.ltrim();
  while (after.starts_with("[")) after = after.split(']').second.ltrim();
  if (before.empty() || before.find_first_of("=(,.#/") != StringRef::npos ||
      inTable("static* return* else*", before))
    return false;
  if (!after.starts_with("("))
    return after.starts_with("=") || (!before.starts_with("extern") && after.starts_with(";"));
  return after.find('{') < after.find(';');
}

bool codeDefines(StringRef source, const Name& name) {
  if (const auto flag = name.flag();
      flag && !name.flagType().empty() && source.contains(cat("DEFINE_", name.flagType(), "(", *flag, ","))) {
    return true;
  }
  if (!llvm::all_of(name.scopes, [&](const std::string& scope) { return source.contains(scope); }))
    return false;
  const StringRef word = StringRef(name.base).split('[').first;  // less its ABI tag
  for (size_t at = source.find(word); at != StringRef::npos && !word.empty();
       at = source.find(word, at + 1)) {
    const StringRef before = source.take_front(at);
    const StringRef after = source.substr(at + word.size());
    if ((!before.empty() && isWordLetter(before.back())) || (!after.empty() && isWordLetter(after.front())))
      continue;
    StringRef start = before.substr(before.find_last_of(";{}\n") + 1);
    // A function's type may stand on the line above its name.
    if (start.empty() && after.ltrim().starts_with("("))
      start = before.rtrim().substr(before.rtrim().find_last_of(";{}\n") + 1);
    if (readsAsDefinition(start, after) && !(name.scopes.empty() && start.ends_with("::"))) return true;
  }
  return false;
}

bool assemblyDefines(StringRef source, const Name& name) {
  return llvm::any_of(lines(source), [&](StringRef line) {
    line.consume_front("_");
    return line.consume_front(name.base) && line.starts_with(":");
  });
}

}  // namespace

bool sourceDefines(const std::string& path, const Name& name) {
  static const Memo<std::string, std::string> texts;
  const std::string& text = texts.get(path, [&] { return readText(onDisk(path)).value_or(""); });
  if (inTable("*.s *.S *.asm", path)) return assemblyDefines(text, name);
  // C makes no mangled name, and C++ a plain one only where it says so.
  const bool inC = inTable("*.c *.m", path);
  const bool isFunction = text.find(cat(name.base, "(")) != std::string::npos;
  if (inC ? name.mangled : !name.mangled && isFunction && text.find("extern \"C\"") == std::string::npos)
    return false;
  return codeDefines(text, name);
}

Strings sourcesOf(const BuildTarget& target) {
  Strings paths;
  for (const std::string& source : target.sources) {
    if (source.find('>') == std::string::npos)
      paths.push_back(foldedPath(isAbsolute(source) ? source : joinPath(target.directory, source)));
  }
  return paths;
}

}  // namespace linkproof
