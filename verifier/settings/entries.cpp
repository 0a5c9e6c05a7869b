#include "settings/entries.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>

#include "report/names.h"
#include "rules/rules.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

/// A pattern as a TOML string. TOML has no way to write a byte that is no UTF-8, so that becomes `?`.
std::string inQuotes(StringRef pattern) {
  std::string text = "\"";
  for (const llvm::UTF8* at = pattern.bytes_begin(); at != pattern.bytes_end();) {
    const llvm::UTF8* start = at;
    llvm::UTF32 letter = 0;
    if (llvm::convertUTF8Sequence(&at, pattern.bytes_end(), &letter, llvm::strictConversion) !=
        llvm::conversionOK) {
      at = start + 1;
      text += '?';
      continue;
    }
    const std::string bytes(start, at);
    if (letter == '"' || letter == '\\') text += '\\';
    text += printable(bytes) == bytes ? bytes : cat("\\u", llvm::utohexstr(letter, false, 4));
  }
  return cat(text, "\"");
}

std::string libraryPattern(const std::string& library, const PortableNames& names) {
  const bool isPath = StringRef(library).contains('/') && !inTable("@* $*", library);
  return isPath ? names.patternFor(library) : patternForLibrary(library);
}

std::string entryFor(const Finding& finding, StringRef table, const PortableNames& names) {
  std::string text = cat("\n[[", table, "accept]]\nrule = ", inQuotes(finding.rule->name), "\n");
  const auto add = [&](StringRef key, const std::string& pattern, StringRef remark = "") {
    if (!pattern.empty())
      text += cat(key, " = ", inQuotes(pattern), remark.empty() ? "" : "  # ", printable(shortened(remark)),
                  "\n");
  };
  const bool ofTarget =
      finding.diskPath.empty() && (!finding.target.empty() || finding.rule == &kArchNotPropagated);
  add("file", ofTarget ? Glob::quote(finding.file)
                       : names.patternFor(finding.diskPath.empty() ? finding.file : finding.diskPath));
  add("arch", finding.arch);
  if (!finding.library.empty()) add("library", libraryPattern(finding.library, names));
  // The raw name of a C++ symbol is one word, and its source name is for the reader.
  const bool isPlain = finding.symbol.size() + 1 >= finding.rawSymbol.size() &&
                       StringRef(finding.rawSymbol).ends_with(finding.symbol);
  add("symbol", Glob::quote(isPlain && !finding.symbol.empty() ? finding.symbol : finding.rawSymbol),
      isPlain ? "" : finding.symbol);
  if (!finding.symbols.empty() && !finding.imports.empty()) {
    text += "symbol = [\n";
    for (const std::string& name : finding.symbols) text += cat("  ", inQuotes(Glob::quote(name)), ",\n");
    text += "]\n";
  }
  add("aspect", Glob::quote(finding.aspect));
  if (finding.severity != Severity::Error) add("severity", severityName(finding.severity).str());
  return cat(text, "exact = true\n");
}

}  // namespace

std::string withEntries(const Settings& settings, const Findings& findings, const PortableNames& names) {
  const StringRef before = settings.text;
  std::string added = before.empty() || before.ends_with("\n") ? "" : "\n";
  if (!settings.isOurs) added += "\n[tool.linkproof]\n";
  if (!settings.isOurs || before.empty()) added += cat("version = ", kSettingsVersion, "\n");
  llvm::StringSet<> written;
  for (const Finding& finding : findings) {
    const std::string entry = entryFor(finding, settings.table, names);
    if (written.insert(entry).second) added += entry;
  }
  return cat(settings.byteOrderMark, before,
             before.contains("\r\n") ? llvm::join(llvm::split(added, '\n'), "\r\n") : added);
}

Error replaceFile(const std::string& path, StringRef text) {
  namespace fs = llvm::sys::fs;
  const std::string real = disk().realPath(path).value_or(path);
  const auto refused = [&](std::error_code code) {
    return failure(onDisk(path).display(),
                   ": cannot write the settings, which are unchanged: ", code.message());
  };
  const llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(real);
  if (permissions && !fs::can_write(real)) return refused(std::make_error_code(std::errc::permission_denied));
  int descriptor = -1;
  llvm::SmallString<128> scratch;
  std::error_code code = fs::createUniqueFile(cat(real, ".%%%%%%"), descriptor, scratch);
  if (code) return refused(code);
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << text;
  stream.close();
  code = stream.error();
  stream.clear_error();
  if (!code && permissions) code = fs::setPermissions(scratch, *permissions);
  if (!code) code = fs::rename(scratch, real);
  if (!code) return Error::success();
  std::ignore = fs::remove(scratch);
  return refused(code);
}

}  // namespace linkproof
