#include "build/source_text.h"

#include "tree/tree.h"

namespace linkproof {
namespace {

bool isWordLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '_';
}

StringRef lastWordOf(StringRef text) {
  text = text.rtrim();
  size_t size = 0;
  while (size < text.size() && isWordLetter(text[text.size() - size - 1])) ++size;
  return text.take_back(size);
}

bool hasWord(StringRef text, StringRef patterns) {
  for (StringRef word = firstWordOf(text); !word.empty(); word = firstWordOf(text)) {
    if (inTable(patterns, word)) return true;
    text = text.substr(static_cast<size_t>(word.end() - text.begin()));
  }
  return false;
}

/// The statement that `text` ends in, as far as a declaration can reach.
StringRef lastStatement(StringRef text) {
  text = text.take_back(1024);
  return text.substr(text.find_last_of(";{}") + 1).trim();
}

/// The size of the comment, string or character at the front of `text`.
size_t sizeOfNonCode(StringRef text, char previous) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  const char quote = text.front();
  if (quote == '"' && previous == 'R') {
    const std::string end = cat(")", text.substr(1, 16).split('(').first, "\"");
    return std::min(std::min(text.find(end), text.size()) + end.size(), text.size());
  }
  if (quote != '"' && (quote != '\'' || llvm::isDigit(previous))) return 0;
  size_t size = 1;
  while (size < text.size() && text[size] != quote && text[size] != '\n') size += text[size] == '\\' ? 2 : 1;
  return std::min(size + (text.substr(size).starts_with("\n") ? 0 : 1), text.size());
}

bool isAssembler(StringRef path) {
  return inTable("*.s *.S *.asm", path);
}

}  // namespace

StringRef firstWordOf(StringRef text) {
  const char* first = std::find_if(text.begin(), text.end(), isWordLetter);
  return {first, static_cast<size_t>(std::find_if_not(first, text.end(), isWordLetter) - first)};
}

StringRef objectiveCClassOf(const Name& name) {
  return inTable("OBJC_CLASS_$_* OBJC_METACLASS_$_*", name.base) ? StringRef(name.base).split("$_").second
                                                                 : "";
}

bool isCSource(StringRef path) {
  return inTable("*.c *.m", path);
}

bool isSourceFile(StringRef path) {
  return isCSource(path) || isAssembler(path) || inTable("*.cc *.cpp *.cxx *.C *.mm", path);
}

SourceText::SourceText(std::string path, std::string text) : path_(std::move(path)), code_(std::move(text)) {
  hasExternC_ = code().contains("extern \"C\"");
  for (size_t at = 0; (at = code_.find('\n', at)) != std::string::npos;) lineStarts_.push_back(++at);
  blankCommentsAndStrings();
  findBlocks();
  hasMacroNamespace_ = code().contains("_NAMESPACE");
}

const SourceText& SourceText::of(const std::string& path) {
  static const Memo<std::string, std::unique_ptr<SourceText>> known;
  return *known.get(path,
                    [&] { return std::make_unique<SourceText>(path, readText(onDisk(path)).value_or("")); });
}

void SourceText::blankCommentsAndStrings() {
  const auto blank = [&](size_t from, size_t to) {
    for (size_t at = from; at < to; ++at) code_[at] = code_[at] == '\n' ? '\n' : ' ';
  };
  size_t directive = kNone;
  for (size_t at = 0; at <= code_.size(); ++at) {
    const char letter = at < code_.size() ? code_[at] : '\n';
    if (letter == '#' && directive == kNone) {
      directive = at;
    } else if (letter == '\n' && directive != kNone && !code().take_front(at).rtrim('\r').ends_with("\\")) {
      readDirective(directive, cat("#", code().slice(directive + 1, at).trim()));
      blank(std::exchange(directive, kNone), at);
    } else if (letter == '/' || letter == '"' || letter == '\'') {
      const size_t size = sizeOfNonCode(code().substr(at), at > 0 ? code_[at - 1] : ' ');
      if (letter == '/') blank(at, at + size);
      if (letter != '/' && directive == kNone && size > 1) blank(at + 1, at + size - 1);
      at += std::max<size_t>(size, 1) - 1;
    }
  }
}

void SourceText::readDirective(size_t offset, std::string text) {
  const StringRef keyword = firstWordOf(text);
  const Span current = spans_.back();
  if (keyword.starts_with("if")) {
    spans_.push_back({offset, directives_.size(), spans_.size() - 1});
  } else if (current.directive == kNone) {
    // It stands under no condition.
  } else if (keyword.starts_with("el")) {
    spans_.push_back({offset, directives_.size(), current.outer});
    if (keyword == "else")
      text = cat("#else of ", StringRef(directives_[current.directive].text).take_front(256));
  } else if (keyword == "endif") {
    spans_.push_back({offset, spans_[current.outer].directive, spans_[current.outer].outer});
  } else if (keyword == "define" && current.directive + 1 == directives_.size() && current.outer == 0 &&
             directives_.back().text == cat("#ifndef ", firstWordOf(StringRef(text).substr(7)))) {
    spans_.back() = {current.offset};  // an include guard
  }
  directives_.push_back({std::move(text), lineAt(offset)});
}

