// dyld validates a file by the rules of the season in which its SDK came out, so that old files go on
// loading. docs/limits.md has the checks that are left out.
#include <llvm/BinaryFormat/MachO.h>

#include "loader/refusal.h"

namespace linkproof {
namespace {

namespace macho = llvm::MachO;
using Segment = MachOLayout::Segment;

/// A macOS release, which stands for those that Apple's other systems had at the same time.
constexpr Version macOs(unsigned major, unsigned minor = 0) {
  return {{major, minor}};
}

/// How far a system's numbers were ahead of macOS's, until all became 26.
int leadOf(Platform platform) {
  switch (platform) {
    case Platform::MacOs:
    case Platform::Unknown:
      return 0;
    case Platform::WatchOs:
    case Platform::WatchOsSimulator:
      return -4;
    case Platform::VisionOs:
    case Platform::VisionOsSimulator:
      return -13;
    default:
      return 3;
  }
}

Version onPlatform(Version release, Platform platform) {
  if (leadOf(platform) == 0 || release.parts[0] >= 26 || !release) return release;
  const bool tenPoint = release.parts[0] == 10;  // 10.15 came a year before 11
  const int major = static_cast<int>(tenPoint ? release.parts[1] - 5 : release.parts[0]) + leadOf(platform);
  return {{static_cast<unsigned>(std::max(major, 1)), tenPoint ? 0 : release.parts[1]}};
}

std::string spelled(uint32_t protection) {
  return {(protection & macho::VM_PROT_READ) != 0 ? 'r' : '-',
          (protection & macho::VM_PROT_WRITE) != 0 ? 'w' : '-',
          (protection & macho::VM_PROT_EXECUTE) != 0 ? 'x' : '-'};
}

class Validator {
 public:
  explicit Validator(const Image& image)
      : image_(image), layout_(*image.macho.layout), program_(image.kind == ImageKind::Executable) {}

  std::vector<Refusal> run() && {
    checkSlice();
    // The kernel starts a static executable without dyld.
    if (program_ && (layout_.flags & macho::MH_DYLDLINK) == 0) return std::move(found_);
    checkCommands();
    for (const Segment& segment : layout_.segments) checkSegment(segment);
    checkOrder();
    if (!program_) checkLinkEdit();
    return std::move(found_);
  }

 private:
  bool builtSince(Version sdk) const { return image_.macho.sdk >= onPlatform(sdk, image_.platform()); }

  Refusal& refuse(StringRef cause, std::string found, Version from) {
    return found_.emplace_back(Refusal{cause, std::move(found), onPlatform(from, image_.platform())});
  }

  /// For what the validation of headers finds. That came for libraries first.
  Refusal& refuse(StringRef cause, std::string found) {
    return refuse(cause, std::move(found), program_ ? macOs(26) : macOs(15, 4));
  }

  void checkSlice() {
    const uint64_t page = image_.arch.starts_with("arm64") ? 16384 : 4096;
    if (layout_.sliceOffset % page != 0)
      refuse("slice-misaligned",
             cat("the slice starts at ", layout_.sliceOffset, ", and its pages have ", page, " bytes"), {});
    if (layout_.chainedFixups && image_.platform() == Platform::MacOs && image_.arch.starts_with("x86") &&
        image_.minOs < macOs(10, 15)) {
      refuse("chained-fixups-too-new",
             cat("it has chained fixups, and says that it runs on ", minOsOf(image_)), {})
          .onlyBy = "macOS before 10.15";
    }
  }

  void checkCommands() {
    if (layout_.uuids > 1 || (layout_.uuids == 0 && builtSince(program_ ? macOs(26) : macOs(12))))
      refuse("uuid-missing", layout_.uuids == 0 ? "it has no LC_UUID" : "it has more than one LC_UUID");
    if (image_.dependencies.empty() && builtSince(macOs(15, 4)) && !image_.id.starts_with("/usr/lib/system/"))
      refuse("no-linked-dylib", "it has no LC_LOAD_DYLIB");
    if (layout_.installNames != (image_.kind == ImageKind::Library ? 1U : 0U))
      refuse("load-commands-conflict", cat("it has ", counted(layout_.installNames, "LC_ID_DYLIB command")));
    if (program_ && layout_.entryPoints != 1)
      refuse("load-commands-conflict", cat("it has ", counted(layout_.entryPoints, "entry point")));
    const std::vector<Platform>& platforms = image_.platforms;
    if (platforms.size() > 1 && platforms != std::vector{Platform::MacOs, Platform::MacCatalyst})
      refuse("load-commands-conflict",
             cat("it is for both ", platformName(platforms[0]), " and ", platformName(platforms.back())));
  }

