// Workflow commands, which GitHub Actions shows as annotations.
#include "report/names.h"
#include "report/report.h"

namespace linkproof {
namespace {

std::string commandText(StringRef text, StringRef reserved) {
  std::string escaped;
  for (const char letter : text) {
    escaped += reserved.contains(letter)
                   ? cat("%", llvm::utohexstr(static_cast<unsigned char>(letter), false, 2))
                   : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

void writeGithub(const Report& report, const Style& /*style*/, llvm::raw_ostream& out) {
  for (const std::vector<const Finding*>& group : grouped(report.findings)) {
    const Finding& first = *group.front();
    std::string text;
    llvm::raw_string_ostream stream(text);
    writeGroup(group, {}, stream);
    const SourceLine where = first.definedAt.value_or(SourceLine{first.file});
    out << "::" << (first.severity == Severity::Unverified ? "notice" : severityName(first.severity))
        << " file=" << commandText(printable(workspacePath(where.file)), "%:,")
        << (first.definedAt ? cat(",line=", where.line) : "") << ",title=" << first.rule->name
        << "::" << commandText(StringRef(text).rtrim(), "%\r\n") << "\n";
  }
}

}  // namespace linkproof
