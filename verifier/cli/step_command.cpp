// `linkproof cmake-step REQUESTS STEP CONFIG [NAME] [-- LINK...]` is all that the CMake package runs. It is
// private to the two, which must be of one version.
#include "build/steps/early.h"
#include "build/steps/record.h"
#include "cli/commands.h"
#include "cli/last_resort.h"
#include "cli/option_sources.h"
#include "consumers/library_check.h"
#include "link/command_line.h"
#include "report/names.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

using Kind = BuildCheck::Kind;

class Steps {
 public:
  explicit Steps(Requests requests) : requests_(std::move(requests)), records_(requests_) {}

  int run(StringRef step, const std::string& name, const Strings& linkCommand) {
    if (step == "start") return start();
    if (step == "finish") return finish();
    if (step == "link") return link(name, linkCommand);
    if (step == "user") return user(linkCommand);
    if (!openBuild()) return kBadInput;
    if (step == "configure") return configure();
    if (step == "built") return built(name, Moment::Built);
    if (step == "test") return test(name);
    if (step == "installed" && requests_.all) return installed(optionsOfInstall(requests_, *build_), name);
    // Whatever else covers a target, the same options hold before it is built.
    const std::vector<BuildCheck> checks = checksOf(requests_, name);
    if (checks.empty() || (step == "configured" && checks.front().kind != Kind::BuiltProject)) return kPassed;
    return check(
        {step == "configured" ? Kind::ConfiguredProject : Kind::KnownInputs, checks.front().call, name},
        Moment::Built);
  }

 private:
  bool openBuild() {
    if (build_) return true;
    Expected<Build> read = readBuild(requests_.directory, requests_.config);
    if (read) {
      build_ = std::make_shared<const Build>(std::move(*read));
    } else {
      complain(read.takeError());
    }
    return build_ != nullptr;
  }

  int configure() {
    if (Error error = validate(requests_, *build_)) return complain(std::move(error));
    const std::vector<BuildCheck> checks = checksOf(requests_);
    return checks.empty() || checks.front().kind != Kind::Configuration
               ? kPassed
               : check(checks.front(), Moment::Finish);
  }

  // Ninja and Make cannot see a file that became older, or a check that never ended. A target whose verdict
  // may have changed is linked again, so that its check runs if this build asks for it, after all that it
  // needs.
  int start() {
    llvm::StringSet<> linked;
    for (const StringRef name : requests_.targets("linked")) linked.insert(name);
    for (const BuildCheck& each : checksOf(requests_)) {
      if (!linked.contains(each.target)) continue;
      const Freshness freshness = records_.read(each).freshness;
      const std::string trigger = records_.triggerOf(each.target);
      const bool holds = freshness == Freshness::Current || (freshness == Freshness::Changed && openBuild() &&
                                                             check(each, Moment::Start) == kPassed);
      if (holds && onDisk(trigger).type() == EntryType::File) continue;
      if (Error error = writeStepFile(trigger, "")) return complain(std::move(error));
    }
    return kPassed;
  }

  int link(const std::string& name, const Strings& command) {
    const std::vector<BuildCheck> checks = checksOf(requests_, name);
    const bool isNamed = !checks.empty() && checks.front().kind == Kind::Named;
    Options options = optionsOf(requests_, isNamed ? *checks.front().call : requests_.propagation, nullptr);
    options.command = Command::Link;
    options.linkCommand = command;
    options.together = requests_.all && !isNamed;
    if (Error error = applySettings(options)) giveUp(std::move(error));
    Session session(options);
    const int status = runLink(session);
    if (status != kPassed || !llvm::is_contained(requests_.targets("without_steps"), name)) return status;
    const std::string output =
        llvm::expectedToOptional(parseLinkLine(command, readResponseFile)).value_or(LinkLine{}).output;
    Expected<Requests> again =
        readRequests(cat(requests_.directory, "/requests"),
                     configThatBuilds(requests_.directory, foldedPath(absolutePath(output))));
    if (!again) return complain(again.takeError());
    Steps steps(std::move(*again));
    return steps.openBuild() ? steps.built(name, Moment::Linked) : kBadInput;
  }

  int built(const std::string& name, Moment moment) {
    int status = kPassed;
    for (const BuildCheck& each : checksOf(requests_, name)) status = std::max(status, check(each, moment));
    // A plugin that its host waits for has waited for this.
    for (const PublicCall& call : requests_.named) {
      if (status != kPassed || !llvm::is_contained(call.valuesOf("HOST"), name)) continue;
      for (const BuildTarget* plugin : build_->builtFor({name})) {
        for (const BuildCheck& each : checksOf(requests_, plugin->name)) {
          if (each.call == &call && call.valuesOf("HOST").size() == 1 && plugin->name != name &&
              !records_.read(each).isFinal)
            status = std::max(status, check(each, moment == Moment::Built ? Moment::Finish : moment));
        }
      }
    }
    return status;
  }

  int finish() {
    int status = kPassed;
    std::optional<llvm::StringSet<>> inDefault;
    Strings members;
    Strings said;
    bool someWait = false;
    for (BuildCheck each : checksOf(requests_)) {
      if (each.kind == Kind::Together) each.repeat = members.size();
      Record record = records_.read(each);
      const bool isCurrent = record.freshness == Freshness::Current;
      const bool isDone = each.kind == Kind::Together
                              ? isCurrent || !someWait
                              : isCurrent && (record.isFinal || each.kind == Kind::Member);
      if (!isDone) {
        if (!openBuild()) return kBadInput;
        if (!inDefault) inDefault = builtByDefault(requests_, *build_);
        const BuildTarget* target = build_->named(each.target);
        // What the default build leaves out may be out of date, unless it was built since and still waits.
        if (target != nullptr && target->type != TargetType::Custom && !inDefault->contains(each.target) &&
            !isCurrent)
          continue;
        const bool together = each.kind == Kind::Together;
        const int result =
            check(each, Moment::Finish, together ? members : Strings(), together ? said : Strings());
        status = std::max(status, result);
        record = result == kPassed ? records_.read(each) : Record();
      }
      if (each.kind != Kind::Member) continue;
      members.push_back(each.target);
      llvm::append_range(said, record.said);
      someWait = someWait || (!record.isFinal && status == kPassed);
    }
    return status;
  }