  void checkSegment(const Segment& segment) {
    if (segment.file.size > segment.memory.size) {
      // Debug information and bitcode are not mapped.
      if (segment.memory.size != 0 || segment.protection != 0)
        refuse("segments-disordered", cat(segment.name, " is larger in the file than in memory"));
      return;
    }
    const std::tuple<StringRef, StringRef, Version> permissions[] = {
        {"__TEXT", "r-x", macOs(10, 15)},
        {"__LINKEDIT", "r--", program_ ? macOs(26) : macOs(10, 11)},
        {"__DATA", "rw-", macOs(26)},
        {"__DATA_CONST", "rw-", macOs(26)}};
    for (const auto& [name, wanted, sdk] : permissions) {
      if (segment.name == name && spelled(segment.protection) != wanted && builtSince(sdk))
        refuse("segment-permissions", cat(name, " is ", spelled(segment.protection), ", not ", wanted),
               std::max(sdk, program_ ? macOs(26) : macOs(15, 4)));
    }
    const bool forCache = layout_.forSharedCache && image_.kind == ImageKind::Library;
    if (segment.name == "__DATA_CONST" && (segment.flags & macho::SG_READ_ONLY) == 0 && !forCache &&
        builtSince(program_ ? macOs(26) : macOs(15, 4))) {
      Refusal& refusal = refuse("data-const-not-read-only", "__DATA_CONST lacks the flag SG_READ_ONLY");
      if (!builtSince(macOs(26)))
        refusal.onlyBy = cat(image_.systemName(), " from ", refusal.from.str(), " until 26");
    }
    const StringRef stray = !segment.sectionBefore.empty() || !builtSince(macOs(11)) ? segment.sectionBefore
                                                                                     : segment.sectionBeyond;
    if (!stray.empty()) refuse("section-outside-segment", cat(stray, " lies outside ", segment.name));
  }

  const Segment* segmentNamed(StringRef name) const {
    const auto found =
        llvm::find_if(layout_.segments, [&](const Segment& segment) { return segment.name == name; });
    return found == layout_.segments.end() ? nullptr : &*found;
  }

  void checkOrder() {
    const Segment* text = segmentNamed("__TEXT");
    if (text == nullptr || text->file.begin != 0 || text->file.size < layout_.headerSize)
      refuse("segments-disordered", "no __TEXT segment holds the load commands");
    const bool ordered = builtSince(program_ ? macOs(26) : macOs(10, 15));
    const bool mayJump = program_ && image_.arch.starts_with("x86") && (layout_.flags & macho::MH_PIE) == 0;
    const llvm::ArrayRef<Segment> all = layout_.segments;
    for (const auto& [index, later] : llvm::enumerate(all)) {
      for (const Segment& earlier : all.take_front(index)) {
        if (earlier.memory.overlaps(later.memory) || earlier.file.overlaps(later.file))
          return void(refuse("segments-disordered", cat(later.name, " overlaps ", earlier.name)));
        if (earlier.name == later.name && builtSince(macOs(26)))
          return void(refuse("duplicate-segment", cat("two segments are named ", later.name), macOs(26)));
      }
      // dyld leaves the last segment out of this.
      if (!ordered || index == 0 || index + 1 == all.size()) continue;
      const Segment& previous = all[index - 1];
      if ((later.file.begin < previous.file.begin && later.file.size != 0) ||
          (later.memory.begin < previous.memory.begin && !mayJump))
        return void(refuse("segments-disordered", cat(later.name, " lies before ", previous.name)));
    }
  }

  // The published dyld has these checks and does not make them when it loads. That of macOS 27 does.
  void checkLinkEdit() {
    if (!builtSince(macOs(10, 14))) return;
    if (layout_.fixupEncodings > 1) refuse("fixups-mixed", "it has fixups in two encodings", macOs(27));
    const Segment* linkEdit = segmentNamed("__LINKEDIT");
    std::vector<MachOLayout::Table> tables = layout_.tables;
    llvm::sort(tables,
               [](const auto& left, const auto& right) { return left.file.begin < right.file.begin; });
    uint64_t end = linkEdit != nullptr ? linkEdit->file.begin : 0;
    for (const auto& [name, file, alignment] : tables) {
      if (linkEdit == nullptr || file.begin < end || file.end() > linkEdit->file.end())
        return void(refuse("linkedit-overlap",
                           cat("its ", name, " overlaps another table, or leaves __LINKEDIT"), macOs(27)));
      end = file.end();
      if (file.begin % alignment == 0 || (name == "code signature" && !builtSince(macOs(10, 15)))) continue;
      Refusal& refusal = refuse(
          "linkedit-misaligned",
          cat("its ", name, " starts at ", file.begin, ", which is no multiple of ", alignment), macOs(27));
      if (name == "string table" && !builtSince(macOs(27)))
        refusal.hazard = cat("on ", image_.systemName(), " 27 and later, if their check reaches back to SDK ",
                             image_.macho.sdk.str());
    }
  }

  const Image& image_;
  const MachOLayout& layout_;
  const bool program_;
  std::vector<Refusal> found_;
};

}  // namespace

std::vector<Refusal> dyldRefusals(const Image& image) {
  return image.macho.layout ? Validator(image).run() : std::vector<Refusal>();
}

}  // namespace linkproof
