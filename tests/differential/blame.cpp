#include "differential/blame.h"

#include <regex>

#include "base/json.h"
#include "base/path.h"

namespace linkproof {
namespace {

std::string libraryBlame(StringRef path) {
  return cat("library ", fileName(path).lower());
}

/// Wine does not say which file imports a symbol.
std::string symbolBlame(StringRef symbol, StringRef user) {
  return cat("symbol ", symbol,
             user.empty() || user.ends_with_insensitive(".dll") || user.ends_with(".exe")
                 ? ""
                 : cat(" in ", fileName(user)));
}

template <class Visit>
void forEachMatch(const std::string& text, const char* pattern, const Visit& visit) {
  const std::regex expression(pattern);
  std::for_each(std::sregex_iterator(text.begin(), text.end(), expression), std::sregex_iterator(), visit);
}

}  // namespace

Blames blamesOfLoader(const std::string& output) {
  Blames blames;
  for (const char* pattern :
       {"error while loading shared libraries: ([^:]+):", "([^:\n]+): version `[^']+' not found",
        "Error loading shared library ([^:]+):", "Error relocating ([^:]+): unsupported relocation",
        "Library not loaded: (\\S+)"}) {
    forEachMatch(output, pattern,
                 [&](const std::smatch& match) { blames.insert(libraryBlame(match.str(1))); });
  }
  // Wine then blames each DLL on the way up, so only its first word counts.
  std::smatch first;
  if (std::regex_search(output, first, std::regex("[Ll]ibrary (\\S+) \\(which is needed by")))
    blames.insert(libraryBlame(first.str(1)));
  if (!blames.empty()) return blames;

  for (const char* pattern : {"symbol lookup error: ([^:]+): undefined symbol: (\\w+)",
                              "Error relocating ([^:]+): (\\w+): symbol not found"}) {
    forEachMatch(output, pattern,
                 [&](const std::smatch& match) { blames.insert(symbolBlame(match.str(2), match.str(1))); });
  }
  forEachMatch(output, "Symbol not found: _(\\w+)\\s+Referenced from: (?:<\\S+> )?([^\n]+)",
               [&](const std::smatch& match) { blames.insert(symbolBlame(match.str(1), match.str(2))); });
  if (std::regex_search(output, first, std::regex("module not found for forward '(\\w+)\\.")))
    return {libraryBlame(first.str(1) + ".dll")};
  if (std::regex_search(output, first,
                        std::regex(R"(unimplemented function (\w+\.dll)\.(\d*)(\w*))", std::regex::icase))) {
    // Wine maps a DLL for another CPU as if it exported nothing.
    std::string blame = cat(symbolBlame(first.length(2) > 0 ? "#" + first.str(2) : first.str(3), ""), "|",
                            libraryBlame(first.str(1)));
    forEachMatch(output, R"(function not found for forward '(\w+)\.)",
                 [&](const std::smatch& match) { blame += "|" + libraryBlame(match.str(1) + ".dll"); });
    blames.insert(blame);
  }
  return blames;
}

Blames blamesOfReport(const std::string& json) {
  Blames blames;
  const llvm::json::Object report = llvm::cantFail(parseJsonObject(json));
  for (const llvm::json::Value& value : *report.getArray("findings")) {
    const auto field = [&](StringRef key) { return value.getAsObject()->getString(key).value_or(""); };
    if (field("severity") != "error") continue;
    blames.insert(field("rule") == "symbol-unresolved"
                      ? symbolBlame(field("symbol"), field("file"))
                      : libraryBlame(field(field("rule") == "file-unreadable" ? "file" : "library")));
  }
  return blames;
}

}  // namespace linkproof
