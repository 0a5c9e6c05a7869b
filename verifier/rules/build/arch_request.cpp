// Follows the architecture from wherever it was asked for to the top of the project.
#include "link/command_line.h"
#include "rules/build/propagation.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kRequestLost = {kArchNotPropagated, Severity::Error,
                                "is a CMake project that will not be built for {}, which you asked for"};
constexpr Fault kRequestWidened = {
    kArchNotPropagated, Severity::Warning,
    "is a CMake project that will be built for {} too, which you did not ask for"};
constexpr Fault kSettingWithoutEffect = {
    kArchNotPropagated, Severity::Warning,
    "is a CMake project that will not be built for {}: the line that asks for it has no effect"};

constexpr Fault kMinimumForced = {
    kMinOsTooNew, Severity::Error,
    "is a CMake project in which a subdirectory raises the deployment target to {}, but you asked for {}"};

constexpr StringRef kVariable = "CMAKE_OSX_ARCHITECTURES";

bool has(const Call& call, StringRef keyword) {
  return llvm::is_contained(call.arguments, keyword);
}

bool isWeakCacheEntry(const Call& call) {
  return has(call, "CACHE") && !has(call, "FORCE") && !has(call, "INTERNAL");
}

/// Nothing, unless each item of each list is an architecture.
Strings archesIn(llvm::ArrayRef<std::string> lists) {
  Strings arches;
  for (std::string list : lists) {
    std::replace(list.begin(), list.end(), ',', ';');
    for (const StringRef name : piecesOf(list, ';')) {
      if (expandArch(name).empty()) return {};
      for (const std::string& arch : expandArch(name)) addOnce(arches, arch);
    }
  }
  return arches;
}

Strings archesSetBy(const Call& call) {
  return archesIn(llvm::ArrayRef(call.arguments).drop_front().take_until([](StringRef word) {
    return word == "CACHE" || word == "PARENT_SCOPE";
  }));
}

Strings without(Strings arches, const Strings& others) {
  llvm::erase_if(arches, [&](StringRef arch) { return llvm::is_contained(others, arch); });
  return arches;
}

class RequestCheck {
 public:
  RequestCheck(const Build& build, const Store& store)
      : build_(build),
        request_(build.request),
        requested_(requestedArchs(build, store)),
        probed_(store.open(onDisk(build.probe)).binary.arches()),
        ofTop_(callsIn(joinPath(build.sourceDirectory, "CMakeLists.txt"), "set unset", kVariable)),
        apple_(requested_.system.format == Format::MachO) {}

  std::optional<Finding> run() const {
    if (requested_.arches.empty() || !requested_.onlyAskedBy.empty()) return std::nullopt;
    // The cache then has a subproject's value, and no request.
    if (build_.asked.arches == Strings{"overwritten"}) return std::nullopt;
    // What the user gave CMake by name overrules all that is less direct.
    if (apple_ && isCachedByUser()) return ofCache();
    for (const auto source : {&RequestCheck::ofDroppedVariable, &RequestCheck::ofToolchainFile,
                              &RequestCheck::ofLookalike, &RequestCheck::ofArchFlags}) {
      if (auto finding = apple_ ? (this->*source)() : std::nullopt) return finding;
    }
    if (auto finding = ofConda()) return finding;
    return apple_ ? ofIdleSetting() : ofProcessor();
  }

 private:
  bool projectMayHaveCachedIt() const {
    const auto caches = [&](const Call& call) {
      const bool isOwn =
          !call.afterProject || archesSetBy(call).empty() || archesSetBy(call) == archesIn(request_.cached);
      return has(call, "CACHE") && isOwn;
    };
    return llvm::any_of(ofTop_, caches) || !callsIn(request_.toolchainFile, "set", kVariable).empty() ||
           llvm::any_of(callsIn(joinPath(build_.sourceDirectory, "CMakeLists.txt")),
                        [](const Call& call) { return call.command == "include" && !call.afterProject; });
  }

  /// A project's own default takes over the entry's help text, but not its value.
  bool isCachedByUser() const {
    return !archesIn(request_.cached).empty() &&
           (request_.cachedByUser || (request_.cachedAtStart && !projectMayHaveCachedIt()) ||
            llvm::any_of(ofTop_, [&](const Call& call) {
              return isWeakCacheEntry(call) && !call.afterProject && call.onApple &&
                     !archesSetBy(call).empty() && archesSetBy(call) != archesIn(request_.cached);
            }));
  }