  int test(const std::string& number) {
    for (const PublicCall& call : requests_.tests) {
      if (call.valuesOf("number") != Strings{number}) continue;
      Options options = optionsOfTest(requests_, call, *build_);
      if (call.has("INSTALL_TREE")) return installed(std::move(options), "");
      if (Error error = applySettings(options)) return complain(std::move(error));
      Session session(options);
      return runCheck(session);
    }
    return complain("the build has no such test; run CMake again");
  }

  int installed(Options options, const std::string& list) {
    if (Error error = applySettings(options)) return complain(std::move(error));
    Session session(std::move(options));
    session.build = build_;
    return checkInstall(session, requests_, list);
  }

  static int user(const Strings& command) {
    Error error = recordUserLink(command);
    return error ? complain(std::move(error)) : kPassed;
  }

  static void tellThatItWaits(StringRef target) {
    std::ignore = deliver(cat("linkproof: ", printable(target),
                              " is not checked yet: it depends on targets that are built later, so it is "
                              "checked at the end of the default build\n"),
                          "", /*toStandardError=*/true);
  }

  /// `said`: what earlier steps have printed of it.
  int check(const BuildCheck& check, Moment moment, const Strings& members = {}, Strings said = {}) {
    Options options = optionsOf(requests_, check, *build_, members);
    const BuildTarget* target = build_->named(check.target);
    // The settings or the mode may have changed since the launcher looked.
    if (moment == Moment::Start && target != nullptr) options.linksOf = target->files;
    if (moment == Moment::Start) said = records_.read(check).said;
    if (check.kind == Kind::BuiltProject)
      said = records_.read({Kind::ConfiguredProject, check.call, check.target}).said;

    const auto isAbsent = [](const std::string& host) {
      return isAbsolute(host) && onDisk(host).type() == EntryType::Absent;
    };
    if (moment != Moment::Finish && llvm::any_of(options.hosts, isAbsent)) {
      if (moment == Moment::Start) return kFindings;
      tellThatItWaits(check.target);
      startJournal();
      llvm::for_each(options.paths, noteInJournal);
      return keep(check, {.isFinal = false}, stopJournal());
    }

    startJournal();
    if (target == nullptr || !target->isCompiled()) noteInJournal(cat(requests_.directory, "/project.facts"));
    Error error = applySettings(options);
    Session session(std::move(options));
    session.build = build_;
    if (!error) error = session.open();
    if (!error) error = session.load(session.options.paths);
    if (!error && !session.inputs.problems.empty())
      error = failure(llvm::join(session.inputs.problems, "; "));
    if (check.kind == Kind::Symbols) userLinkOf(*target, *build_, *requests_.config, session.store);
    // An external project's own steps tell when it has changed.
    Journal reads = check.kind == Kind::Configuration ? Journal() : stopJournal();
    if (error) {
      const std::string problem = llvm::toString(std::move(error));
      return moment == Moment::Start ? kBadInput : complain(problem);
    }
    Report report = reportOf(session);
    if (check.kind == Kind::Configuration) reads = stopJournal();
    // Only what is installed is found by listing directories. Any other listing was a search for evidence.
    if (session.options.installedBy.empty())
      std::erase_if(reads, [](const auto& read) { return read.first.ends_with('/'); });

    // A static library's symbols have a check of their own, which this one cannot speak for.
    if (target != nullptr && target->type == TargetType::StaticLibrary)
      llvm::erase_if(report.findings, [](const Finding& finding) {
        return finding.rule == &kAcceptUnused &&
               finding.details.front().text.starts_with(kSymbolUnresolved.name);
      });

    const HeldBack held = holdBack(check, moment, session, report);
    if (held.hidesAll && (moment == Moment::Built || moment == Moment::Linked)) tellThatItWaits(check.target);
    Record record{.isFinal = !held.waits};
    for (const Finding& finding : report.findings) record.said.push_back(keyOf(finding));
    const bool fails = session.policy.fails(report.findings);
    const std::set<std::string> known(said.begin(), said.end());
    llvm::erase_if(report.findings,
                   [&](const Finding& finding) { return !fails && known.contains(keyOf(finding)); });
    if (moment == Moment::Start && !report.findings.empty()) return kFindings;
    const ExitStatus status = conclude(session, std::move(report));
    return status != kPassed ? status : keep(check, record, reads);
  }

  int keep(const BuildCheck& check, const Record& record, const Journal& reads) const {
    Error error = records_.write(check, record, reads, *build_);
    return error ? complain(std::move(error)) : kPassed;
  }

  const Requests requests_;
  Records records_;
  std::shared_ptr<const Build> build_;
};

}  // namespace

int runStep(const Options& options) {
  Strings words = options.paths;
  words.resize(4);
  Expected<Requests> requests =
      readRequests(words[0], words[2] == "any" ? std::nullopt : std::optional(words[2]));
  if (!requests) giveUp(requests.takeError());
  return Steps(std::move(*requests)).run(words[1], words[3], options.linkCommand);
}

}  // namespace linkproof
