// What could not be read was not checked, and must not pass in silence.
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kUnopened = {kFileUnreadable, Severity::Unverified, "was not checked"};

constexpr Fault kNoModule = {kFileUnreadable, Severity::Error, "has a module's name, and cannot be loaded"};

void checkModules(const Verdict& verdict, Findings& findings) {
  for (const Place& place : verdict.deployment.modules) {
    const File& file = verdict.store().open(place);
    if (file.state == File::State::NotAFile || file.state == File::State::Corrupt ||
        llvm::any_of(file.binary.images, std::mem_fn(&Image::isLoadable)))
      continue;
    Finding finding = about(kNoModule, place, "");
    const bool isDebugFile = file.binary.holds(ImageKind::Inert);
    finding.details = {
        {"cause", isDebugFile ? "it holds no code for this loader; it may be only debug information"
                  : file.ok() ? "it is an input for a linker, not a shared library"
                  : file.state == File::State::Absent ? "it is a link, which the installer leaves out"
                                                      : file.problem}};
    finding.fix = "pack the module as the linker wrote it: the file itself, and not a symlink to it";
    findings.push_back(std::move(finding));
  }
}

void checkReadable(const Verdict& verdict, Findings& findings) {
  checkModules(verdict, findings);
  for (const DeployedFile& entry : verdict.deployment.files) {
    if (!entry.file->ok()) findings.push_back(unreadableFile(entry.place, entry.file->problem));
  }
  // What cannot be opened may be no binary at all.
  for (const auto& [place, problem] : verdict.deployment.unreadable) {
    Finding finding = about(kUnopened, place, "");
    finding.details = {{"cause", problem}};
    finding.fix = verdict.deployment.build == nullptr
                      ? "make it readable, or name it by itself"
                      : "give the binary that is shipped to linkproof_add_test(PATHS)";
    finding.group = problem;
    findings.push_back(std::move(finding));
  }
  for (const auto& [process, node] : verdict.ownImages) {
    const std::string& problem = verdict.store().imports(*node->image).problem;
    if (!problem.empty()) findings.push_back(unreadableFile(verdict.deployment.placeOf(*node), problem));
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