void SourceText::findBlocks() {
  size_t depth = 0;
  for (size_t at = 0; (at = code().find_first_of("{}", at)) != StringRef::npos; ++at) {
    if (code_[at] == '{') {
      const StringRef before = depth == 0 ? lastStatement(code().take_front(at)) : "";
      if (!hasWord(before, "namespace") && !before.ends_with("\"") && depth++ == 0) blockEdges_.push_back(at);
    } else if (depth > 0) {
      // The branches of an #if may each open one block. A brace in the first column ends them all.
      depth = code_[at - 1] == '\n' ? 0 : depth - 1;
      if (depth == 0) blockEdges_.push_back(at);
    }
  }
}

bool SourceText::isInBlock(size_t offset) const {
  return (llvm::upper_bound(blockEdges_, offset) - blockEdges_.begin()) % 2 != 0;
}

SourceLine SourceText::lineAt(size_t offset) const {
  return {path_, static_cast<size_t>(llvm::upper_bound(lineStarts_, offset) - lineStarts_.begin())};
}

std::vector<std::pair<StringRef, SourceLine>> SourceText::includes() const {
  std::vector<std::pair<StringRef, SourceLine>> names;
  for (const Directive& directive : directives_) {
    StringRef text = directive.text;
    if (text.consume_front("#include") || text.consume_front("#import"))
      names.emplace_back(text.trim(" \t\"<>"), directive.where);
  }
  return names;
}

std::vector<size_t> SourceText::offsetsOf(StringRef word) const {
  constexpr size_t kWorthAnIndex = 32;
  if (word.empty()) return {};
  if (++searches_ > kWorthAnIndex) {
    return words_
        .get([&] {
          llvm::StringMap<std::vector<size_t>> words;
          for (StringRef each = firstWordOf(code()); !each.empty();) {
            const size_t offset = words[each].emplace_back(static_cast<size_t>(each.data() - code_.data()));
            each = firstWordOf(code().substr(offset + each.size()));
          }
          return words;
        })
        .lookup(word);
  }
  std::vector<size_t> offsets;
  for (size_t at = 0; (at = code().find(word, at)) != StringRef::npos; at += word.size()) {
    if ((at == 0 || !isWordLetter(code_[at - 1])) && !isWordLetter(code_[at + word.size()]))
      offsets.push_back(at);
  }
  return offsets;
}

SourceText::Definition SourceText::placed(size_t offset, Definition definition) const {
  constexpr size_t kDeepest = 16;
  definition.where = lineAt(offset);
  const Span* span =
      &*std::prev(llvm::partition_point(spans_, [&](const Span& each) { return each.offset <= offset; }));
  for (; span->directive != kNone && definition.conditions.size() < kDeepest; span = &spans_[span->outer])
    definition.conditions.push_back(directives_[span->directive]);
  return definition;
}

std::optional<SourceText::Definition> SourceText::definitionAt(size_t offset, size_t size,
                                                               const Name& name) const {
  StringRef before = lastStatement(code().take_front(offset));
  StringRef after = code().substr(offset + size, 4096).ltrim();
  // A pointer to a function has its name in brackets.
  const bool isPointer = after.starts_with(")") && before.ends_with("*") && before.rtrim("* ").ends_with("(");
  if (isPointer) {
    before = before.rtrim("* ").drop_back();
    after = after.substr(after.find_first_of(";="));
  }
  const bool followsType = before.empty()
                               ? code().take_front(offset).rtrim().ends_with("}")
                               : isWordLetter(before.back()) || StringRef("*&>,:)\"").contains(before.back());
  if (!followsType || before.count('(') != before.count(')') || hasWord(before, "typedef using friend") ||
      inTable("struct class union enum namespace", lastWordOf(before)) ||
      (name.scopes.empty() && before.ends_with("::")))
    return std::nullopt;
  if (after.starts_with("<")) after = after.drop_until([](char letter) { return letter == '('; });
  while (after.starts_with("[")) after = after.split(']').second.ltrim();
  const StringRef argument = after.substr(1).ltrim();
  const bool isConstructed = after.starts_with("(") && !name.parameters && !argument.empty() &&
                             (name.mangled || argument.front() == '"' || llvm::isDigit(argument.front()));
  Definition definition{.isFunction = after.starts_with("(") && !isConstructed,
                        .hasValue = isConstructed || inTable("=* {*", after)};
  if (definition.isFunction) {
    const StringRef end = after.substr(after.find_first_of("{;"));
    const bool isDefaulted = after.drop_back(end.size()).rtrim().ends_with("= default");
    // What follows a bracket and a colon or comma is a constructor's initialiser.
    if ((!end.starts_with("{") && !isDefaulted) || before.empty() || before.ends_with(",") ||
        (before.ends_with(":") && !before.ends_with("::")))
      return std::nullopt;
  } else if (name.parameters || (!definition.hasValue &&
                                 (!inTable(";* ,* __attribute__*", after) || hasWord(before, "extern")))) {
    return std::nullopt;
  }
  const bool isTemplate = hasWord(before, "template") && !before.contains("<>") && !before.contains("< >");
  if (hasWord(before, "static")) {
    definition.linkage = Linkage::Static;
  } else if (isTemplate || (hasWord(before, "inline __inline __inline__ __forceinline constexpr") &&
                            !hasWord(before, "extern"))) {
    definition.linkage = Linkage::Inline;
  }
  return placed(offset, std::move(definition));
}

