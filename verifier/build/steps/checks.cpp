#include "build/steps/checks.h"

#include "build/requested_archs.h"
#include "consumers/library_check.h"
#include "link/record.h"
#include "rules/build/propagation.h"
#include "rules/link/link_inputs.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

using Kind = BuildCheck::Kind;

constexpr Fault kNoKnownFile = {kFileUnreadable, Severity::Unverified,
                                "was not checked: CMake does not know which files a custom target makes"};

llvm::StringSet<> setOf(const std::vector<StringRef>& names) {
  llvm::StringSet<> set;
  set.insert(names.begin(), names.end());
  return set;
}

/// With no target to cover, the configuration is checked only for whether it builds what was asked for.
const PublicCall* callForConfiguration(const Requests& requests) {
  if (requests.propagation.has("directory")) return &requests.propagation;
  const PublicCall* chosen = nullptr;
  for (const PublicCall& call : requests.named) {
    if (!call.has("ARCHITECTURES") && call.has("TARGETS") && (chosen == nullptr || !call.has("WARN_ONLY")))
      chosen = &call;
  }
  return chosen;
}

void addTarget(const Build& build, StringRef name, Options& options) {
  const BuildTarget* target = build.named(name);
  if (target == nullptr) return;
  if (target->type == TargetType::External) options.installedBy.push_back(target->name);
  if (target->type == TargetType::Custom) options.target = name;
  if (target->isCompiled()) llvm::append_range(options.paths, target->files);
}

std::string requestsIn(StringRef directory) {
  return joinPath(absolutePath(directory), "CMakeFiles/LinkProof/requests");
}

bool isBuildToCheck(StringRef directory, const Options& options) {
  return options.build.empty() && (options.command == Command::Check || options.command == Command::Accept) &&
         onDisk(requestsIn(directory)).type() == EntryType::File;
}

/// Those that have an output, or else the first.
Strings builtConfigurations(const std::string& directory) {
  Strings all;
  Strings built;
  for (const Entry& entry : entriesOf(onDisk(directory))) {
    StringRef name = fileName(entry.path);
    if (!name.consume_back(".files")) continue;
    all.push_back(name.str());
    const std::string outputs = withPlatformName(readText(onDisk(entry.path)).value_or(""));
    if (llvm::any_of(lines(outputs), [&](StringRef line) {
          return line.count('\t') == 1 && onDisk(line.split('\t').second).type() == EntryType::File;
        }))
      built.push_back(name.str());
  }
  all.resize(1);
  return built.empty() ? all : built;
}

}  // namespace

std::vector<BuildCheck> checksOf(const Requests& requests, StringRef target) {
  std::vector<BuildCheck> checks;
  const auto isWanted = [&](StringRef name) { return target.empty() || name == target; };
  const auto listed = [&](StringRef list) {
    std::vector<StringRef> names = requests.targets(list);
    llvm::erase_if(names, std::not_fn(isWanted));
    return names;
  };
  const llvm::StringSet<> externals = setOf(listed("externals"));
  const llvm::StringSet<> withOutput = setOf(listed("with_output"));
  if (const PublicCall* call = target.empty() ? callForConfiguration(requests) : nullptr)
    checks.push_back({Kind::Configuration, call});
  for (const StringRef name : listed("products")) {
    if (externals.contains(name)) checks.push_back({Kind::BuiltProject, &requests.propagation, name.str()});
  }
  const llvm::StringSet<> withoutLink =
      setOf(target.empty() ? listed("without_link") : std::vector<StringRef>());
  llvm::StringMap<size_t> timesNamed;
  for (const PublicCall& call : requests.named) {
    for (const auto& [key, name] : call.words) {
      if ((key == "TARGETS" || key == "IMPORTED") && isWanted(name))
        checks.push_back({key == "TARGETS" ? Kind::Named : Kind::Imported, &call, name, timesNamed[name]++});
      if (key == "TARGETS" && withoutLink.contains(name))
        checks.push_back({Kind::Symbols, &call, name, checks.back().repeat});
    }
  }
  for (const StringRef name : listed("products")) {
    if (withOutput.contains(name) && !timesNamed.contains(name))
      checks.push_back({requests.all ? Kind::Member : Kind::Link,
                        requests.all ? &*requests.all : &requests.propagation, name.str()});
  }
  // What a project with outputs of its own has installed for it is only staged there, and may never have to
  // load.
  if (requests.all && target.empty())
    checks.push_back({withOutput.empty() ? Kind::Superbuild : Kind::Together, &*requests.all});
  return checks;
}

