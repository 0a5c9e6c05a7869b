// What could not be read was not checked, and must not pass in silence.
#include "checks/checks.h"
#include "checks/phrases.h"

namespace linkproof {

void checkReadable(const Unit& unit, Findings& findings) {
  for (const UnitFile& entry : unit.files) {
    if (!entry.file->ok()) findings.push_back(unreadableFile(entry.place, entry.file->problem));
  }
  // What cannot be opened may be no binary at all.
  for (const auto& [place, problem] : unit.unreadable) {
    Finding finding = unit.about(Fault::Unopened, place, "");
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

}  // namespace linkproof
