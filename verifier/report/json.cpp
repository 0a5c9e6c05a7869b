// docs/report.schema.json describes this format. Fields are only ever added.
#include "base/json.h"
#include "report/report.h"

namespace linkproof {

void writeJson(const Report& report, const Style& /*style*/, llvm::raw_ostream& out) {
  llvm::json::OStream json(out, 2);
  const auto field = [&](StringRef key, StringRef text) {
    json.attribute(key, text.empty() ? llvm::json::Value(nullptr) : llvm::json::Value(validUtf8(text)));
  };
  json.object([&] {
    json.attribute("schema", 1);
    json.attributeArray("findings", [&] {
      for (const Finding& finding : report.findings) {
        json.object([&] {
          field("rule", finding.rule->name);
          field("severity", severityName(finding.severity));
          field("file", finding.file);
          field("arch", finding.arch);
          field("symbol", finding.symbol);
          field("raw_symbol", finding.rawSymbol);
          json.attributeArray("symbols", [&] {
            for (const std::string& name : finding.symbols) json.value(validUtf8(name));
          });
          field("library", finding.library);
          field("aspect", finding.aspect);
          field("cause", finding.cause);
          field("message", finding.message());
          field("fix", finding.fix);
        });
      }
    });
    json.attributeObject("summary", [&] {
      json.attribute("files", report.files.size());
      json.attribute("errors", report.count(Severity::Error));
      json.attribute("warnings", report.count(Severity::Warning));
      json.attribute("unverified", report.count(Severity::Unverified));
      json.attribute("accepted", report.accepted.size());
      json.attributeObject("imports", [&] {
        for (const auto& [fate, name] : kFateNames)
          json.attribute(name, report.imports.value_or(ImportCounts{})[fate]);
      });
    });
  });
  out << "\n";
}

}  // namespace linkproof
