#include "base/json.h"

#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include "base/limits.h"

namespace linkproof {

namespace {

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

// Every node is visited, because LLVM's iterators skip an unread one by recursion with no bound.
llvm::json::Value fromYaml(llvm::yaml::Node* node, size_t depth, std::string& problem) {
  if (depth > limits::kTextNesting && problem.empty())
    problem = cat("nests past the limit of ", limits::kTextNesting, " levels");
  if (node == nullptr || !problem.empty()) return nullptr;
  if (auto* scalar = llvm::dyn_cast<llvm::yaml::ScalarNode>(node)) {
    llvm::SmallString<64> storage;
    return validUtf8(scalar->getValue(storage));
  }
  if (auto* sequence = llvm::dyn_cast<llvm::yaml::SequenceNode>(node)) {
    llvm::json::Array list;
    for (llvm::yaml::Node& item : *sequence) {
      list.push_back(fromYaml(&item, depth + 1, problem));
      if (!problem.empty()) break;
    }
    return list;
  }
  auto* mapping = llvm::dyn_cast<llvm::yaml::MappingNode>(node);
  if (mapping == nullptr) return nullptr;
  llvm::json::Object object;
  for (llvm::yaml::KeyValueNode& entry : *mapping) {
    const llvm::json::Value key = fromYaml(entry.getKey(), depth + 1, problem);
    if (problem.empty())
      object[key.getAsString().value_or("").str()] = fromYaml(entry.getValue(), depth + 1, problem);
    if (!problem.empty()) break;
  }
  return object;
}

}  // namespace

std::string validUtf8(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

Strings stringsAt(const llvm::json::Object& object, StringRef key) {
  Strings values;
  if (const auto single = object.getString(key)) values.push_back(single->str());
  if (const llvm::json::Array* array = object.getArray(key)) {
    for (const llvm::json::Value& value : *array) {
      if (const auto text = value.getAsString()) values.push_back(text->str());
    }
  }
  return values;
}

Expected<llvm::json::Array> parseYamlDocuments(StringRef text) {
  if (Error error = checkParseLimits(text)) return error;
  std::string problem;
  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic& diagnostic, void* first) {
        std::string& kept = *static_cast<std::string*>(first);
        if (kept.empty()) kept = cat("line ", diagnostic.getLineNo(), ": ", diagnostic.getMessage());
      },
      &problem);
  const std::string terminated = cat(text, "\n");
  llvm::yaml::Stream stream(terminated, sources);
  llvm::json::Array documents;
  for (llvm::yaml::Document& document : stream) {
    documents.push_back(fromYaml(document.getRoot(), 0, problem));
    if (documents.back().getAsObject() == nullptr && problem.empty()) problem = "a document has no keys";
    if (!problem.empty()) break;
  }
  if (!problem.empty()) return failure(problem);
  return documents;
}

Expected<llvm::json::Object> parseJsonObject(StringRef text) {
  if (Error error = checkParseLimits(text)) return error;
  Expected<llvm::json::Value> value = llvm::json::parse(validUtf8(text));
  if (!value) return failure("is not valid JSON: ", llvm::toString(value.takeError()));
  if (llvm::json::Object* object = value->getAsObject()) return std::move(*object);
  return failure("is not a JSON object");
}

}  // namespace linkproof
