#include "checks/checks.h"

namespace linkproof {
namespace {

constexpr uint64_t kSmallestPage = 4096;

/// The largest page that Linux distributions use on a CPU.
uint64_t largestPage(const Image& image) {
  if (image.platform() == Platform::OtherElf) return kSmallestPage;
  return inTable("arm64 ppc64le ppc64", image.arch) ? 65536
         : image.arch == "loongarch64"              ? 16384
                                                    : kSmallestPage;
}

}  // namespace

// A segment is mapped from the file, so its offset and address must agree within a page.
void checkSegments(const Unit& unit, Findings& findings) {
  for (const auto& [process, node] : unit.ownImages()) {
    const std::vector<Segment>& segments = node->image->elf.segments;
    const auto skewed = [](const Segment& segment, uint64_t size) {
      return size > 1 && (segment.address - segment.offset) % size != 0;
    };
    const uint64_t page = largestPage(*node->image);
    Finding finding = unit.about("segment-misaligned", *node);
    finding.fix = "link it again; if patchelf edited it, use a newer patchelf, and strip before, not after";
    if (llvm::any_of(segments, [&](const Segment& segment) { return skewed(segment, kSmallestPage); })) {
      finding.headline = "will not load: a segment's offset and address disagree within a page";
    } else if (llvm::any_of(segments,
                            [&](const Segment& segment) { return skewed(segment, segment.alignment); })) {
      finding.severity = Severity::Warning;
      finding.headline =
          "will not load before glibc 2.35: a segment's offset and address disagree within its alignment";
    } else if (page > kSmallestPage &&
               llvm::any_of(segments, [&](const Segment& segment) { return segment.alignment < page; })) {
      finding.severity = Severity::Warning;
      finding.headline = cat("will not load on a kernel with ", page / 1024, " KB pages");
      finding.fix = cat("link with -Wl,-z,max-page-size=", page);
    } else {
      continue;
    }
    finding.group = finding.headline;
    findings.push_back(std::move(finding));
  }
}

}  // namespace linkproof
