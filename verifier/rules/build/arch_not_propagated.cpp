// The configure moment: each target must be set up for the architectures, minimum version and SDK of the
// project.
#include <map>
#include <set>

#include "link/command_line.h"
#include "rules/build/propagation.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kTargetMayBeHostTool = {
    kArchNotPropagated, Severity::Warning,
    "is a CMake target that will not be built for {}, which the project asks for"};
constexpr Fault kTargetLosesArch = {
    kArchNotPropagated, Severity::Error,
    "is a CMake target that will not be built for {}, which the project asks for"};
constexpr Fault kTargetTooNew = {kMinOsTooNew, Severity::Error,
                                 "is a CMake target with a newer deployment target than the project's"};
constexpr Fault kTargetWithOtherSdk = {
    kPlatformMismatch, Severity::Error,
    "is a CMake target that uses the SDK of a different platform than the project"};

StringRef sdkKind(StringRef sysroot) {
  for (const StringRef kind : {"macosx", "iphoneos", "iphonesimulator", "appletvos", "appletvsimulator",
                               "watchos", "watchsimulator", "xros", "xrsimulator"}) {
    if (fileName(sysroot.rtrim('/')).starts_with_insensitive(kind)) return kind;
  }
  return {};
}

class ConfigurationCheck {
 public:
  ConfigurationCheck(const Build& build, const Store& store)
      : build_(build), store_(store), requested_(requestedArchs(build, store)) {
    for (const BuildTarget& target : build.targets) {
      for (const std::string& link : target.links) users_[link].push_back(&target);
    }
  }

  Findings run() && {
    for (const BuildTarget& target : build_.targets) {
      if (!target.checked || !target.isCompiled()) continue;
      std::set<const BuildTarget*> visiting;
      const Role role = roleOf(target, visiting);
      if (role == Role::HostTool) continue;
      checkArches(target, role);
      checkSdk(target);
      if (role != Role::Product) continue;
      // One of a pair takes its own libraries into its own slices only.
      RequestedArchs own = requested_;
      for (const std::string& arch : lacking(target)) {
        if (isOneOfAPair(target, arch)) llvm::erase(own.arches, arch);
      }
      llvm::move(checkKnownInputs(build_, target, own, /*built=*/false, store_),
                 std::back_inserter(findings_));
    }
    return std::move(findings_);
  }

 private:
  enum class Role : uint8_t { HostTool, MaybeHostTool, Product };

  /// -arch adds to the property's architectures. --target counts only where there is no -arch.
  Strings archesOf(const BuildTarget& target) const {
    Strings flags = target.flags;
    for (const std::string& arch : target.toolchain.arches) flags.push_back(cat("-arch ", arch));
    return archesInFlags(flags);
  }

  Strings lacking(const BuildTarget& target) const {
    const Strings arches = archesOf(target);
    Strings missing;
    if (isOpen(target.toolchain.arches) || (arches.empty() && !requested_.askedByName)) return missing;
    llvm::copy_if(requested_.arches, std::back_inserter(missing),
                  [&](const std::string& arch) { return !llvm::is_contained(arches, arch); });
    return missing;
  }

  /// A library is what its users are.
  Role roleOf(const BuildTarget& target, std::set<const BuildTarget*>& visiting) const {
    if (target.hostTool || !visiting.insert(&target).second) return Role::HostTool;
    const Strings arches = archesOf(target);
    if (target.isCompiled() && lacking(target).empty()) return Role::Product;
    const auto users = users_.find(target.name);
    if (users == users_.end()) {
      const bool forThisMachine =
          arches.empty() || (target.type == TargetType::Executable && arches == Strings{machineArch().str()});
      return forThisMachine ? Role::MaybeHostTool : Role::Product;
    }
    Role role = Role::HostTool;
    for (const BuildTarget* user : users->second) role = std::max(role, roleOf(*user, visiting));
    return role;
  }

  /// A universal file may take one slice's code from one static library, and the other's from another. The
  /// link then tells whether each slice binds.
  bool isOneOfAPair(const BuildTarget& target, const std::string& arch) const {
    const auto isPart = [&](const BuildTarget* other) {
      return other != nullptr && other->type == TargetType::StaticLibrary && !lacking(*other).empty() &&
             lacking(*other).size() < requested_.arches.size();
    };
    const auto users = users_.find(target.name);
    return isPart(&target) && users != users_.end() &&
           llvm::all_of(users->second, [&](const BuildTarget* user) {
             return llvm::any_of(user->links, [&](const std::string& link) {
               const BuildTarget* other = build_.named(link);
               return isPart(other) && !llvm::is_contained(lacking(*other), arch);
             });
           });
  }

  static Finding about(const Fault& fault, const BuildTarget& target, const std::string& arch = "") {
    Finding finding(fault, target.name, arch, {arch});
    finding.target = target.name;
    return finding;
  }

