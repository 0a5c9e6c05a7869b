#include "base/json.h"

#include "base/limits.h"

namespace linkproof {

Error checkParseLimits(StringRef text) {
  if (text.size() > limits::kTextBytes) return failure("is past the limit of ", limits::kTextBytes, " bytes");
  size_t depth = 0;
  bool quoted = false;
  for (size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (quoted && letter == '\\') {
      ++index;
    } else if (letter == '"' || letter == '\n') {
      quoted = letter == '"' && !quoted;
    } else if (!quoted && (letter == '[' || letter == '{') && ++depth > limits::kTextNesting) {
      return failure("nests past the limit of ", limits::kTextNesting, " levels");
    } else if (!quoted && (letter == ']' || letter == '}') && depth > 0) {
      --depth;
    }
  }
  return Error::success();
}

Expected<llvm::json::Object> parseJsonObject(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  if (Error error = checkParseLimits(text)) return error;
  Expected<llvm::json::Value> value =
      llvm::json::parse(llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text));
  if (!value) return failure("is not valid JSON: ", llvm::toString(value.takeError()));
  if (llvm::json::Object* object = value->getAsObject()) return std::move(*object);
  return failure("is not a JSON object");
}

}  // namespace linkproof
