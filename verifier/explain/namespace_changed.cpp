// Many libraries put their release into their names, so headers of one release do not link with another.
#include "explain/causes.h"

namespace linkproof {
namespace {

bool isNumbers(StringRef text) {
  return !text.empty() && llvm::isDigit(text[0]) && text.ltrim("0123456789_").empty();
}

/// `v9`, `_V2`, `v3_11_2`, `lts_20230802`.
bool isVersionNamespace(StringRef word) {
  word = word.ltrim('_');
  return (word.consume_front("lts_") || word.consume_front("json_abi_v") ||
          word.consume_front_insensitive("v")) &&
         isNumbers(word.ltrim('_'));
}

// ICU ends every C name in its two-digit release. A width in bits is no version.
bool hasVersionSuffix(StringRef word, bool isNamespace) {
  const StringRef suffix = word.substr(keyOf(word).size() + 1);
  return isNumbers(suffix) && (isNamespace || (suffix.size() == 2 && suffix >= "36" && suffix != "64"));
}

std::string withoutVersions(const Name& name) {
  StringRef text = name.text;
  std::string plain;
  while (!text.empty()) {
    StringRef word = text.take_while([](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
    if (word.empty()) word = text.take_front();
    text = text.substr(word.size());
    const bool isNamespace = text.starts_with("::");
    if (isNamespace && isVersionNamespace(word)) {
      text = text.substr(2);
    } else if (isNamespace && word == "gflags") {
      plain += "google";
    } else {
      plain += std::string_view(hasVersionSuffix(word, isNamespace) ? keyOf(word) : word);
    }
  }
  return plain;
}

Answer namespaceChanged(const Question& question) {
  const Found other =
      question.evidence.similar(question.name(), withoutVersions, [](const Name&) { return true; });
  if (!other) return std::nullopt;
  return Explanation{
      foundIn(*other),
      "this code was compiled with the headers of a different version or configuration of the library",
      cat("compile against the headers that belong to ", other->provider->file,
          ", or link the library that belongs to the headers")};
}

}  // namespace

const Cause kNamespaceChanged = {.name = "namespace-changed",
                                 .meaning = "The name exists with another version namespace or suffix.",
                                 .example =
                                     "`fmt::v9::format` against `fmt::v10::format`, `u_strlen_72` against "
                                     "`u_strlen_73`, `google::` against `gflags::`.",
                                 .fix = "Compile against the headers of the library that is linked.",
                                 .explain = namespaceChanged};

}  // namespace linkproof
