// What dyld rejects in a file. dyld_releases.cpp says which releases make each check, and docs/limits.md has
// those that are left out.
#include <llvm/ADT/StringMap.h>
#include <llvm/BinaryFormat/MachO.h>

#include "image/demangle.h"
#include "image/macho_fixups.h"
#include "loader/refusal.h"

namespace linkproof {
namespace {

namespace macho = llvm::MachO;
using Segment = MachOLayout::Segment;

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
    checkPages();
    checkLinkEdit();
    return std::move(found_);
  }

 private:
  using enum DyldCheck;

  bool isChecked(DyldCheck check) const { return refusersOf(image_, check).has_value(); }

  /// For a file that fails a check. That is a refusal if some release makes the check of it.
  void fails(DyldCheck check, StringRef cause, std::string found) {
    const std::optional<Refusers> refusers = refusersOf(image_, check);
    if (!refusers) return;
    if (statesNoSdk(image_) && check != Headers) found += cat(", and ", kNoSdk);
    found_.push_back({cause, std::move(found), refusers->from, refusers->describe(image_)});
  }

  uint64_t pageSize() const { return image_.arch.starts_with("arm64") ? 16384 : 4096; }

  void checkSlice() {
    if (layout_.sliceOffset % pageSize() != 0)
      found_.push_back(
          {"slice-misaligned", cat("its ", image_.arch, " code starts at offset ", layout_.sliceOffset,
                                   ", which is not a multiple of ", pageSize())});
    if (!layout_.sliceFault.empty() && !program_) fails(Headers, "slices-conflict", layout_.sliceFault);
    if (layout_.chainedFixups && image_.platform() == Platform::MacOs && image_.arch.starts_with("x86") &&
        image_.minOs < Version{{10, 15}}) {
      found_.push_back(
          {.cause = "chained-fixups-too-new",
           .found = cat("it uses chained fixups, but its deployment target is ", minOsOf(image_)),
           .onlyBy = "macOS before 10.15"});
    }
  }

  void checkCommands() {
    if (layout_.uuids > 1) fails(Headers, "uuid-missing", "it has more than one LC_UUID");
    if (layout_.uuids == 0) fails(Uuid, "uuid-missing", "it has no UUID (LC_UUID)");
    if (image_.dependencies.empty() && !image_.id.starts_with("/usr/lib/system/"))
      fails(LinkedDylib, "no-linked-dylib", "it links no library (LC_LOAD_DYLIB)");
    const auto conflict = [&](std::string found) {
      fails(Headers, "load-commands-conflict", std::move(found));
    };
    if (layout_.installNames != (image_.kind == ImageKind::Library ? 1U : 0U))
      conflict(cat("its header says that it is ",
                   image_.kind == ImageKind::Library ? "a dylib"
                   : program_                        ? "an executable"
                                                     : "a bundle",
                   ", but it has ", counted(layout_.installNames, "install name"), " (LC_ID_DYLIB)"));
    if (program_ && layout_.entryPoints != 1)
      conflict(cat("it has ", counted(layout_.entryPoints, "entry point")));
    const std::vector<Platform>& platforms = image_.platforms;
    if (platforms.size() > 1 && platforms != std::vector{Platform::MacOs, Platform::MacCatalyst})
      conflict(cat("it is for both ", platformName(platforms[0]), " and ", platformName(platforms.back())));
  }

  void checkSegment(const Segment& segment) {
    if (segment.file.size > segment.memory.size) {
      // Debug information and bitcode are not mapped.
      if (segment.memory.size != 0 || segment.protection != 0)
        fails(Headers, "segments-disordered",
              cat("the segment ", segment.name, " is larger in the file than in memory"));
      return;
    }
    if (segment.memory.end() < segment.memory.begin || segment.memory.size > INT64_MAX)
      fails(Headers, "segments-disordered",
            cat("the segment ", segment.name, " runs past the highest address"));
    constexpr std::tuple<StringRef, StringRef, DyldCheck> kPermissions[] = {
        {"__TEXT", "r-x", TextPermissions},
        {"__LINKEDIT", "r--", LinkEditPermissions},
        {"__DATA", "rw-", DataPermissions},
        {"__DATA_CONST", "rw-", DataPermissions}};
    for (const auto& [name, wanted, check] : kPermissions) {
      if (segment.name == name && spelled(segment.protection) != wanted)
        fails(check, "segment-permissions",
              cat("the segment ", name, " has the permissions ", spelled(segment.protection), ", not ",
                  wanted));
    }
    const bool forCache = layout_.forSharedCache && image_.kind == ImageKind::Library;
    if (segment.name == "__DATA_CONST" && (segment.flags & macho::SG_READ_ONLY) == 0 && !forCache)
      fails(DataPermissions, "data-const-not-read-only",
            "the segment __DATA_CONST lacks the flag SG_READ_ONLY");
    const bool before = !segment.sectionBefore.empty();
    if (const StringRef stray = before ? segment.sectionBefore : segment.sectionBeyond; !stray.empty())
      fails(before ? Headers : SectionEnds, "section-outside-segment",
            cat("the section ", stray, " lies outside its segment, ", segment.name));
  }

  const Segment* segmentNamed(StringRef name) const {
    const auto found =
        llvm::find_if(layout_.segments, [&](const Segment& segment) { return segment.name == name; });
    return found == layout_.segments.end() ? nullptr : &*found;
  }

