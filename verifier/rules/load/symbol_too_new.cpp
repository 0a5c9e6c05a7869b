// min-os-too-new for symbols: the builder's system or headers were newer than the floor. One entry of the
// report tells all that a file needs of one runtime.
#include "plan/floors.h"
#include "plan/settle.h"
#include "rules/load/min_os_too_new.h"
#include "rules/rules.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

std::string whenItCame(const Ruling& ruling) {
  return cat(ruling.after ? "something newer than " : "", describeRelease(ruling.runtime, ruling.release));
}

std::string adviceFor(const Ruling& newest, Version floor, bool ofLibcxx) {
  const std::string release = newest.after ? "" : cat(" to ", releaseNumber(newest.runtime, newest.release));
  switch (newest.runtime) {
    case Runtime::Glibc:
    case Runtime::Musl:
      return cat("build it against ", describeRelease(newest.runtime, floor),
                 ", in an image or sysroot of that system; or raise the floor", release);
    case Runtime::Libstdcxx:
      return cat(
          "link with -static-libstdc++ -static-libgcc, or build it with the GCC of the oldest system; or "
          "raise the floor to one with ",
          whenItCame(newest));
    default:
      return cat(ofLibcxx ? "compile with the SDK's own C++ headers, which know what each release has, or "
                            "link libc++ statically"
                          : "declare it with the SDK's own header and call it under __builtin_available, so "
                            "that it is weak",
                 "; or raise the deployment target", release);
  }
}

/// What one image needs of one runtime, above its floor.
struct Excess {
  const Trial* trial = nullptr;
  const Node* user = nullptr;
  std::vector<std::pair<const Ruling*, Finding>> parts;
};

/// "glibc 2.34: pthread_join and 3 more", for the newest few releases.
std::vector<Detail> byRelease(const Excess& excess) {
  constexpr size_t kReleasesShown = 4;
  std::map<std::tuple<Version, bool, std::string>, Strings, std::greater<>> names;
  for (const auto& [ruling, finding] : excess.parts) {
    const std::string title = ruling->runtime == Runtime::Libstdcxx && !finding.aspect.empty()
                                  ? finding.aspect
                                  : whenItCame(*ruling);
    names[{ruling->release, ruling->after, title}].push_back(finding.symbol.empty() ? finding.aspect
                                                                                    : finding.symbol);
  }
  std::vector<Detail> details;
  for (auto& [release, symbols] : names) {
    if (details.size() == kReleasesShown) break;
    llvm::sort(symbols);
    details.push_back(
        {details.empty() ? "since" : "", cat(std::get<2>(release), ": ", abridged(symbols, 1))});
  }
  return details;
}

void report(const Unit& unit, Excess& excess, Findings& findings) {
  const Ruling& newest = *llvm::max_element(excess.parts, [](const auto& left, const auto& right) {
                            return std::pair(left.first->release, left.first->after) <
                                   std::pair(right.first->release, right.first->after);
                          })->first;
  const Version floor = floorOf(*excess.trial, *excess.user->image, newest.runtime);
  const bool ofLibcxx =
      llvm::any_of(excess.parts, [](const auto& part) { return isStandardCxx(part.second.rawSymbol); });
  const Finding whole = unit.about(tooNewFault(unit, *excess.user), *excess.user,
                                   {describeRelease(newest.runtime, floor), whenItCame(newest)});
  const std::vector<Detail> releases = byRelease(excess);
  for (auto& [ruling, finding] : excess.parts) {
    finding.headline = whole.headline;
    finding.details = {
        {"needs", cat(finding.symbol, finding.symbol.empty() || finding.aspect.empty() ? "" : "@",
                      finding.aspect, " of ", fileName(finding.library))}};
    llvm::append_range(finding.details, releases);
    finding.fix = adviceFor(newest, floor, ofLibcxx);
    finding.group = cat(finding.headline, finding.fix);
    findings.push_back(std::move(finding));
  }
}

}  // namespace

void checkNewSymbols(const Unit& unit, Findings& findings) {
  std::map<std::pair<decltype(unit.keyOf({})), Runtime>, Excess> excesses;
  const auto add = [&](const Trial& trial, const Node& user, const Ruling& ruling, Finding finding) {
    const auto entry = excesses.try_emplace({unit.keyOf(user), ruling.runtime}, Excess{&trial, &user}).first;
    entry->second.parts.emplace_back(&ruling, std::move(finding));
  };
  for (const auto& [index, open] : llvm::enumerate(unit.openImports)) {
    if (open.ruling.reason != Reason::TooNew) continue;
    Finding finding = aboutImport(unit, open, tooNewFault(unit, open.user()));
    finding.import = index;
    add(*open.trial, open.user(), open.ruling, std::move(finding));
  }
  for (const auto& [trial, node] : unit.ownImages()) {
    for (const auto& [index, version, ruling] : trial->shortfalls) {
      if (&trial->nodes[index] != node || ruling.reason != Reason::TooNew) continue;
      Finding finding = unit.about(tooNewFault(unit, *node), *node);
      finding.library = ruling.library;
      finding.aspect = version;
      add(*trial, *node, ruling, std::move(finding));
    }
  }
  for (auto& [key, excess] : excesses) report(unit, excess, findings);
}

}  // namespace linkproof
