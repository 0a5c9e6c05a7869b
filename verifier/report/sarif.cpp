// SARIF 2.1.0, for code scanning.
#include <llvm/Support/JSON.h>

#include "base/path.h"
#include "report/names.h"
#include "report/report.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

using llvm::json::Array;
using llvm::json::Object;

std::string uriOf(StringRef path) {
  std::string uri = isAbsolute(path) ? (path.starts_with("/") ? "file://" : "file:///") : "";
  for (const char letter : path) {
    const bool plain = llvm::isAlnum(letter) || StringRef("/-._~!").contains(letter);
    uri += plain ? std::string(1, letter)
                 : cat("%", llvm::utohexstr(static_cast<unsigned char>(letter), false, 2));
  }
  return uri;
}

// In a SARIF message, square brackets make a link, and braces a placeholder.
std::string messageText(StringRef text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '[' || letter == ']') escaped += '\\';
    if (letter == '{' || letter == '}') escaped += letter;
    escaped += letter;
  }
  return escaped;
}

Object sarifResult(const Finding& finding) {
  const SourceLine where = finding.definedAt.value_or(SourceLine{finding.file});
  Object location{{"artifactLocation", Object{{"uri", uriOf(workspacePath(where.file))}}}};
  if (finding.definedAt) location["region"] = Object{{"startLine", where.line}};
  return Object{{"ruleId", finding.rule->name},
                {"level", finding.severity == Severity::Unverified ? "note" : severityName(finding.severity)},
                {"message", Object{{"text", messageText(cat(finding.message(), "; fix: ", finding.fix))}}},
                {"locations", Array{Object{{"physicalLocation", std::move(location)}}}}};
}

}  // namespace

void writeSarif(const Report& report, const Style& /*style*/, llvm::raw_ostream& out) {
  Array descriptions;
  for (const Rule& rule : llvm::make_pointee_range(allRules())) {
    descriptions.push_back(Object{{"id", rule.name},
                                  {"shortDescription", Object{{"text", rule.meaning}}},
                                  {"help", Object{{"text", rule.fix}}}});
  }
  // An accepted finding is no result: GitHub ignores `suppressions`, and would open an alert for it.
  Array results;
  for (const Finding& finding : report.findings) results.push_back(sarifResult(finding));
  Object driver{{"name", "LinkProof"}, {"version", LINKPROOF_VERSION}, {"rules", std::move(descriptions)}};
  Object run{{"tool", Object{{"driver", std::move(driver)}}}, {"results", std::move(results)}};
  llvm::json::OStream(out, 2).value(Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                           {"version", "2.1.0"},
                                           {"runs", Array{std::move(run)}}});
  out << "\n";
}

}  // namespace linkproof
