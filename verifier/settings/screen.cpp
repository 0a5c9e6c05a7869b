#include "settings/screen.h"

#include <llvm/Support/ConvertUTF.h>

#include "base/limits.h"

namespace linkproof {
namespace {

constexpr StringRef kLongQuote = R"(""")";
constexpr size_t kMostTables = 20'000;

/// The size of the comment or string that `text` starts with, or 0. One that is not closed ends with its
/// line, or if it may have many with the text.
size_t quotedSize(StringRef text) {
  if (text.starts_with("#")) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("\"") && !text.starts_with("'")) return 0;
  const bool isLong = text.starts_with(kLongQuote) || text.starts_with("'''");
  const StringRef quote = text.take_front(isLong ? 3 : 1);
  size_t size = quote.size();
  for (; size < text.size() && !text.substr(size).starts_with(quote); ++size) {
    if (!isLong && text[size] == '\n') return size;
    if (quote[0] == '"' && text[size] == '\\') ++size;
  }
  // A long string may end with two quotes of its own.
  const StringRef end = text.substr(size, isLong ? 5 : 1);
  return std::min(size + end.size() - end.ltrim(quote[0]).size(), text.size());
}

/// toml++ looks for white space after a backslash in a long string, so letters become escapes there.
std::string withLettersEscaped(StringRef text) {
  std::string escaped;
  bool isAfterBackslash = false;
  for (const llvm::UTF8* at = text.bytes_begin(); at != text.bytes_end();) {
    llvm::UTF32 letter = 0;
    llvm::convertUTF8Sequence(&at, text.bytes_end(), &letter, llvm::strictConversion);
    if (letter < 0x80 || isAfterBackslash) {
      escaped += letter < 0x80 ? static_cast<char>(letter) : '?';  // neither `\é` nor `\?` is valid
    } else {
      escaped += cat("\\U", llvm::utohexstr(letter, false, 8));
    }
    isAfterBackslash = letter == '\\' && !isAfterBackslash;
  }
  return escaped;
}

}  // namespace

Expected<std::string> screenedText(const Settings& settings) {
  StringRef rest = settings.text;
  const auto errorAt = [&](const void* place, StringRef cause) {
    const StringRef before(settings.text.data(),
                           static_cast<size_t>(static_cast<const char*>(place) - settings.text.data()));
    return settings.errorAt(static_cast<unsigned>(before.count('\n')) + 1, cause);
  };
  if (const llvm::UTF8* at = rest.bytes_begin(); llvm::isLegalUTF8String(&at, rest.bytes_end()) == 0)
    return errorAt(at, "this line is not UTF-8 text; save the file as UTF-8");

  std::string screened;
  size_t dots = 0;  // in this key
  size_t tables = 0;
  while (!rest.empty()) {
    size_t size = quotedSize(rest);
    // There may be any number of these: each adds to the same array.
    for (const StringRef header : {"[[accept]]", "[[tool.linkproof.accept]]"}) {
      if (rest.starts_with(header)) size = header.size();
    }
    if (size == 0) {
      size = llvm::getNumBytesForUTF8(rest.bytes_begin()[0]);
      if (size > 1) {
        return errorAt(rest.data(), cat("this is not valid TOML: the character '", rest.take_front(size),
                                        "' is not ASCII, so it may only be inside a string or comment; use "
                                        "plain quotes (\") and plain spaces"));
      }
      dots = StringRef("\n=,").contains(rest[0]) ? 0 : dots + (rest[0] == '.' ? 1 : 0);
      if (dots > limits::kTextNesting)
        return errorAt(rest.data(), cat("a key has too many parts; the limit is ", limits::kTextNesting));
      if ((rest[0] == '.' || rest.starts_with("[[")) && ++tables > kMostTables)
        return errorAt(rest.data(), cat("the file has more nested tables than the limit of ", kMostTables));
    }
    screened += rest.starts_with(kLongQuote) ? withLettersEscaped(rest.take_front(size))
                                             : rest.take_front(size).str();
    rest = rest.drop_front(size);
  }
  return screened;
}

}  // namespace linkproof