  void checkOrder() {
    const Segment* text = segmentNamed("__TEXT");
    if (text == nullptr || text->file.begin != 0 || text->file.size < layout_.headerSize)
      fails(Headers, "segments-disordered", "no __TEXT segment holds the load commands");
    const bool mayJump = program_ && image_.arch.starts_with("x86") && (layout_.flags & macho::MH_PIE) == 0;
    const bool ordered = isChecked(SegmentOrder);
    const llvm::ArrayRef<Segment> all = layout_.segments;
    for (const auto& [index, later] : llvm::enumerate(all)) {
      for (const Segment& earlier : all.take_front(index)) {
        if (earlier.memory.overlaps(later.memory) || earlier.file.overlaps(later.file))
          return fails(Headers, "segments-disordered",
                       cat("the segment ", later.name, " overlaps ", earlier.name));
        if (earlier.name == later.name && isChecked(SegmentNames))
          return fails(SegmentNames, "duplicate-segment", cat("two segments are named ", later.name));
      }
      // dyld leaves the last segment out of this.
      if (!ordered || index == 0 || index + 1 == all.size()) continue;
      const Segment& previous = all[index - 1];
      if ((later.file.begin < previous.file.begin && later.file.size != 0) ||
          (later.memory.begin < previous.memory.begin && !mayJump))
        return fails(SegmentOrder, "segments-disordered",
                     cat("the segment ", later.name, " lies before ", previous.name));
    }
  }

  // The kernel maps whole pages of the file, at the start of a page.
  void checkPages() {
    const auto skewed = llvm::find_if(layout_.segments, [&](const Segment& segment) {
      return segment.file.size != 0 && segment.memory.size != 0 &&
             (segment.file.begin | segment.memory.begin) % pageSize() != 0;
    });
    if (skewed != layout_.segments.end())
      found_.push_back(
          {"segment-not-on-page", cat("the segment ", skewed->name,
                                      " does not start at a multiple of the page size, ", pageSize())});
  }

  void checkLinkEdit() {
    if (!isChecked(LinkEditTables)) return;
    if (layout_.fixupEncodings > 1)
      return fails(LinkEditTables, "fixups-mixed", "it has relocations in two different formats");
    const Segment* linkEdit = segmentNamed("__LINKEDIT");
    std::vector<MachOLayout::Table> tables = layout_.tables;
    llvm::sort(tables,
               [](const auto& left, const auto& right) { return left.file.begin < right.file.begin; });
    uint64_t end = linkEdit != nullptr ? linkEdit->file.begin : 0;
    for (const auto& [name, file, alignment] : tables) {
      if (linkEdit == nullptr || file.begin < end || file.end() > linkEdit->file.end())
        return fails(LinkEditTables, "linkedit-overlap",
                     cat("the data of its ", name, " overlaps other data, or lies outside __LINKEDIT"));
      end = file.end();
      if (file.begin % alignment == 0) continue;
      const bool strings = name == "string table";
      // The reports are of files from the newest SDK, and the published source goes back further.
      fails(name == "code signature" ? SignatureAlignment : LinkEditTables, "linkedit-misaligned",
            cat("its ", name, " does not start at a multiple of ", alignment, " bytes"));
      if (strings && !isChecked(StringTableAlignment))
        found_.back().hazard =
            cat("on ", found_.back().onlyBy, ", if those also check files from SDK ", image_.macho.sdk.str());
    }
  }

  const Image& image_;
  const MachOLayout& layout_;
  const bool program_;
  std::vector<Refusal> found_;
};

}  // namespace

std::vector<Refusal> dyldRefusals(const Image& image) {
  if (!image.macho.layout) return {};
  std::vector<Refusal> found = Validator(image).run();
  // Only for 32-bit Intel did dyld lift the protection. Without dyld, a program applies its own fixups.
  const bool isFixedUp = image.arch != "i386" && (image.macho.layout->flags & macho::MH_DYLDLINK) != 0;
  if (const std::optional<Fixup> fixup = isFixedUp ? findReadOnlyFixup(*image.macho.layout) : std::nullopt) {
    found.push_back(
        {"fixup-in-read-only-segment",
         cat("the segment ", fixup->segment->name, " is read-only, but holds ",
             fixup->symbol.empty() ? "an address"
                                   : cat("the address of ", sourceName(image.format, fixup->symbol)))});
  }
  return found;
}

std::vector<RepeatedCommand> repeatedCommands(const Image& image) {
  // dyld compares only so many, and takes the rest as they are.
  constexpr size_t kComparedRunPaths = 64;
  constexpr size_t kComparedDylibs = 256;
  std::vector<RepeatedCommand> found;
  llvm::StringMap<size_t> counts;
  for (const auto& [index, path] : llvm::enumerate(image.rpaths)) {
    if (++counts[path] == 2) found.push_back({DyldCheck::RepeatedRunPath, path, index < kComparedRunPaths});
  }
  counts.clear();
  for (const auto& [index, dependency] : llvm::enumerate(image.dependencies)) {
    if (++counts[dependency.name] == 2)
      found.push_back({DyldCheck::RepeatedDylib, dependency.name, index < kComparedDylibs});
  }
  return found;
}

std::optional<Version> dyldPassesOverFrom(const Image& image) {
  std::optional<Version> first;
  if (!image.macho.layout) return first;
  const auto add = [&](Version from) { first = std::min(first.value_or(from), from); };
  for (const Refusal& refusal : Validator(image).run()) {
    if (refusal.hazard.empty() && (refusal.from || refusal.onlyBy.empty())) add(refusal.from);
  }
  for (const RepeatedCommand& command : repeatedCommands(image)) {
    if (const std::optional<Refusers> refusers = command.refusers(image)) add(refusers->from);
  }
  return first;
}

}  // namespace linkproof