  /// The line that overrides a variable for a target: in its directory, or in one above.
  std::optional<SourceLine> overriderOf(const BuildTarget& target, StringRef variable) const {
    for (const std::string& file : llvm::reverse(target.archSetIn)) {
      const std::vector<Call> calls = callsIn(file, "set unset", variable);
      if (!calls.empty()) return calls.front().where;
    }
    for (StringRef directory = target.directory; !isRoot(directory) && directory != build_.sourceDirectory;
         directory = parentPath(directory)) {
      if (std::optional<SourceLine> line = findCommand(directory, "set unset", variable)) return line;
    }
    return std::nullopt;
  }

  /// Replaces a finding's fix, if a line is to blame.
  void blameOverrider(const BuildTarget& target, StringRef variable, Finding& finding) const {
    const std::optional<SourceLine> line = overriderOf(target, variable);
    if (!line) return;
    finding.definedAt = line;
    finding.details.push_back({"cause", cat(line->display(), " overrides ", variable)});
    finding.fix = removalAdvice(*line, variable);
  }

  void checkArches(const BuildTarget& target, Role role) {
    const Strings arches = archesOf(target);
    for (const std::string& arch : lacking(target)) {
      if (isOneOfAPair(target, arch)) continue;
      Finding finding =
          about(role == Role::MaybeHostTool ? kTargetMayBeHostTool : kTargetLosesArch, target, arch);
      finding.details = {{"got", archList(arches)}, {"wanted", archList(requested_.arches)}};
      finding.setting = "arch";
      const std::string property =
          cat("set_target_properties(", target.name, " PROPERTIES OSX_ARCHITECTURES \"",
              llvm::join(requested_.arches, ";"), "\")");
      finding.fix = !requested_.askedByName ? "remove the --target or -arch from its compile options"
                    : !archesInFlags(target.flags).empty()
                        ? cat("remove the -arch from its compile options, and add ", property)
                        : cat("add ", property);
      if (requested_.askedByName) blameOverrider(target, "CMAKE_OSX_ARCHITECTURES", finding);
      if (role == Role::MaybeHostTool) finding.fix = hostToolAdvice(build_, target.name, finding.fix);
      finding.group = cat(target.directory, arch);
      findings_.push_back(std::move(finding));
    }
  }

  void checkSdk(const BuildTarget& target) {
    const auto differs = [&](const Fault& fault, StringRef variable, const std::string& got,
                             const std::string& wanted) {
      Finding finding = about(fault, target);
      finding.details = {{"got", cat(variable, "=", got)}, {"wanted", cat(variable, "=", wanted)}};
      finding.fix = cat("do not override ", variable, " for it");
      blameOverrider(target, variable, finding);
      finding.group = target.directory;
      findings_.push_back(std::move(finding));
    };
    Version floor = requested_.system.floor;
    if (floor && requested_.arches.size() == 1)
      floor = std::max(floor, oldestRelease(requested_.system.platform, requested_.arches[0]));
    if (floor && Version::parse(target.toolchain.minOs).value_or(Version{}) > floor) {
      differs(kTargetTooNew, "CMAKE_OSX_DEPLOYMENT_TARGET", target.toolchain.minOs, build_.asked.minOs);
    }
    const StringRef got = sdkKind(target.toolchain.sysroot);
    const StringRef wanted = sdkKind(build_.asked.sysroot);
    if (!got.empty() && !wanted.empty() && got != wanted) {
      differs(kTargetWithOtherSdk, "CMAKE_OSX_SYSROOT", target.toolchain.sysroot, build_.asked.sysroot);
    }
  }

  const Build& build_;
  const Store& store_;
  RequestedArchs requested_;
  std::map<std::string, std::vector<const BuildTarget*>> users_;
  Findings findings_;
};

}  // namespace

Findings checkConfiguration(const Build& build, const Store& store) {
  Findings findings = checkRequest(build, store);
  llvm::move(ConfigurationCheck(build, store).run(), std::back_inserter(findings));
  return findings;
}

const Rule kArchNotPropagated = {
    .name = "arch-not-propagated",
    .severity =
        "error; warning if the project builds more architectures than you asked for; warning if a line that "
        "sets them has no effect; warning if the target may be a tool for the build machine",
    .meaning =
        "An architecture that you asked for does not reach the project, one of its targets or an external "
        "project.",
    .example =
        "`ExternalProject_Add` passes no `CMAKE_OSX_ARCHITECTURES`, or passes a list that splits at its "
        "semicolon.",
    .fix =
        "Remove the line that overrides the architecture. For an external project, pass it the arguments "
        "from `linkproof_forward_toolchain`. List a tool that runs on the build machine under `HOST_TOOLS`."};

}  // namespace linkproof
