// A wheel is held to its tags: they must agree with each other and with each binary, and pip must know them.
#include "package/wheel.h"
#include "rules/package/wheel_platform.h"
#include "rules/phrases.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kNotNamedAsWheel = {kWheelTagMismatch, Severity::Warning,
                                    "does not have the file name of a wheel, so pip will refuse it"};
constexpr Fault kTagsDisagree = {kWheelTagMismatch, Severity::Error,
                                 "has different tags in its file name and in its .dist-info/WHEEL file"};
constexpr Fault kTagNeverPicked = {kWheelTagMismatch, Severity::Error,
                                   "has the tag {}, which pip never installs"};
constexpr Fault kPlatformTagUnknown = {
    kWheelTagMismatch, Severity::Unverified,
    "has the platform tag {}, which LinkProof does not know and could not check"};
constexpr Fault kForeignLauncher = {kWheelTagMismatch, Severity::Warning,
                                    "does not match the wheel's platform tag {}: {}"};
constexpr Fault kPlatformTagBroken = {kWheelTagMismatch, Severity::Error,
                                      "does not match the wheel's platform tag {}: {}"};

std::string tagList(const std::vector<WheelTag>& tags) {
  Strings names;
  for (const WheelTag& tag : tags) names.push_back(tag.str());
  return names.empty() ? "no tag" : abridged(names, 4);
}

void checkNames(const Wheel& wheel, Findings& findings) {
  const std::vector<WheelTag>& named = wheel.namedTags;
  const std::vector<WheelTag>& recorded = wheel.recordedTags;
  if (named == recorded && !named.empty()) return;
  const bool renamed = named.empty() && !recorded.empty();
  Finding finding(renamed ? kNotNamedAsWheel : kTagsDisagree, wheel.path, "");
  finding.details = {{"name", tagList(named)}, {"WHEEL", tagList(recorded)}};
  finding.fix = renamed ? "rename it to DISTRIBUTION-VERSION-PYTHON-ABI-PLATFORM.whl"
                        : "restore the original file name, and change tags with the command `wheel tags`, "
                          "which updates both places";
  findings.push_back(std::move(finding));
}

void checkPicked(const Verdict& verdict, const std::vector<WheelTag>& tags, Findings& findings) {
  if (tags.empty() ||
      !llvm::all_of(tags, [](const WheelTag& tag) { return whyNeverPicked(tag).has_value(); }))
    return;
  Finding finding(kTagNeverPicked, verdict.deployment.package->path, "", {tags.front().str()});
  finding.aspect = tags.front().str();
  finding.details = {{"cause", whyNeverPicked(tags.front()).value_or("")}};
  const std::optional<std::string> best = bestPlatformTag(verdict);
  const bool byPlatform = whyNeverPicked({"py3", "none", tags.front().platform}).has_value();
  finding.fix = cat("change the tag with the command `wheel tags",
                    best && byPlatform ? cat(" --platform-tag ", *best) : "", "`");
  findings.push_back(std::move(finding));
}

std::string rebuildFor(const std::string& tag, const Target& system, bool isForOther) {
  if (!isForOther && system.platform == Platform::MacOs)
    return cat("build it with MACOSX_DEPLOYMENT_TARGET=", system.floor.str());
  return cat("build it for ", tag,
             system.platform == Platform::Glibc || system.platform == Platform::Musl
                 ? ", in that platform's container image"
                 : "");
}

void checkPlatformTag(const Verdict& verdict, const std::string& tag, const Lazy<std::string>& advice,
                      Findings& findings) {
  const std::optional<WheelPlatform> platform = parsePlatformTag(tag);
  if (!platform && tag != "any") {
    Finding& finding =
        findings.emplace_back(kPlatformTagUnknown, verdict.deployment.package->path, "", Strings{tag});
    finding.aspect = tag;
    finding.fix = "make sure that the tag is spelled correctly, and test the wheel on that platform";
    return;
  }
  for (const DeployedFile* entry : loadableFiles(verdict)) {
    // Pure wheels carry launchers for other systems, as pip and setuptools do. Those are data.
    const Image& first = entry->file->binary.images.front();
    const bool launcher = first.kind == ImageKind::Executable && first.format == Format::Pe &&
                          (!platform || platform->system.format != Format::Pe);
    for (const std::string& arch : platform ? platform->arches : Strings{""}) {
      const auto broken = platform ? brokenPromise(verdict, *entry, *platform, arch)
                                   : cat("it is a binary for ", first.systemName());
      if (!broken) continue;
      Finding finding =
          about(launcher ? kForeignLauncher : kPlatformTagBroken, entry->place, arch, {tag, *broken});
      finding.aspect = tag;
      const Fit fit = platform ? fitOf(entry->file->binary, platform->system.on(arch)) : Fit{};
      const bool forOther = fit.image == nullptr || fit.otherSystem != nullptr;
      finding.culprit = forOther ? finding.file : tooNewCulprit(finding.file);
      const std::string& retag = advice.get([&] {
        const std::optional<std::string> best = bestPlatformTag(verdict);
        return best ? cat("; or change the wheel's tag to ", *best) : "";
      });
      finding.fix = launcher   ? "remove it from the wheel, unless it is a launcher that you ship as data"
                    : platform ? cat(rebuildFor(tag, platform->system, forOther), retag)
                               : cat("remove it from the wheel", retag);
      // A wheel often has two tags that mean the same.
      finding.group = cat(verdict.deployment.package->path, forOther ? "system" : "version");
      findings.push_back(std::move(finding));
    }
  }
}

void checkWheelTags(const Verdict& verdict, Findings& findings) {
  const auto* wheel = dynamic_cast<const Wheel*>(verdict.deployment.package);
  if (wheel == nullptr) return;
  checkNames(*wheel, findings);
  const std::vector<WheelTag>& tags = wheel->tags();
  checkPicked(verdict, tags, findings);
  Strings platforms;
  for (const WheelTag& tag : tags) addOnce(platforms, tag.platform);
  const Lazy<std::string> advice;
  for (const std::string& platform : platforms) checkPlatformTag(verdict, platform, advice, findings);
}

}  // namespace

const Rule kWheelTagMismatch = {
    .name = "wheel-tag-mismatch",
    .severity = "error; warning for a wheel that was renamed; warning for another system's launcher",
    .meaning =
        "The binaries in a wheel do not match its tags, or those in an npm package do not match `os`, `cpu` "
        "or `libc` in its package.json. So the package is installed on systems where it does not work.",
    .example = "A `manylinux_2_17_x86_64` wheel needs `GLIBC_2.34`.",
    .fix = "Build for the platform that the tag names, or change the tag to the one that the finding gives.",
    .check = checkWheelTags};

}  // namespace linkproof
