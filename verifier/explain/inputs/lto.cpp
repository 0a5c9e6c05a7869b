// With -flto an object holds its compiler's own code. The linker and ar read that only through its plugin.
#include <llvm/ADT/StringSet.h>

#include <set>

#include "explain/causes.h"
#include "image/lto.h"

namespace linkproof {
namespace {

bool readsLlvm(const Link& link) {
  return linkerOf(link) == Linker::Lld || link.format == Format::MachO ||
         llvm::any_of(link.line.plugins, [](StringRef path) { return path.contains("LLVMgold"); });
}

/// The major version in "GCC: (Debian 12.2.0-14) 12.2.0".
StringRef gccVersionOf(const Image& object) {
  for (const Section& section : sectionsOf(object)) {
    if (section.name == ".comment") return section.bytes.rsplit(") ").second.take_while(llvm::isDigit);
  }
  return "";
}

StringRef gccVersionOf(const Link& link) {
  return isLinkedByGcc(link) ? fileName(parentPath(link.line.plugins.front())).take_while(llvm::isDigit) : "";
}

Fix withoutLto(const FailedLink& failed, const LinkedImage& object, StringRef otherwise) {
  if (const BuildTarget* owner = failed.compilerOf(object))
    return {cat(otherwise, "; or add ", targetCommand(*owner, "target_compile_options", "-fno-lto").text),
            owner};
  return cat(otherwise, "; or build ", fileName(object.path), " without -flto");
}

std::optional<Explanation> explainUnreadable(const FailedLink& failed, const LinkedImage& object) {
  const Link& link = failed.link;
  const LtoKind kind = ltoKindOf(*object.image);
  const bool byGcc = isLinkedByGcc(link);
  if (kind == LtoKind::Llvm && !readsLlvm(link)) {
    if (byGcc || link.line.microsoft) {
      return Explanation{
          .reason = cat("Clang compiled it with -flto, and ", byGcc ? "GCC" : "link.exe",
                        " cannot link Clang's LTO objects"),
          .fix = withoutLto(failed, object,
                            byGcc ? "compile and link with one compiler" : "link with lld-link")};
    }
    return Explanation{
        .reason =
            "it was compiled with -flto, and without that flag the linker cannot read Clang's LTO objects",
        .fix = failed.target != nullptr ? targetCommand(*failed.target, "target_link_options", "-flto")
                                        : "add -flto to the link command"};
  }
  if (kind != LtoKind::Gcc) return std::nullopt;
  if (byGcc && linkerOf(link) == Linker::Lld) {
    return Explanation{
        .reason = "GCC compiled it with -flto, and lld cannot read GCC's LTO objects",
        .fix = failed.fixAtWord("remove -fuse-ld=lld, or compile without -flto", {"-fuse-ld=lld"})};
  }
  if (!byGcc) {
    const bool isTurnedOff = llvm::any_of(
        link.driverCommand, [](StringRef word) { return inTable("-fno-lto -fno-use-linker-plugin", word); });
    return Explanation{
        .reason = cat("GCC compiled it with -flto, and ",
                      isTurnedOff ? "the link turns GCC's linker plugin off"
                                  : "only GCC can link its LTO objects, not Clang or the linker alone"),
        .fix = withoutLto(failed, object,
                          isTurnedOff ? "link without -fno-lto and -fno-use-linker-plugin"
                                      : "compile and link with one compiler")};
  }
  const StringRef made = gccVersionOf(*object.image);
  const StringRef links = gccVersionOf(link);
  if (made.empty() || links.empty() || made == links) return std::nullopt;
  return Explanation{.reason = cat("GCC ", made, " compiled it with -flto, and GCC ", links,
                                   " cannot read the LTO objects of another version"),
                     .fix = withoutLto(failed, object, "compile and link with one version of GCC")};
}

std::vector<InputFault> ltoMismatch(const FailedLink& failed) {
  std::vector<InputFault> faults;
  // Without the linker's own command, nothing is known of its plugins.
  if (llvm::is_contained(failed.link.notFound, kCompilersOwnLibraries)) return faults;
  std::set<StringRef> seen;
  for (const LinkedImage& object : failed.resolution.objects) {
    const std::optional<Explanation> explanation =
        seen.contains(object.path) ? std::nullopt : explainUnreadable(failed, object);
    if (!explanation) continue;
    seen.insert(object.path);
    faults.push_back({onDisk(object.path).display(), *explanation});
  }
  return faults;
}

Explanation explainIndex(const FailedLink& failed, const LinkedImage& member) {
  const LtoKind kind = ltoKindOf(*member.image);
  const std::string archive = shellWord(onDisk(member.path).display());
  if (kind == LtoKind::None)
    return {.reason = "this static library has no index of its symbols, so the linker cannot search it",
            .fix = cat("run ranlib ", archive)};
  const StringRef tool = kind == LtoKind::Gcc ? "gcc" : "llvm";
  Explanation explanation{
      .reason =
          "its members were compiled with -flto, and the ar that made it could not read them, so their "
          "symbols are missing from its index",
      .fix = cat("make it with ", tool, "-ar in place of ar, or run ", tool, "-ranlib ", archive)};
  if (const BuildTarget* owner = compiledOwner(failed.build, member.path))
    explanation.fix = {cat(targetProperty(*owner, "INTERPROCEDURAL_OPTIMIZATION ON").text,
                           ", so that CMake makes it with ", tool, "-ar"),
                       owner};
  return explanation;
}

std::vector<InputFault> archiveNotIndexed(const FailedLink& failed) {
  std::vector<InputFault> faults;
  if (!searchesArchivesInOrder(failed.link)) return faults;
  std::map<StringRef, std::vector<const LinkedImage*>> taken;
  for (const LinkedImage& object : failed.resolution.objects) {
    if (!object.image->member.empty()) taken[object.path].push_back(&object);
  }
  for (const LinkInput& input : failed.link.inputs) {
    const auto members = taken.extract(input.place.path);
    if (members.empty() || input.wholeArchive) continue;
    const StringRef bytes = input.file->buffers.front()->getBuffer();
    const std::optional<StringRef> index = archiveIndexOf(bytes);
    if (bytes.take_front(128).contains("__.SYMDEF")) continue;
    std::optional<llvm::DenseSet<StringRef>> listed;
    const auto isUnlisted = [&](const LinkedImage* member) {
      if (!index) return true;
      if (ltoKindOf(*member->image) == LtoKind::None) return false;
      if (!listed)
        listed.emplace().insert(llvm::split(*index, '\0').begin(), llvm::split(*index, '\0').end());
      return llvm::any_of(strongDefinitionsOf(*member->image),
                          [&](StringRef name) { return !listed->contains(name); });
    };
    if (const auto member = llvm::find_if(members.mapped(), isUnlisted); member != members.mapped().end())
      faults.push_back({input.place.display(), explainIndex(failed, **member)});
  }
  return faults;
}

}  // namespace

const InputCause kLtoMismatch = {
    .name = "lto-mismatch",
    .meaning = "An object was compiled with `-flto`, and the compiler or linker of this link cannot read it.",
    .example =
        "Clang's LTO objects are given to GCC; GCC's are given to lld; a link with Clang lacks `-flto`.",
    .fix = "Compile and link with one compiler and the same `-flto`, or compile that input without it.",
    .explain = ltoMismatch};

const InputCause kArchiveNotIndexed = {
    .name = "archive-not-indexed",
    .meaning =
        "A static library's index lacks symbols that its members define, so GNU ld and gold do not find "
        "them.",
    .example = "LTO objects are archived by an `ar` that has no plugin for them.",
    .fix = "Use `gcc-ar` or `llvm-ar`, as CMake does with `INTERPROCEDURAL_OPTIMIZATION`.",
    .explain = archiveNotIndexed};

}  // namespace linkproof
