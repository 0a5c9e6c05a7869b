// One test case for each file. It fails on what fails the run, and is skipped if part of it is unverified.
#include <map>

#include "report/names.h"
#include "report/report.h"

namespace linkproof {
namespace {

std::string xmlText(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(text, stream);
  return escaped;
}

struct TestCase {
  Findings findings;
  const Finding* failure = nullptr;
  const Finding* unverified = nullptr;
};

void writeCase(const std::string& file, const TestCase& test, llvm::raw_ostream& out) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  for (const auto& group : grouped(test.findings)) writeGroup(group, {}, stream);
  out << R"(    <testcase classname="linkproof" name=")" << xmlText(printable(file)) << "\">";
  if (test.failure != nullptr) {
    out << "<failure type=\"" << test.failure->rule->name << "\" message=\""
        << xmlText(printable(test.failure->title())) << "\">" << xmlText(text) << "</failure>";
  } else if (!text.empty()) {
    if (test.unverified != nullptr)
      out << "<skipped message=\"" << xmlText(printable(test.unverified->title())) << "\"/>";
    out << "<system-out>" << xmlText(text) << "</system-out>";
  }
  out << "</testcase>\n";
}

}  // namespace

void writeJunit(const Report& report, const Style& /*style*/, llvm::raw_ostream& out) {
  std::map<std::string, TestCase> cases;
  for (const std::string& file : report.files) cases[file];
  for (const Finding& finding : report.findings) {
    TestCase& test = cases[finding.file];
    test.findings.push_back(finding);
    if (test.failure == nullptr && (report.strict || finding.severity == Severity::Error))
      test.failure = &finding;
    if (finding.severity == Severity::Unverified) test.unverified = &finding;
  }
  const auto failures =
      llvm::count_if(cases, [](const auto& entry) { return entry.second.failure != nullptr; });
  const auto skipped = llvm::count_if(cases, [](const auto& entry) {
    return entry.second.failure == nullptr && entry.second.unverified != nullptr;
  });
  const std::string totals = cat(" tests=\"", cases.size(), "\" failures=\"", failures, "\"");
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" << totals
      << ">\n  <testsuite name=\"linkproof\"" << totals << R"( errors="0" skipped=")" << skipped << "\">\n";
  for (const auto& [file, test] : cases) writeCase(file, test, out);
  out << "  </testsuite>\n</testsuites>\n";
}

}  // namespace linkproof
