// What could not be read was not checked, and must not pass in silence.
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kUnopened = {kFileUnreadable, Severity::Unverified,
                             "was not checked, because it could not be read"};

constexpr Fault kNoModule = {kFileUnreadable, Severity::Error,
                             "is named as a module, but is not a shared library that can be loaded"};

void checkModules(const Verdict& verdict, Findings& findings) {
  for (const Place& place : verdict.deployment.modules) {
    const File& file = verdict.store().open(place);
    if (file.state == File::State::NotAFile || file.state == File::State::Corrupt ||
        llvm::any_of(file.binary.images, std::mem_fn(&Image::isLoadable)))
      continue;
    Finding finding = about(kNoModule, place, "");
    const bool isDebugFile = file.binary.holds(ImageKind::Inert);
    finding.details = {{"cause", isDebugFile ? "it has no code; it may be only debug information"
                                 : file.ok() ? "it is an object file or a static library"
                                 : file.state == File::State::Absent
                                     ? "it is a symlink, which the installer leaves out"
                                     : file.problem}};
    finding.fix = "put the shared library that the linker wrote into the package under this name";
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
                      ? "if it should be checked, repair the file or its permissions"
                      : "to check the file that you ship, pass its path to linkproof_add_test(PATHS)";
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
    .meaning =
        "A binary is truncated or corrupt, or a file that is named as a module is not a shared library.",
    .example = "A copy was interrupted, and a library ends inside its first segment.",
    .fix = "Build, copy or download it again.",
    .check = checkReadable};

}  // namespace linkproof