  /// The call that gave the project its value: one in a file that CMake saw at it, if there is one.
  std::optional<Call> overrider() const {
    std::vector<Call> calls;
    for (const std::string& file : llvm::reverse(request_.setIn))
      llvm::append_range(calls, llvm::reverse(callsIn(file, "set unset", kVariable)));
    if (calls.empty()) {
      llvm::append_range(calls, llvm::reverse(ofTop_));
      llvm::append_range(calls, callsIn(request_.toolchainFile, "set unset", kVariable));
    }
    llvm::erase_if(calls, isWeakCacheEntry);
    const auto exact =
        llvm::find_if(calls, [&](const Call& call) { return archesSetBy(call) == requested_.arches; });
    if (exact != calls.end()) return *exact;
    if (!calls.empty()) return calls.front();
    if (request_.setIn.empty()) return std::nullopt;
    return Call{.where = {request_.setIn.back()}, .afterProject = true};
  }

  Finding about(const Fault& fault, const Strings& arches, const std::string& wanted, std::string fix,
                const std::optional<SourceLine>& line = std::nullopt) const {
    Finding finding(fault, build_.name, "", {archList(arches)});
    finding.details = {{"wanted", wanted}, {"got", archList(requested_.arches)}};
    if (line) finding.details.push_back({"where", line->display()});
    finding.definedAt = line.value_or(SourceLine{joinPath(build_.sourceDirectory, "CMakeLists.txt")});
    finding.fix = std::move(fix);
    return finding;
  }

  /// `handOver` is the fix if no line of the project is in the way.
  std::optional<Finding> lost(const Strings& wanted, const std::string& source,
                              const std::string& handOver) const {
    const Strings lacking = without(wanted, requested_.arches);
    if (lacking.empty()) return std::nullopt;
    const std::string text = cat(archList(wanted), ", by ", source);
    const std::optional<Call> call =
        apple_ && (requested_.askedByName || handOver.empty()) ? overrider() : std::nullopt;
    if (!call) {
      return about(kRequestLost, lacking, text,
                   handOver.empty() ? cat("remove the code that sets ", kVariable,
                                          " in the top CMakeLists.txt, or in a file that it includes")
                                    : handOver);
    }
    return about(kRequestLost, lacking, text,
                 cat(removalAdvice(call->where, kVariable), handOver.empty() ? "" : "; and ", handOver),
                 call->where);
  }

  static std::string optionFor(const Strings& arches) {
    return cat("\"-D", kVariable, "=", llvm::join(arches, ";"), "\"");
  }

  std::optional<Finding> ofCache() const {
    const Strings wanted = archesIn(request_.cached);
    const std::string source = cat(kVariable, " in the CMake cache (from -D or a preset)");
    if (auto finding = lost(wanted, source, "")) return finding;
    // Before project(), a project says what it is. After it, the compiler was tested with other flags.
    const Strings more = without(requested_.arches, wanted);
    const std::optional<Call> call = more.empty() || !requested_.askedByName ? std::nullopt : overrider();
    if (!call || (!call->afterProject && request_.setIn.empty())) return std::nullopt;
    return about(kRequestWidened, more, cat(archList(wanted), ", by ", source),
                 removalAdvice(call->where, kVariable), call->where);
  }

  std::optional<Finding> ofDroppedVariable() const {
    if (requested_.askedByName || !request_.setIn.empty()) return std::nullopt;
    Strings wanted = archesIn(request_.variable);
    std::optional<SourceLine> line;
    for (const Call& call : ofTop_) {
      if (has(call, "CACHE")) continue;
      if (call.afterProject) return std::nullopt;
      // Loaded after project(), LinkProof has only the text to go by.
      if (request_.variable.empty()) wanted = call.onApple ? archesSetBy(call) : Strings();
      if (!line || archesSetBy(call) == wanted) line = call.where;
    }
    const Strings lacking = without(wanted, requested_.arches);
    if (lacking.empty()) return std::nullopt;
    return about(
        kRequestLost, lacking,
        cat(archList(wanted), ", by a set() without CACHE, which project() discards (policy CMP0126)"),
        "add CACHE STRING \"\" to that set()", line);
  }

  std::optional<Finding> ofToolchainFile() const {
    const auto isEarly = [](const Call& call) { return !call.afterProject; };
    if (llvm::any_of(ofTop_, isEarly) || callsIn(request_.toolchainFile, "set", kVariable).empty())
      return std::nullopt;
    // CMake built its probe before the project could change anything.
    const std::optional<Call> call = overrider();
    if (!call || call->where.file == request_.toolchainFile) return std::nullopt;
    return lost(probed_, cat("the toolchain file ", onDisk(request_.toolchainFile).display()), "");
  }