llvm::StringSet<> builtByDefault(const Requests& requests, const Build& build) {
  llvm::StringSet<> names;
  for (const BuildTarget* target : build.builtFor(requests.targets("in_default"))) names.insert(target->name);
  return names;
}

Options optionsOf(const Requests& requests, const BuildCheck& check, const Build& build,
                  const Strings& members) {
  Options options = optionsOf(requests, *check.call, &build);
  options.together = check.kind == Kind::Member || check.kind == Kind::Together;
  if (check.kind == Kind::Named || check.kind == Kind::Member) addTarget(build, check.target, options);
  if (check.kind == Kind::Imported) options.paths = {check.target};
  if (check.kind == Kind::Symbols) options.symbolsOf = check.target;
  for (const std::string& name : members) addTarget(build, name, options);
  if (check.kind == Kind::Superbuild) {
    for (const StringRef name : requests.targets("in_default")) {
      const std::vector<BuildCheck> own = checksOf(requests, name);
      if (own.size() == 1 && own.front().kind == Kind::BuiltProject) addTarget(build, name, options);
    }
  }
  constexpr std::pair<Kind, Propagation> kMoments[] = {
      {Kind::Configuration, Propagation::Configuration},
      {Kind::ConfiguredProject, Propagation::ConfiguredProject},
      {Kind::BuiltProject, Propagation::BuiltProject},
      {Kind::KnownInputs, Propagation::KnownInputs}};
  for (const auto& [kind, moment] : kMoments) {
    if (kind == check.kind) std::tie(options.propagation, options.target) = std::pair(moment, check.target);
  }
  // These load nothing, so a host that is not built yet must not stop them.
  if (options.paths.empty() && options.installedBy.empty() && options.symbolsOf.empty())
    options.hosts.clear();
  return options;
}

Options optionsOfTest(const Requests& requests, const PublicCall& call, const Build& build) {
  Options options = optionsOf(requests, call, &build);
  options.quiet = false;
  for (const std::string& name : call.valuesOf("TARGETS")) addTarget(build, name, options);
  llvm::append_range(options.paths, call.valuesOf("IMPORTED"));
  if (call.has("TARGETS") || call.has("IMPORTED")) return options;

  // What is shipped is judged without the build's directories, but for the build's target system.
  options.build.clear();
  const Strings& asked = build.asked.arches;
  if (options.arches.empty() && !isOpen(asked) && asked != Strings{"overwritten"}) options.arches = asked;
  options.minOs = build.asked.minOs;
  if (isAbsolute(build.asked.sysroot) && onDisk(build.asked.sysroot).type() == EntryType::Directory)
    options.sysroot = build.asked.sysroot;
  if (call.has("INSTALL_TREE")) {
    options.destdir = cat(requests.directory, "/install-", llvm::join(call.valuesOf("number"), ""));
    options.paths = {options.destdir};
    options.without = {build.binaryDirectory};
  }
  // The settings file does not override what the build knows.
  for (const auto& [key, value] :
       {std::pair("min-os", options.minOs), {"sysroot", options.sysroot}, {"destdir", options.destdir}}) {
    if (!value.empty()) options.given.insert(key);
  }
  return options;
}

