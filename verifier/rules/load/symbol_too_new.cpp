// min-os-too-new for symbols: the build machine or its headers were newer than the minimum version. One entry
// of the report tells all that a file needs of one runtime.
#include "rules/load/min_os_too_new.h"
#include "rules/rules.h"
#include "target/system_libraries.h"
#include "verdict/minimum_versions.h"

namespace linkproof {
namespace {

std::string whenItCame(const Release& gained) {
  return cat(gained.after ? "something newer than " : "", describeRelease(gained.runtime, gained.number));
}

std::string adviceFor(const Release& newest, Version minimum, bool ofLibcxx) {
  const std::string orRaise =
      cat("; or ", kRaiseMinimum, " to ", newest.runtime == Runtime::Libstdcxx ? "a system with " : "",
          whenItCame(newest));
  switch (newest.runtime) {
    case Runtime::Glibc:
    case Runtime::Musl:
      return cat("build it in a container or with a sysroot that has ",
                 describeRelease(newest.runtime, minimum), orRaise);
    case Runtime::Libstdcxx:
      return cat("link it with -static-libstdc++ -static-libgcc", orRaise);
    default:
      return cat(
          ofLibcxx ? "compile with the C++ headers of Apple's SDK, not those of another libc++"
                   : "include the SDK's header for it, and call it only inside if (__builtin_available(...))",
          orRaise);
  }
}

/// What one image needs of one runtime, above its minimum version.
struct Excess {
  const LoadResult* process = nullptr;
  const Node* user = nullptr;
  std::vector<std::pair<const Release*, Finding>> parts;
};

/// "pthread_join and 3 more need glibc 2.34", for the newest few releases.
std::vector<Detail> byRelease(const Excess& excess) {
  constexpr size_t kReleasesShown = 4;
  std::map<std::tuple<Version, bool, std::string>, Strings, std::greater<>> names;
  for (const auto& [gained, finding] : excess.parts) {
    const std::string title = gained->runtime == Runtime::Libstdcxx && !finding.aspect.empty()
                                  ? finding.aspect
                                  : whenItCame(*gained);
    names[{gained->number, gained->after, title}].push_back(finding.symbol.empty() ? finding.aspect
                                                                                   : finding.symbol);
  }
  std::vector<Detail> details;
  for (auto& [release, symbols] : names) {
    if (details.size() == kReleasesShown) break;
    llvm::sort(symbols);
    details.push_back(
        {details.empty() ? "cause" : "",
         cat(abridged(symbols, 1), symbols.size() == 1 ? " needs " : " need ", std::get<2>(release))});
  }
  return details;
}

void report(const Verdict& verdict, Excess& excess, Findings& findings) {
  const Release& newest = *llvm::max_element(excess.parts, [](const auto& left, const auto& right) {
                             return std::pair(left.first->number, left.first->after) <
                                    std::pair(right.first->number, right.first->after);
                           })->first;
  const Version minimum = minimumVersion(verdict.deployment, *excess.process, *excess.user, newest.runtime);
  const bool ofLibcxx =
      llvm::any_of(excess.parts, [](const auto& part) { return isStandardCxx(part.second.rawSymbol); });
  const Finding whole = verdict.about(tooNewFault(verdict, *excess.user), *excess.user,
                                      {whenItCame(newest), describeRelease(newest.runtime, minimum)});
  const std::vector<Detail> releases = byRelease(excess);
  for (auto& [gained, finding] : excess.parts) {
    finding.headline = whole.headline;
    finding.details = {
        {"needs", cat(finding.symbol, finding.symbol.empty() || finding.aspect.empty() ? "" : "@",
                      finding.aspect, " of ", fileName(finding.library))}};
    llvm::append_range(finding.details, releases);
    finding.fix = adviceFor(newest, minimum, ofLibcxx);
    finding.group = cat(finding.headline, finding.fix);
    finding.culprit = tooNewCulprit(finding.file);
    if (!nameMinimumVersion(verdict.deployment, newest.runtime, minimum, finding))
      finding.details.push_back({"asked", "by the deployment target that it was built with"});
    findings.push_back(std::move(finding));
  }
}

}  // namespace

void checkNewSymbols(const Verdict& verdict, Findings& findings) {
  std::map<std::pair<Deployment::ImageKey, Runtime>, Excess> excesses;
  const auto add = [&](const LoadResult& process, const Node& user, const Release& gained, Finding finding) {
    const auto entry =
        excesses.try_emplace({verdict.deployment.keyOf(user), gained.runtime}, Excess{&process, &user}).first;
    entry->second.parts.emplace_back(&gained, std::move(finding));
  };
  for (const UnboundImport& unbound : verdict.imports) {
    if (unbound.status == ImportStatus::TooNew)
      add(*unbound.process, unbound.user(), unbound.release,
          verdict.about(tooNewFault(verdict, unbound.user()), unbound));
  }
  for (const auto& [process, node] : verdict.ownImages) {
    for (const auto& [index, version, library, gained] : process->shortfalls) {
      if (&process->nodes[index] != node || version.empty()) continue;
      Finding finding = verdict.about(tooNewFault(verdict, *node), *node);
      finding.library = library;
      finding.aspect = version;
      add(*process, *node, gained, std::move(finding));
    }
  }
  for (auto& [key, excess] : excesses) report(verdict, excess, findings);
}

}  // namespace linkproof