std::optional<SourceLine> SourceText::declarationOf(const Name& name) const {
  const std::vector<size_t> offsets = offsetsOf(firstWordOf(name.base));
  if (offsets.empty() || (!name.scopes.empty() && !mentions(firstWordOf(name.scopes.back()))))
    return std::nullopt;
  for (const size_t at : offsets) {
    const StringRef after = code().substr(at + firstWordOf(name.base).size()).ltrim();
    const bool isCalled =
        after.starts_with("(") && code().take_front(at).ends_with("~") == name.base.starts_with("~");
    if ((name.parameters ? isCalled : isCalled || hasWord(lastStatement(code().take_front(at)), "extern")) &&
        (!name.scopes.empty() || !isInBlock(at)))
      return lineAt(at);
  }
  return std::nullopt;
}

std::optional<SourceText::Definition> SourceText::definitionOf(const Name& name) const {
  if (isAssembler(path_)) {
    for (const std::string& label : {name.base, cat("_", name.base)}) {
      for (const size_t at : offsetsOf(label)) {
        if (code_[at + label.size()] == ':') return placed(at, {.isFunction = true});
      }
    }
    return std::nullopt;
  }
  if (const StringRef type = objectiveCClassOf(name); !type.empty()) {
    for (const size_t at : offsetsOf(type)) {
      if (code().take_front(at).rtrim().ends_with("@implementation") &&
          !code().substr(at + type.size()).ltrim().starts_with("("))
        return placed(at, {});
    }
    return std::nullopt;
  }
  // C makes no mangled name, and C++ a plain function only where it says so.
  if (isCSource(path_) && name.mangled) return std::nullopt;
  const bool manglesFunctions =
      isSourceFile(path_) && !isCSource(path_) && !hasExternC_ && name.base != "main";
  if (const auto flag = name.flag(); flag && !name.flagType().empty()) {
    for (const size_t at : offsetsOf(*flag)) {
      if (code().take_front(at).ends_with(cat("DEFINE_", name.flagType(), "(")))
        return placed(at, {.hasValue = true});
    }
  }
  // The name is without its ABI tag and template arguments.
  StringRef base = StringRef(name.base).split("[abi").first;
  if (!base.starts_with("operator")) base = base.split('<').first;
  const StringRef word = firstWordOf(base);
  const auto lead = static_cast<size_t>(word.data() - base.data());
  const std::vector<size_t> offsets = offsetsOf(word);
  if (offsets.empty() || !llvm::all_of(name.scopes, [&](const std::string& scope) {
        const bool mayBeMacro = hasMacroNamespace_ && &scope == name.scopes.data() && llvm::isLower(scope[0]);
        return mayBeMacro || mentions(firstWordOf(scope));
      }))
    return std::nullopt;
  std::optional<Definition> found;
  for (const size_t at : offsets) {
    if (at < lead || isInBlock(at) || !code().substr(at - lead).starts_with(base)) continue;
    // Of several classes in one file, each may have a member of this name.
    const StringRef before = code().take_front(at - lead);
    if (!name.scopes.empty() && before.ends_with("::") && !before.ends_with(">::") &&
        lastWordOf(before.drop_back(2)) != name.scopes.back())
      continue;
    std::optional<Definition> definition = definitionAt(at - lead, base.size(), name);
    if (!definition || (definition->isFunction && !name.mangled && manglesFunctions)) continue;
    if (definition->linkage == Linkage::External) return definition;
    if (!found) found = std::move(definition);
  }
  return found;
}

}  // namespace linkproof
