// The kernel maps whole pages, so a file must be laid out for the largest page that it may meet.
#include "checks/checks.h"

namespace linkproof {
namespace {

constexpr uint64_t kSmallestPage = 4096;

/// The largest page that Linux distributions use on a CPU.
uint64_t largestPage(const Image& image) {
  if (!isLinux(image.platform())) return kSmallestPage;
  return inTable("arm64 ppc64le ppc64", image.arch) ? 65536
         : image.arch == "loongarch64"              ? 16384
                                                    : kSmallestPage;
}

// A segment is mapped from the file, so its offset and address must agree within a page.
std::optional<Fault> faultOf(const Image& image) {
  const auto anySegment = [&](const auto& test) { return llvm::any_of(image.elf.segments, test); };
  const auto skewed = [](const Segment& segment, uint64_t size) {
    return size > 1 && (segment.address - segment.offset) % size != 0;
  };
  if (anySegment([&](const Segment& segment) { return skewed(segment, kSmallestPage); }))
    return Fault::SkewedInPage;
  if (anySegment([&](const Segment& segment) { return skewed(segment, segment.alignment); }))
    return Fault::SkewedInAlignment;
  const uint64_t page = largestPage(image);
  if (page > kSmallestPage && anySegment([&](const Segment& segment) { return segment.alignment < page; }))
    return Fault::SmallPages;
  return std::nullopt;
}

}  // namespace

void checkSegments(const Unit& unit, Findings& findings) {
  for (const auto& [trial, node] : unit.ownImages()) {
    const std::optional<Fault> fault = faultOf(*node->image);
    if (!fault) continue;
    const uint64_t page = largestPage(*node->image);
    Finding finding = unit.about(*fault, *node, {cat(page / 1024)});
    finding.fix =
        fault == Fault::SmallPages
            ? cat("link with -Wl,-z,max-page-size=", page)
            : "link it again; if patchelf edited it, use a newer patchelf, and strip before, not after";
    finding.group = finding.headline;
    findings.push_back(std::move(finding));
  }
}

}  // namespace linkproof