Options optionsOfInstall(const Requests& requests, const Build& build) {
  Options options = optionsOf(requests, *requests.all, &build);
  options.quiet = false;
  // Host tools are installed too, and the build has judged every architecture.
  options.arches.clear();
  options.given.insert("destdir");
  if (isAbsolute(build.asked.sysroot) && onDisk(build.asked.sysroot).type() == EntryType::Directory) {
    options.sysroot = build.asked.sysroot;
    options.given.insert("sysroot");
  }
  return options;
}

Findings findingsInBuild(const Session& session) {
  const Options& options = session.options;
  const Build& build = *session.build;
  const BuildTarget* target = build.named(options.target);
  if (const BuildTarget* library = build.named(options.symbolsOf))
    return checkLibrarySymbols(*library, build, *options.config, session.inputs.described, session.policy);
  if (options.propagation == Propagation::Configuration) return checkConfiguration(build, session.store);
  if (target != nullptr && options.propagation == Propagation::KnownInputs)
    return checkKnownInputs(build, *target, requestedArchs(build, session.store), /*built=*/true,
                            session.store);
  if (target != nullptr && options.propagation != Propagation::None)
    return checkExternalProject(build, *target, options.propagation == Propagation::BuiltProject,
                                session.store);

  Findings findings;
  if (target != nullptr) {
    Finding& finding = findings.emplace_back(kNoKnownFile, target->name, "");
    finding.target = target->name;
    finding.fix = "give the files that it makes to linkproof_add_test(PATHS)";
  }
  for (const std::string& output : options.linksOf) {
    if (const std::optional<Link> link = recordedLink(build, output, session.store))
      llvm::move(checkLinkInputs(*link, onDisk(output).display(), &build,
                                 options.selfContained || !session.system.stated.empty()),
                 std::back_inserter(findings));
  }
  return findings;
}

std::optional<std::string> sourceOfBuildAmong(const Options& options) {
  for (const std::string& path : std::set(options.paths.begin(), options.paths.end())) {
    if (!isBuildToCheck(path, options)) continue;
    if (const auto requests = llvm::expectedToOptional(readRequests(requestsIn(path), std::nullopt)))
      return requests->value("source-dir");
  }
  return std::nullopt;
}

Expected<bool> addChecksOfBuild(const std::string& directory, Session& session,
                                llvm::function_ref<void(Options&)> addUsersOptions) {
  if (!isBuildToCheck(directory, session.options)) return false;
  bool coversOutputs = false;
  for (const std::string& config : builtConfigurations(parentPath(requestsIn(directory)).str())) {
    Expected<Requests> requests = readRequests(requestsIn(directory), config);
    Expected<Build> read = requests ? readBuild(requests->directory, config) : requests.takeError();
    if (!read) return read.takeError();
    // The facts name their files by absolute paths, which in a copy lead to the original.
    if (disk().status(read->binaryDirectory).id != disk().status(directory).id) return false;
    const auto build = std::make_shared<const Build>(std::move(*read));
    const llvm::StringSet<> built = builtByDefault(*requests, *build);
    Strings members;
    for (const BuildCheck& check : checksOf(*requests)) {
      if (check.kind == Kind::Symbols && !built.contains(check.target)) continue;
      if (check.kind == Kind::Member) {
        if (built.contains(check.target)) members.push_back(check.target);
        continue;
      }
      Options options =
          optionsOf(*requests, check, *build, check.kind == Kind::Together ? members : Strings());
      const BuildTarget* target = build->named(check.target);
      options.linksOf = check.kind == Kind::Link && target != nullptr ? target->files : options.paths;
      coversOutputs = coversOutputs || !options.paths.empty() || !options.installedBy.empty() ||
                      !options.symbolsOf.empty();
      options.quiet = false;
      options.warnOnly = check.call->has("WARN_ONLY") && session.options.command != Command::Accept;
      options.isPartOfRun = true;
      addUsersOptions(options);
      session.steps.emplace_back(std::move(options), session).build = build;
    }
  }
  return coversOutputs;
}

}  // namespace linkproof
