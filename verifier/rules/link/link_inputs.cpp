#include "rules/link/link_inputs.h"

#include <llvm/ADT/StringSet.h>

#include "link/resolution.h"
#include "rules/link/members.h"
#include "rules/load/min_os_too_new.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kInputOfOtherArch = {kArchMismatch, Severity::Error,
                                     "links {}, which is built for {}, not {}"};
constexpr Fault kInputOfOtherPlatform = {kPlatformMismatch, Severity::Error,
                                         "links {}, which is built for {}, not {}"};

class InputCheck {
 public:
  InputCheck(const Link& link, const std::string& user, const Build* build, bool minimumIsPromised,
             Findings& findings)
      : link_(link), user_(user), build_(build), minimumIsPromised_(minimumIsPromised), findings_(findings) {}

  void check(const LinkInput& input, StringRef arch) {
    if (!input.onlyFor.empty() && input.onlyFor != arch) return;
    const Binary& binary = input.file->binary;
    Target target{link_.format, link_.platform, arch};
    if (link_.format == Format::MachO) target.floor = link_.line.minOs;
    const Fit fit = fitOf(binary, target);
    if (fit.lacksArch) {
      if (input.onlyFor.empty() && isOneOfAPair(input, arch)) return;
      return add(kInputOfOtherArch, input, nullptr, arch, archList(binary.arches()), arch);
    }
    if (binary.archive) {
      for (const Image* member : membersWithout(binary, arch, false))
        add(kInputOfOtherArch, input, member, arch, member->arch, arch);
    }
    if (fit.otherSystem != nullptr) {
      add(kInputOfOtherPlatform, input, nullptr, arch, fit.otherSystem->systemName(), target.systemName());
    } else if (const Image* newest = fit.tooNew) {
      const bool firm = minimumIsPromised_ || (build_ != nullptr && isOfBuild(*build_, input.place.path));
      Finding finding =
          start({kMinOsTooNew, firm ? Severity::Error : Severity::Warning,
                 "is built for {}, but links {}, which needs {}"},
                input, arch,
                {releaseFor(*newest, link_.line.minOs), fileName(input.place.path).str(), minOsOf(*newest)});
      describeTooNew(*newest, input.place, link_.line.minOs, build_, finding);
      findings_.push_back(std::move(finding));
    }
  }

 private:
  /// A library for some of a universal link's slices, beside one for `arch`, which needs nothing of
  /// it.
  bool isOneOfAPair(const LinkInput& input, StringRef arch) const {
    const auto isPart = [&](const LinkInput& other) {
      const auto has = [&](const std::string& wanted) {
        return !fitOf(other.file->binary, {.arch = wanted}).lacksArch;
      };
      const Binary& binary = other.file->binary;
      return (binary.archive || binary.holds(ImageKind::Library)) && llvm::any_of(link_.arches, has) &&
             !llvm::all_of(link_.arches, has);
    };
    if (!isPart(input) || llvm::none_of(link_.inputs, [&](const LinkInput& other) {
          return isPart(other) && !fitOf(other.file->binary, {.arch = arch}).lacksArch;
        }))
      return false;
    llvm::StringSet<> undefined;
    for (const Undefined& entry : resolveLink(link_, arch).undefined) undefined.insert(entry.symbol);
    bool isMissed = false;
    for (const Image& member : input.file->binary.images) {
      if (!member.symbols) return false;
      member.symbols->forEach([&](const Symbol& symbol) {
        isMissed = isMissed || (symbol.defined && (symbol.exported || !member.isLoadable()) &&
                                undefined.contains(symbol.name));
      });
    }
    return !isMissed;
  }

  Finding start(const Fault& fault, const LinkInput& input, StringRef arch, const Strings& words) const {
    Finding finding(fault, user_, arch, words);
    finding.library = input.place.display();
    if (!link_.line.output.empty()) finding.diskPath = absolutePath(link_.line.output);
    return finding;
  }

  void add(const Fault& fault, const LinkInput& input, const Image* member, StringRef arch, StringRef has,
           StringRef wanted) {
    const BuildTarget* owner = build_ != nullptr ? build_->ownerOf(input.place.path) : nullptr;
    const StringRef file = fileName(input.place.path);
    Finding finding = start(
        fault, input, arch,
        {member != nullptr ? cat(file, "(", member->member, ")") : file.str(), has.str(), wanted.str()});
    const std::string what = describe(input.place, owner);
    finding.details = {{"found", cat(member != nullptr ? cat(member->member, " in ") : "", what)}};
    finding.fix = member != nullptr ? cat("compile ", member->member, " for ", wanted)
                                    : rebuildAdvice(owner, wanted, file);
    finding.culprit = input.place.display();
    if (owner != nullptr && owner->isCompiled()) finding.target = owner->name;
    finding.group =
        cat(user_, arch, owner != nullptr || member != nullptr ? what : parentPath(input.place.path).str());
    if (member != nullptr) finding.library = cat(finding.library, "(", member->member, ")");
    findings_.push_back(std::move(finding));
  }

  const Link& link_;
  const std::string& user_;
  const Build* build_;
  bool minimumIsPromised_;
  Findings& findings_;
};

}  // namespace

Findings checkLinkInputs(const Link& link, const std::string& user, const Build* build,
                         bool minimumIsPromised) {
  Findings findings;
  InputCheck inputCheck(link, user, build, minimumIsPromised, findings);
  for (const LinkInput& input : link.inputs) {
    if (!input.file->ok()) findings.push_back(unreadableFile(input.place, input.file->problem));
    for (const std::string& arch : link.arches) inputCheck.check(input, arch);
  }
  return findings;
}

}  // namespace linkproof
