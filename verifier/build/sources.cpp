#include "build/sources.h"

#include <set>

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
  return after.substr(after.find_first_of("{;")).starts_with("{");
}

StringRef firstWordOf(StringRef phrase) {
  return phrase.drop_until(isWordLetter).take_while(isWordLetter);
}

/// The statement or line that `text` ends in, as far as a declaration can reach.
StringRef lastStatement(StringRef text) {
  text = text.take_back(1024);
  return text.substr(text.find_last_of(";{}\n") + 1);
}

bool isDefinition(const Name& name, StringRef before, StringRef after) {
  StringRef start = lastStatement(before);
  // A function's type may stand on the line above its name.
  if (start.empty() && after.ltrim().starts_with("(")) start = lastStatement(before.rtrim());
  return readsAsDefinition(start, after) && !(name.scopes.empty() && start.ends_with("::"));
}

bool isLabel(StringRef before, StringRef after) {
  before = before.rtrim(" \t");
  return after.starts_with(":") && (before.empty() || before.back() == '\n' || before.back() == '\r');
}

}  // namespace

void Sources::add(const std::string& path) {
  add(path, readText(onDisk(path)).value_or(""));
}

void Sources::add(const std::string& path, std::string text) {
  const StringRef all = text;
  for (StringRef word = firstWordOf(all); !word.empty();) {
    const auto offset = static_cast<uint32_t>(word.data() - all.data());
    words_[word].push_back({static_cast<uint32_t>(files_.size()), offset});
    word = firstWordOf(all.substr(offset + word.size()));
  }
  const bool hasExternC = all.contains("extern \"C\"");
  files_.push_back({path, std::move(text), hasExternC});
}

llvm::ArrayRef<Sources::Mention> Sources::mentions(StringRef word) const {
  const auto found = words_.find(word);
  if (found == words_.end()) return {};
  return found->second;
}

bool Sources::anyMention(size_t file, StringRef phrase,
                         llvm::function_ref<bool(StringRef, StringRef)> test) const {
  const StringRef text = files_[file].text;
  const StringRef word = firstWordOf(phrase);
  const auto lead = static_cast<size_t>(word.data() - phrase.data());
  const llvm::ArrayRef<Mention> all = mentions(word);
  for (const auto* mention =
           llvm::partition_point(all, [&](const Mention& other) { return other.file < file; });
       mention != all.end() && mention->file == file; ++mention) {
    StringRef after = mention->offset >= lead ? text.substr(mention->offset - lead) : "";
    if (after.consume_front(phrase) && test(text.take_front(mention->offset - lead), after)) return true;
  }
  return false;
}

bool Sources::defines(size_t file, const Name& name) const {
  const Text& source = files_[file];
  if (inTable("*.s *.S *.asm", source.path))
    return anyMention(file, name.base, isLabel) || anyMention(file, cat("_", name.base), isLabel);
  // C makes no mangled name, and C++ a plain one only where it says so.
  const auto isCall = [](StringRef, StringRef after) { return after.starts_with("("); };
  if (inTable("*.c *.m", source.path)
          ? name.mangled
          : !name.mangled && !source.hasExternC && anyMention(file, name.base, isCall))
    return false;
  const auto isFlag = [&](StringRef before, StringRef after) {
    return before.ends_with(cat("DEFINE_", name.flagType(), "(")) && after.starts_with(",");
  };
  if (const auto flag = name.flag(); flag && !name.flagType().empty() && anyMention(file, *flag, isFlag))
    return true;
  const auto isMentioned = [&](StringRef scope) {
    return anyMention(file, scope, [](StringRef, StringRef) { return true; });
  };
  // The name is without its ABI tag.
  return llvm::all_of(name.scopes, isMentioned) &&
         anyMention(file, StringRef(name.base).split('[').first,
                    [&](StringRef before, StringRef after) { return isDefinition(name, before, after); });
}

std::optional<size_t> Sources::firstDefining(const Name& name,
                                             llvm::function_ref<bool(size_t)> accepts) const {
  llvm::ArrayRef<Mention> rarest = mentions(firstWordOf(name.base));
  for (const std::string& scope : name.scopes) {
    if (mentions(firstWordOf(scope)).size() < rarest.size()) rarest = mentions(firstWordOf(scope));
  }
  std::set<size_t> candidates;
  for (llvm::ArrayRef<Mention> rest :
       {rarest, mentions(cat("_", firstWordOf(name.base))), mentions(name.flag().value_or(""))}) {
    while (!rest.empty()) {
      const uint32_t file = rest.front().file;
      candidates.insert(file);
      rest = {llvm::partition_point(rest, [&](const Mention& other) { return other.file == file; }),
              rest.end()};
    }
  }
  const auto found =
      llvm::find_if(candidates, [&](size_t file) { return defines(file, name) && accepts(file); });
  return found == candidates.end() ? std::nullopt : std::optional(*found);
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
