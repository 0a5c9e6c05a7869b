// A wheel is held to its tags: they must agree with each other and with each binary, and pip must know them.
#include "package/wheel.h"
#include "rules/package/wheel_platform.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kNotNamedAsWheel = {kWheelTagMismatch, Severity::Warning,
                                    "is not named as a wheel, so installers will refuse it"};
constexpr Fault kTagsDisagree = {kWheelTagMismatch, Severity::Error,
                                 "has other tags in its name than in its .dist-info/WHEEL"};
constexpr Fault kTagNeverPicked = {kWheelTagMismatch, Severity::Error, "has no tag that pip would pick"};
constexpr Fault kPlatformTagUnknown = {kWheelTagMismatch, Severity::Unverified,
                                       "has the platform tag {}, whose promises are not known"};
constexpr Fault kForeignLauncher = {kWheelTagMismatch, Severity::Warning,
                                    "does not keep the promise of the wheel's tag"};
constexpr Fault kPlatformTagBroken = {kWheelTagMismatch, Severity::Error,
                                      "does not keep the promise of the wheel's tag"};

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
  finding.fix = renamed ? "name it DISTRIBUTION-VERSION-PYTHON-ABI-PLATFORM.whl"
                        : "change tags with `wheel tags`, which rewrites both, and not by renaming the file";
  findings.push_back(std::move(finding));
}

void checkPicked(const Verdict& verdict, const std::vector<WheelTag>& tags, Findings& findings) {
  if (tags.empty() ||
      !llvm::all_of(tags, [](const WheelTag& tag) { return whyNeverPicked(tag).has_value(); }))
    return;
  Finding finding(kTagNeverPicked, verdict.deployment.package->path, "");
  finding.aspect = tags.front().str();
  finding.details = {{"tag", finding.aspect}, {"found", whyNeverPicked(tags.front()).value_or("")}};
  const std::optional<std::string> best = bestPlatformTag(verdict);
  const bool byPlatform = whyNeverPicked({"py3", "none", tags.front().platform}).has_value();
  finding.fix =
      cat("change the tag with `wheel tags`", best && byPlatform ? cat(" --platform-tag ", *best) : "");
  findings.push_back(std::move(finding));
}

void checkPlatformTag(const Verdict& verdict, const std::string& tag, const Lazy<std::string>& advice,
                      Findings& findings) {
  const std::optional<WheelPlatform> platform = parsePlatformTag(tag);
  if (!platform && tag != "any") {
    Finding& finding =
        findings.emplace_back(kPlatformTagUnknown, verdict.deployment.package->path, "", Strings{tag});
    finding.aspect = tag;
    finding.fix = "check the tag by hand";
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
      Finding finding = about(launcher ? kForeignLauncher : kPlatformTagBroken, entry->place, arch);
      finding.aspect = tag;
      finding.details = {{"tag", tag}, {"found", *broken}};
      finding.fix = advice.get([&] {
        const std::optional<std::string> best = bestPlatformTag(verdict);
        return best ? cat("build it for that tag, or use the best tag that is true: ", *best)
                    : "no one tag is true of all its binaries: build them for one platform";
      });
      finding.group = cat(verdict.deployment.package->path, tag);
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
    .meaning = "A wheel's tag, or an npm package's `os`, `cpu` or `libc`, promises what the contents lack.",
    .example = "A `manylinux_2_17_x86_64` wheel needs `GLIBC_2.34`.",
    .fix = "Build for the tag, or use the tag that the finding prints.",
    .check = checkWheelTags};

}  // namespace linkproof
