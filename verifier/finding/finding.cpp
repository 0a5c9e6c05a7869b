#include "finding/finding.h"

namespace linkproof {

Finding::Finding(const Fault& fault, std::string file, StringRef arch, const Strings& words)
    : rule(&fault.rule), file(std::move(file)), arch(arch), severity(fault.severity) {
  StringRef rest = fault.headline;
  for (const std::string& word : words) {
    if (!rest.contains("{}")) break;
    headline += cat(rest.split("{}").first, word);
    rest = rest.split("{}").second;
  }
  headline += rest;
}

std::string Finding::title() const {
  return cat(file, arch.empty() ? "" : cat(" (", arch, ")"), " ", headline);
}

std::string Finding::message() const {
  std::string text = title();
  for (const Detail& detail : details)
    text += cat("; ", detail.label, detail.label.empty() ? "" : ": ", detail.text);
  return text;
}

}  // namespace linkproof
