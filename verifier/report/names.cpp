#include "report/names.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Process.h>

#include "finding/finding.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

bool isActive(llvm::UTF32 letter) {
  const bool control = letter < 0x20 || (letter >= 0x7F && letter < 0xA0);
  const bool reorders = (letter >= 0x2028 && letter <= 0x202E) || (letter >= 0x2066 && letter <= 0x2069);
  return control || reorders || letter == 0xFFFE || letter == 0xFFFF;
}

std::string withoutArgumentsBelow(StringRef text, size_t keptDepth) {
  std::string kept;
  size_t depth = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    const bool inOperator = text.take_front(index).rtrim("<>-=").ends_with("operator");
    if (letter == '>' && !inOperator && depth > 0) --depth;
    if (depth <= keptDepth) kept += letter;
    if (letter == '<' && !inOperator && ++depth == keptDepth + 1) kept += "...";
  }
  return kept;
}

/// The start of a path, and what stands in its place. The first that fits is used.
std::vector<std::pair<std::string, std::string>> abbreviations(const Finding& finding) {
  std::vector<std::pair<std::string, std::string>> all;
  const auto add = [&](StringRef directory, std::string brief) {
    if (isAbsolute(directory) && !isRoot(directory))
      all.emplace_back(joinPath(directory, ""), std::move(brief));
  };
  const std::string here = absolutePath(".");
  const StringRef package = StringRef(finding.file).split('!').first;
  if (finding.diskPath.empty() && package != finding.file) {
    all.emplace_back(cat(package, "!"), "");
    if (!isWithin(package, here)) add(parentPath(package), "");
  }  // A build's steps run in its directory, but the user's paths start at the top of the sources.
  const Build* build = finding.build;
  if (build == nullptr || !isWithin(here, build->binaryDirectory)) add(here, "");
  if (build != nullptr) {
    add(build->sourceDirectory, "");
    add(build->binaryDirectory, cat(fileName(build->binaryDirectory), "/"));
  }
  if (!isRoot(parentPath(parentPath(here)))) add(parentPath(here), "../");
  return all;
}

}  // namespace

std::string shortName(const Finding& finding) {
  for (const auto& [start, brief] : abbreviations(finding)) {
    if (!start.ends_with("!") && finding.file.starts_with(start))
      return brief + finding.file.substr(start.size());
  }
  return finding.file;
}

std::string withShortPaths(StringRef text, const Finding& finding) {
  const auto all = abbreviations(finding);
  std::string brief;
  bool quoted = false;
  bool inCall = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char before = at == 0 ? ' ' : text[at - 1];
    const StringRef rest = text.substr(at);
    const auto found = llvm::find_if(all, [&](const auto& entry) {
      return !quoted && !inCall && (before == ' ' || before == '(') && rest.starts_with(entry.first);
    });
    if (found != all.end()) {
      brief += found->second;
      at += found->first.size() - 1;
      continue;
    }
    quoted = quoted != (rest.front() == '"');
    inCall = rest.front() == '(' ? before != ' ' : inCall && rest.front() != ')';
    brief += rest.front();
  }
  return brief;
}

std::string printable(StringRef text) {
  std::string safe;
  for (const llvm::UTF8* at = text.bytes_begin(); at != text.bytes_end();) {
    const llvm::UTF8* next = at;
    llvm::UTF32 letter = 0;
    const bool valid = llvm::convertUTF8Sequence(&next, text.bytes_end(), &letter, llvm::strictConversion) ==
                       llvm::conversionOK;
    // CI runners take `##[` and `##vso[` as the start of a command anywhere in a line.
    const StringRef rest = text.substr(static_cast<size_t>(at - text.bytes_begin()));
    if (valid && !isActive(letter) && !rest.starts_with("##[") && !rest.starts_with("##vso[")) {
      safe.append(at, next);
      at = next;
    } else {
      safe += cat("\\x", llvm::utohexstr(*at++, /*LowerCase=*/true, 2));
    }
  }
  return safe;
}

std::string shortened(StringRef text) {
  constexpr size_t kComfortable = 160;
  constexpr size_t kLongest = 1000;
  std::string brief = text.str();
  for (size_t depth = 3; depth-- > 0 && brief.size() > kComfortable;)
    brief = withoutArgumentsBelow(text.take_front(16 * kLongest), depth);
  return brief.size() > kLongest ? cat(StringRef(brief).take_front(kLongest), "...") : brief;
}

std::string workspacePath(StringRef path) {
  const std::string workspace = fromNativePath(llvm::sys::Process::GetEnv("GITHUB_WORKSPACE").value_or(""));
  if (isWithin(path, workspace)) return path.substr(workspace.size()).ltrim('/').str();
  return isAbsolute(path) ? disk().display(path.str()) : path.str();
}

}  // namespace linkproof
