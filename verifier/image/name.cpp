#include "image/name.h"

#include "image/demangle.h"

namespace linkproof {
namespace {

constexpr std::pair<StringRef, StringRef> kFlagTypes[] = {
    {"fLB", "bool"},     {"fLI", "int32"},  {"fLU", "uint32"}, {"fLI64", "int64"},
    {"fLU64", "uint64"}, {"fLD", "double"}, {"fLS", "string"}};

bool isIdentifierLetter(char letter) {
  return llvm::isAlnum(letter) || letter == '_' || letter == '$' || static_cast<unsigned char>(letter) > 127;
}

bool isOperator(StringRef component) {
  return component.consume_front("operator") && !component.empty() && !isIdentifierLetter(component[0]);
}

void splitScopes(StringRef text, Name& name) {
  size_t depth = 0;
  for (size_t index = 0; index < text.size() && !isOperator(text); ++index) {
    if (StringRef("<([{").contains(text[index])) ++depth;
    if (StringRef(">)]}").contains(text[index]) && depth > 0) --depth;
    if (depth == 0 && text.substr(index).starts_with("::")) {
      name.scopes.push_back(text.take_front(index).str());
      text = text.substr(index + 2);
      index = SIZE_MAX;
    }
  }
  name.base = text;
}

void setQualifiedName(StringRef text, Name& name) {
  for (const StringRef special : {"vtable", "typeinfo name", "typeinfo", "VTT"}) {
    if (text.consume_front(cat(special, " for "))) name.special = special;
  }
  splitScopes(text, name);
}

std::string replaced(StringRef text, StringRef from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

}  // namespace

std::string Name::qualified() const {
  return scopes.empty() ? base : cat(llvm::join(scopes, "::"), "::", base);
}

std::string Name::key() const {
  if (!isOperator(base)) return keyOf(base).str();
  if (!scopes.empty()) return keyOf(scopes.back()).str();
  // A free operator is known by the first type in its parameters that is not the standard library's.
  std::string found;
  forEachKey(Format::Elf, raw, [&](StringRef key) {
    if (found.empty() && !inTable("__* basic_* char_traits allocator", key)) found = key;
  });
  return found;
}

std::optional<StringRef> Name::flag() const {
  StringRef name = StringRef(base).take_while(isIdentifierLetter);
  if (parameters || !special.empty() || !name.consume_front("FLAGS_")) return std::nullopt;
  return name;
}

StringRef Name::flagType() const {
  for (const auto& [scope, type] : kFlagTypes) {
    if (!scopes.empty() && scopes.back() == scope) return type;
  }
  return {};
}

Name parseSymbol(Format format, StringRef raw) {
  Name name{.raw = raw.str(), .mangled = isMangled(raw)};
  const std::optional<Declaration> declaration = declarationOf(raw);
  if (!declaration) {
    name.base = name.text = undecorated(format, raw);
    return name;
  }
  name.text = declaration->text;
  name.parameters = declaration->parameters;
  setQualifiedName(declaration->name, name);
  return name;
}

Name parseDeclaration(StringRef text) {
  Name name{.text = text.str()};
  size_t depth = 0;
  const size_t close = text.rfind(')');
  for (size_t index = close + 1; index-- > 0 && !text.substr(close).contains("::");) {
    if (text[index] == ')') ++depth;
    if (text[index] != '(' || --depth != 0) continue;
    name.parameters = text.substr(index).str();
    text = text.take_front(index).rtrim();
    break;
  }
  setQualifiedName(text, name);
  name.mangled = name.parameters || !name.scopes.empty() || !name.special.empty();
  return name;
}

StringRef keyOf(StringRef component) {
  component.consume_front("~");
  size_t length = 0;
  while (length < component.size() && isIdentifierLetter(component[length])) ++length;
  const StringRef identifier = component.take_front(length);
  if (identifier.empty() || !llvm::isDigit(identifier.back())) return identifier;
  const auto [stem, suffix] = identifier.rsplit('_');
  return !stem.empty() && !suffix.empty() && llvm::all_of(suffix, llvm::isDigit) ? stem : identifier;
}

void forEachKey(Format format, StringRef raw, llvm::function_ref<void(StringRef)> visit) {
  if (!isMangled(raw)) return visit(keyOf(undecorated(format, raw)));
  if (raw.starts_with("?")) {
    for (const StringRef piece : llvm::split(raw, '@')) visit(keyOf(piece.ltrim("?$0123456789")));
    return;
  }
  // Digits that are no length, as in `C1` and `S2_`, may run into one that is. So every start is tried.
  for (size_t end = 1; end < raw.size(); ++end) {
    if (!llvm::isDigit(raw[end - 1]) || llvm::isDigit(raw[end])) continue;
    size_t length = 0;
    for (size_t start = end, scale = 1; scale <= 1000 && start > 0 && llvm::isDigit(raw[start - 1]);
         scale *= 10) {
      length += scale * static_cast<size_t>(raw[--start] - '0');
      if (length == 0 || length > raw.size() - end) continue;
      const StringRef identifier = raw.substr(end, length);
      visit(llvm::isDigit(identifier.back()) ? keyOf(identifier) : identifier);
    }
  }
}

std::pair<StringRef, StringRef> headOf(Format format, StringRef raw) {
  if (!raw.consume_front("_Z") && !raw.consume_front("__Z"))
    return {raw.starts_with("?") ? "" : keyOf(undecorated(format, raw)), ""};
  if (raw.size() > 2 && raw[0] == 'T' && StringRef("VIST").contains(raw[1])) raw = raw.substr(2);
  const bool isNested = raw.consume_front("N");
  raw = raw.ltrim(isNested ? "VKRO" : "L");
  // The standard library's names are abbreviated in many ways, and a thunk or a local has a function inside.
  if (inTable("S* T* G* Z*", raw)) return {raw.take_front(), ""};
  StringRef last;
  StringRef before;
  do {
    const bool isTag = raw.consume_front("B");
    size_t length = 0;
    if (raw.empty() || !llvm::isDigit(raw[0]) || raw.consumeInteger(10, length)) break;
    if (!isTag) before = std::exchange(last, raw.take_front(length));
    raw = raw.substr(length);
  } while (isNested);
  // An operator's scope may be a version.
  if (last.empty() || (isNested && !inTable("E* I* C* D*", raw))) return {"operator", keyOf(last)};
  return {keyOf(last), keyOf(before)};
}

std::string withoutStandardAbi(StringRef text) {
  constexpr std::pair<StringRef, StringRef> kSpellings[] = {
      {"[abi:cxx11]", ""},
      {"std::__cxx11::", "std::"},
      {"std::__1::", "std::"},
      {"std::__ndk1::", "std::"},
      {"std::basic_string<char,std::char_traits<char>,std::allocator<char>>", "std::string"},
      {"std::basic_ostream<char,std::char_traits<char>>", "std::ostream"},
      {"std::basic_istream<char,std::char_traits<char>>", "std::istream"},
      {"std::basic_iostream<char,std::char_traits<char>>", "std::iostream"}};
  std::string plain = text.str();
  std::erase(plain, ' ');
  for (const auto& [from, to] : kSpellings) {
    if (StringRef(plain).contains(from)) plain = replaced(plain, from, to);
  }
  return plain;
}

}  // namespace linkproof
