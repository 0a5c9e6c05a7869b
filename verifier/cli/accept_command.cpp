// `linkproof accept`: today's findings go into the settings file, so that only new ones fail.
#include "cli/commands.h"
#include "cli/option_sources.h"
#include "report/names.h"
#include "rules/rules.h"
#include "settings/entries.h"
#include "settings/lock.h"

namespace linkproof {

namespace {

bool isUnbuilt(const Finding& finding) {
  return finding.rule == &kFileUnreadable && !finding.diskPath.empty() &&
         onDisk(finding.diskPath).type() == EntryType::Absent;
}

}  // namespace

int runAccept(Session& session) {
  // A missing library speaks for its imports. Once it is accepted they are named, and a further round takes
  // those.
  constexpr int kRounds = 4;
  Options options = session.options;
  options.warnOnly = false;
  const std::string path = options.settings->path;
  const SettingsLock lock(path);
  if (onDisk(path).type() == EntryType::File) {
    // Another run may have added to them while this one waited.
    Expected<Settings> current = readSettings(path, settingNames());
    if (!current) return complain(current.takeError());
    options.settings = std::make_shared<const Settings>(std::move(*current));
  }
  const std::string before = options.settings->text;
  size_t accepted = 0;
  Progress progress;
  for (int round = 0; round < kRounds; ++round) {
    Session process(options);
    Checked checked = checkPaths(process, progress);
    if (!checked.allOpened) return kBadInput;
    Findings& findings = checked.report.findings;
    if (const auto unbuilt = llvm::find_if(findings, isUnbuilt); round == 0 && unbuilt != findings.end()) {
      progress.stop();
      complain(cat(unbuilt->file,
                   ": this file has not been built, so its findings cannot be accepted; configure with "
                   "-DLINKPROOF_MODE=warn, build, and run this command again"));
    }
    llvm::erase_if(findings, isUnbuilt);
    if (findings.empty()) break;
    accepted += findings.size();
    Expected<Settings> next = parseSettings(
        path, withEntries(*options.settings, findings, process.acceptances().names()), settingNames());
    if (!next) {
      progress.stop();
      return complain(cat("new entries cannot be added to ", onDisk(path).display(),
                          "; write each entry that it already has as a table under its own line [[",
                          options.settings->table,
                          "accept]]. Otherwise the result is: ", llvm::toString(next.takeError())));
    }
    options.settings = std::make_shared<const Settings>(std::move(*next));
  }
  progress.stop();
  if (options.settings->text == before)
    return deliver(options.quiet ? "" : "there are no new findings to accept\n");
  if (Error error = replaceFile(path, cat(options.settings->byteOrderMark, options.settings->text)))
    return complain(std::move(error));
  return deliver(options.quiet ? ""
                               : cat("accepted ", counted(accepted, "finding"), " in ",
                                     printable(onDisk(path).display()),
                                     "; from now on, only new findings are reported\n"));
}

}  // namespace linkproof