  std::optional<Finding> ofLookalike() const {
    for (const StringRef entry : request_.lookalikes) {
      const auto [name, value] = entry.split('=');
      const std::string upper = name.upper();
      if (StringRef(upper).edit_distance(kVariable) > 3 &&
          !inTable("OSX_ARCHITECTURES CMAKE_OSX_ARCH*", upper))
        continue;
      const Strings wanted = archesIn({value.str()});
      if (auto finding = lost(wanted, cat(name, ", which CMake does not read"),
                              cat("configure with -U", name, " ", optionFor(wanted))))
        return finding;
    }
    return std::nullopt;
  }

  std::optional<Finding> ofArchFlags() const {
    const Strings wanted = archesInFlags({request_.archFlags});
    return lost(wanted, "ARCHFLAGS in the environment, which CMake does not read",
                cat("configure with ", optionFor(wanted)));
  }

  std::optional<Finding> ofConda() const {
    if (!apple_ && requested_.arches != Strings{machineArch().str()}) return std::nullopt;
    const Strings wanted = archesOfCondaPlatform(request_.condaPlatform, requested_.system.format);
    return lost(wanted, cat("conda-build's target_platform, ", request_.condaPlatform),
                cat("pass ${CMAKE_ARGS} to cmake, and leave CC and CXX as conda-build sets them",
                    apple_ ? cat("; or configure with ", optionFor(wanted)) : ""));
  }

  /// CMAKE_SYSTEM_PROCESSOR chooses no compiler, so the build machine's may have been left in place.
  std::optional<Finding> ofProcessor() const {
    const StringRef wanted = canonicalArch(build_.processor);
    if (!build_.cross || wanted.empty() || probed_ != Strings{machineArch().str()} ||
        areKin(wanted, machineArch()))
      return std::nullopt;
    return lost({wanted.str()}, "CMAKE_SYSTEM_PROCESSOR, which does not choose the compiler",
                cat("set CMAKE_C_COMPILER and CMAKE_CXX_COMPILER to compilers for ", build_.processor,
                    "; then delete ", onDisk(joinPath(build_.binaryDirectory, "CMakeCache.txt")).display()));
  }

  std::optional<Finding> ofIdleSetting() const {
    for (const Call& call : requested_.askedByName ? std::vector<Call>() : ofTop_) {
      const Strings lacking = without(archesSetBy(call), requested_.arches);
      if (!call.afterProject || !call.onApple || !isWeakCacheEntry(call) || lacking.empty()) continue;
      return about(kSettingWithoutEffect, lacking,
                   cat(archList(archesSetBy(call)),
                       ", by a set(... CACHE) after project(), which has already created that cache entry"),
                   cat("move that line above project(); then delete ",
                       onDisk(joinPath(build_.binaryDirectory, "CMakeCache.txt")).display()),
                   call.where);
    }
    return std::nullopt;
  }

  const Build& build_;
  const Request& request_;
  RequestedArchs requested_;
  Strings probed_;
  std::vector<Call> ofTop_;
  bool apple_;
};

std::optional<Finding> forcedDeploymentTarget(const Build& build, const Store& store) {
  constexpr StringRef kName = "CMAKE_OSX_DEPLOYMENT_TARGET";
  const Request& request = build.request;
  const Version forced = Version::parse(request.forcedMinOs).value_or(Version{});
  const RequestedArchs requested = forced ? requestedArchs(build, store) : RequestedArchs();
  if (llvm::none_of(requested.arches, [&](StringRef arch) {
        return forced > std::max(requested.system.floor, oldestRelease(requested.system.platform, arch));
      }))
    return std::nullopt;
  Finding finding(kMinimumForced, build.name, "", {request.forcedMinOs, build.asked.minOs});
  finding.definedAt = findCommand(request.minOsForcedIn, "set", kName)
                          .value_or(SourceLine{joinPath(request.minOsForcedIn, "CMakeLists.txt")});
  finding.details = {
      {"cause", cat(finding.definedAt->display(), " forces ", kName, " into the cache, for all targets")}};
  finding.fix =
      cat(removalAdvice(*finding.definedAt, kName),
          "; if that code needs the newer system, configure with -D", kName, "=", request.forcedMinOs);
  return finding;
}

}  // namespace

Findings checkRequest(const Build& build, const Store& store) {
  Findings findings;
  for (const auto& finding : {RequestCheck(build, store).run(), forcedDeploymentTarget(build, store)}) {
    if (finding) findings.push_back(*finding);
  }
  return findings;
}

}  // namespace linkproof
