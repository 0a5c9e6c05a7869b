// What could not be read was not checked, and must not pass in silence.
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kUnopened = {kFileUnreadable, Severity::Unverified, "was not checked"};

void checkReadable(const Unit& unit, Findings& findings) {
  for (const UnitFile& entry : unit.files) {
    if (!entry.file->ok()) findings.push_back(unreadableFile(entry.place, entry.file->problem));
  }
  // What cannot be opened may be no binary at all.
  for (const auto& [place, problem] : unit.unreadable) {
    Finding finding = unit.about(kUnopened, place, "");
    finding.details = {{"cause", problem}};
    finding.fix = unit.build == nullptr ? "make it readable, or name it by itself"
                                        : "give the binary that is shipped to linkproof_add_test(PATHS)";
    finding.group = problem;
    findings.push_back(std::move(finding));
  }
  for (const auto& [trial, node] : unit.ownImages()) {
    const std::string& problem = unit.store().imports(*node->image).problem;
    if (!problem.empty()) findings.push_back(unreadableFile(unit.placeOf(*node), problem));
  }
}

}  // namespace

const Rule kFileUnreadable = {
    .name = "file-unreadable",
    .severity = "error",
    .meaning = "A file met on the way starts as a binary and is cut short or corrupt.",
    .example = "A copy was interrupted, and a library ends inside its first segment.",
    .fix = "Build, copy or download it again.",
    .check = checkReadable};

}  // namespace linkproof
