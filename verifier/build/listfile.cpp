#include "build/listfile.h"

#include "tree/tree.h"

namespace linkproof {
namespace {

/// Takes `[==[text]==]` from the front, if it is there.
std::optional<StringRef> takeBracket(StringRef& text) {
  if (!text.starts_with("[")) return std::nullopt;
  const StringRef level = text.substr(1).take_while([](char letter) { return letter == '='; });
  if (!text.substr(level.size() + 1).starts_with("[")) return std::nullopt;
  StringRef inside;
  std::tie(inside, text) = text.substr(level.size() + 2).split(cat("]", level, "]"));
  return inside;
}

void skipBlanks(StringRef& text) {
  for (text = text.ltrim(); text.consume_front("#"); text = text.ltrim()) {
    if (!takeBracket(text)) text = text.split('\n').second;
  }
}

StringRef takeUntil(StringRef& text, StringRef ends) {
  size_t size = 0;
  while (size < text.size() && !ends.contains(text[size])) size += text[size] == '\\' ? 2 : 1;
  const StringRef taken = text.take_front(size);
  text = text.substr(size);
  return taken;
}

Strings takeArguments(StringRef& text) {
  Strings arguments;
  for (size_t depth = 1; depth > 0 && !text.empty();) {
    skipBlanks(text);
    if (text.consume_front("(")) {
      ++depth;
    } else if (text.consume_front(")")) {
      --depth;
    } else if (text.consume_front("\"")) {
      arguments.emplace_back(takeUntil(text, "\""));
      text = text.substr(1);
    } else {
      const std::optional<StringRef> bracket = takeBracket(text);
      arguments.emplace_back(bracket ? *bracket : takeUntil(text, " \t\r\n()#\""));
    }
  }
  return arguments;
}

bool holdsOnApple(const Strings& condition) {
  const std::string text = llvm::join(condition, " ");
  return llvm::all_of(llvm::split(text, " AND "), [](StringRef part) {
    return part == "APPLE" || part == "NOT CMAKE_OSX_ARCHITECTURES" ||
           (part.contains("CMAKE_SYSTEM_NAME") && part.ends_with(" Darwin") && !part.starts_with("NOT"));
  });
}

}  // namespace

std::string SourceLine::display() const {
  return cat(onDisk(file).display(), ":", line);
}

std::vector<Call> callsIn(const std::string& path) {
  const std::string contents = readText(onDisk(path)).value_or("");
  StringRef text = contents;
  std::vector<Call> calls;
  std::vector<bool> blocks = {true};  // whether each open one runs
  Call next{.where = {path}};
  for (StringRef last = text; skipBlanks(text), !text.empty();) {
    next.where.line += last.drop_back(text.size()).count('\n');
    last = text;
    next.command = takeUntil(text, "( \t\r\n").lower();
    text = text.ltrim(" \t");
    if (!text.consume_front("(")) continue;
    next.arguments = takeArguments(text);
    if (blocks.size() > 1 && inTable("endif endforeach endwhile endfunction endmacro", next.command))
      blocks.pop_back();
    if (blocks.size() > 1 && inTable("else elseif", next.command)) blocks.back() = false;
    next.onApple = blocks.back();
    if (inTable("if foreach while function macro", next.command))
      blocks.push_back(next.onApple && next.command == "if" && holdsOnApple(next.arguments));
    calls.push_back(next);
    next.afterProject = next.afterProject || next.command == "project";
  }
  return calls;
}

std::vector<Call> callsIn(const std::string& path, StringRef commands, StringRef word) {
  std::vector<Call> calls = callsIn(path);
  llvm::erase_if(calls, [&](const Call& call) {
    return call.arguments.empty() || call.arguments.front() != word || !inTable(commands, call.command);
  });
  return calls;
}

}  // namespace linkproof
