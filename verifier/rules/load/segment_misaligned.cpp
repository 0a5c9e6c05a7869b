// The kernel maps whole pages, so a file must be laid out for the largest page that it may meet.
#include "rules/rules.h"
#include "verdict/minimum_versions.h"

namespace linkproof {
namespace {

constexpr Fault kSkewedInPage = {
    kSegmentMisaligned, Severity::Error,
    "will not load: the file offset and the address of an ELF segment are not aligned alike"};
constexpr Fault kSkewedInAlignment = {kSegmentMisaligned, Severity::Error,
                                      "will not load before glibc 2.35: the file offset and the address of "
                                      "an ELF segment are not aligned alike"};
constexpr Fault kSkewedForNewGlibc = {kSegmentMisaligned, Severity::Warning,
                                      "loads only with glibc 2.35 or later: the file offset and the address "
                                      "of an ELF segment are not aligned alike"};
constexpr Fault kSmallPages = {
    kSegmentMisaligned, Severity::Error,
    "will not load on a kernel with {} KB pages: its segments are aligned for smaller pages"};
constexpr Fault kOnlyForSmallPages = {kSegmentMisaligned, Severity::Warning,
                                      "loads on most systems, but not on a kernel with {} KB pages: its "
                                      "segments are aligned for smaller pages"};
constexpr Fault kSmallPagesOnAndroid = {
    kSegmentMisaligned, Severity::Error,
    "will not load on Android devices with {} KB pages: its segments are aligned for smaller pages"};

constexpr uint64_t kSmallestPage = 4096;

constexpr uint64_t kAndroidPage = 16384;

/// The largest page that Linux distributions, or Android, use on a CPU.
uint64_t largestPage(const Image& image, Platform platform) {
  if (platform == Platform::Android)
    return inTable("arm64 x86_64", image.arch) ? kAndroidPage : kSmallestPage;
  if (!isLinux(image.platform())) return kSmallestPage;
  return inTable("arm64 ppc64le ppc64", image.arch) ? 65536
         : image.arch == "loongarch64"              ? 16384
                                                    : kSmallestPage;
}

/// A static program that was linked for no pages at all, with -N or -n, is copied into memory by a boot
/// loader.
bool isFirmware(const Image& image) {
  return image.elf.fixedAddress && image.elf.interpreter.empty() && image.platforms.empty() &&
         llvm::all_of(image.elf.segments,
                      [](const Segment& segment) { return segment.alignment < kSmallestPage; });
}

// A segment is mapped from the file, so its offset and address must agree within a page.
const Fault* segmentFault(const Image& image, uint64_t page) {
  const auto anySegment = [&](const auto& test) { return llvm::any_of(image.elf.segments, test); };
  const auto skewed = [](const Segment& segment, uint64_t size) {
    return size > 1 && (segment.address - segment.offset) % size != 0;
  };
  if (anySegment([&](const Segment& segment) { return skewed(segment, kSmallestPage); }))
    return &kSkewedInPage;
  if (anySegment([&](const Segment& segment) { return skewed(segment, segment.alignment); }))
    return &kSkewedInAlignment;
  if (page > kSmallestPage && anySegment([&](const Segment& segment) { return segment.alignment < page; }))
    return &kSmallPages;
  return nullptr;
}

void checkSegments(const Verdict& verdict, Findings& findings) {
  for (const auto& [process, node] : verdict.ownImages) {
    const Target& target = process->target;
    const uint64_t page = largestPage(*node->image, target.platform);
    const Fault* fault = segmentFault(*node->image, page);
    if (fault == nullptr || isFirmware(*node->image)) continue;
    // Google Play asks for it from Android 15, which is API level 35.
    const bool required =
        target.platform == Platform::Android &&
        (verdict.deployment.system.platform == Platform::Android || target.floor >= Version{{35}});
    const Version glibc = minimumVersion(verdict.deployment, *process, *node, Runtime::Glibc);
    const bool claimsLinux =
        isLinux(target.platform) && target.releases.contains(runtimeOf(Format::Elf, target.platform));
    const Fault* shown = fault;
    if (fault == &kSkewedInAlignment && !(claimsLinux && glibc && glibc < Version{{2, 35}}))
      shown = &kSkewedForNewGlibc;
    if (fault == &kSmallPages && !claimsLinux) shown = required ? &kSmallPagesOnAndroid : &kOnlyForSmallPages;
    Finding finding = verdict.about(*shown, *node, {cat(page / 1024)});
    finding.fix = fault == &kSmallPages ? cat("link it with -Wl,-z,max-page-size=", page)
                                        : "link it again; if you edit it with patchelf, use a newer "
                                          "patchelf, and run strip before patchelf, not after";
    finding.group = finding.headline;
    findings.push_back(std::move(finding));
  }
}

}  // namespace

const Rule kSegmentMisaligned = {
    .name = "segment-misaligned",
    .severity =
        "error; warning if it fails only with an older glibc or larger pages, and you did not ask for such a "
        "system",
    .meaning =
        "The segments of an ELF file are not aligned as the loader needs, so it cannot map them into memory.",
    .example =
        "An arm64 library is aligned to 4 KB, but the user's kernel has 64 KB pages, or 16 KB pages on "
        "Android.",
    .fix = "Link with `-Wl,-z,max-page-size=65536`. If a tool edited the file after the link, link it again.",
    .check = checkSegments};

}  // namespace linkproof
