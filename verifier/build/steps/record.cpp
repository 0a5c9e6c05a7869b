// A record is text: "KIND<TAB>STATE<TAB>PATH" for each path, and a last line that shows it to be whole.
#include "build/steps/record.h"

#include <llvm/Support/xxhash.h>

namespace linkproof {
namespace {

std::string hashOf(StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text));
}

/// The record of a target's link, and the archives that went into it.
Strings linkedFiles(const Build& build, const BuildTarget* target) {
  if (target == nullptr || !target->isCompiled() || target->files.empty()) return {};
  Strings paths = recordedLinkInputs(build, target->files.front());
  llvm::erase_if(paths, [](StringRef path) { return !inTable("*.a *.lib", path); });
  paths.push_back(linkRecordPath(build.factsDirectory, target->files.front()));
  return paths;
}

}  // namespace

Records::Records(const Requests& requests)
    : requests_(requests),
      directory_(joinPath(requests.directory, requests.config.value_or(""))),
      common_(cat(requests.value("mode"), requests.value("format"), stateOf(requests.value("verifier")))) {}

std::string Records::pathOf(const BuildCheck& check) const {
  // CMake checks the configuration before there is one to build.
  return cat(check.kind == BuildCheck::Kind::Configuration ? requests_.directory : directory_, "/",
             isAbsolute(check.target) ? hashOf(check.target) : check.target, ".",
             static_cast<int>(check.kind), ".", check.repeat, ".record");
}

std::string Records::fingerprintOf(const BuildCheck& check) const {
  std::string text = common_;
  for (const auto& [key, value] : check.call->words) {
    if (!inTable("TARGETS IMPORTED more", key)) text += cat("\n", key, "\t", value);
  }
  return hashOf(text);
}

Record Records::read(const BuildCheck& check) {
  const auto buffer = llvm::expectedToOptional(disk().read(pathOf(check)));
  if (!buffer || !(*buffer)->getBuffer().ends_with("\nend\n")) return {};
  Record record{Freshness::Current};
  for (const StringRef line : llvm::split((*buffer)->getBuffer(), '\n')) {
    const auto [kind, rest] = line.split('\t');
    const auto [state, path] = rest.split('\t');
    if (kind == "said") record.said.push_back(rest.str());
    if (kind == "waits") record.isFinal = false;
    if (kind == "options" && rest != fingerprintOf(check))
      record.freshness = std::max(record.freshness, Freshness::Changed);
    if (path.empty()) continue;
    const auto [now, isNew] = states_.try_emplace(path);
    if (isNew) now->second = stateOf(path.str());
    if (now->second != state)
      record.freshness =
          std::max(record.freshness, kind == "linked" ? Freshness::LinkedSince : Freshness::Changed);
  }
  return record;
}

Error Records::write(const BuildCheck& check, const Record& record, const Journal& reads,
                     const Build& build) const {
  std::string text = cat("options\t", fingerprintOf(check), record.isFinal ? "\n" : "\nwaits\n");
  for (const std::string& key : record.said) text += cat("said\t", key, "\n");
  for (const std::string& path : linkedFiles(build, build.named(check.target)))
    text += cat("linked\t", stateOf(path), "\t", path, "\n");
  for (const auto& [path, state] : reads) {
    if (!StringRef(path).contains('\n')) text += cat("read\t", state, "\t", path, "\n");
  }
  return writeStepFile(pathOf(check), cat(text, "end\n"));
}

std::string keyOf(const Finding& finding) {
  const bool aboutTarget = finding.diskPath.empty();
  return hashOf(cat(aboutTarget ? fileName(finding.file) : finding.diskPath, "\t", finding.arch, "\t",
                    finding.rule->name, severityName(finding.severity), "\t",
                    aboutTarget ? "" : fileName(finding.library), "\t", finding.rawSymbol, "\t",
                    finding.aspect, llvm::join(finding.symbols, "\t")));
}

}  // namespace linkproof
