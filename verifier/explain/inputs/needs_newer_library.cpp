// GNU ld holds each shared library of a program to the symbol versions that it needs: `undefined reference to
// f@GLIBCXX_3.4.32`.
#include "explain/causes.h"

namespace linkproof {
namespace {

std::optional<Explanation> explainVersions(const FailedLink& failed, const LinkedImage& user,
                                           const llvm::StringMap<LinkedImage>& bySoname) {
  for (const VersionNeed& need : llvm::reverse(user.image->elf.versionNeeds)) {
    const LinkedImage library = bySoname.lookup(need.library);
    if (need.weak || library.image == nullptr ||
        llvm::is_contained(library.image->elf.versions, need.version))
      continue;
    Explanation explanation{
        .reason = cat(user.name(), " needs the symbol version ", need.version, " of ", need.library,
                      ", but the linker finds ", onDisk(library.path).display(),
                      ", which does not have that version"),
        .fix = cat("use a build of ", user.name(), " for this system, or link against the ", need.library,
                   " that it was built with")};
    // The C library cannot be swapped for another.
    if (need.version.starts_with("GLIBC_")) {
      explanation.fix = cat("use a build of ", user.name(),
                            " for this system's glibc, or build on a system that has ", need.version);
      return explanation;
    }
    for (const LibraryFile& other :
         MissingLibrary{failed, {LinkItem::Kind::File, need.library.str()}}.namesakes()) {
      const Image& image = *failed.imagesIn(other.path).front();
      if (image.id != need.library || !llvm::is_contained(image.elf.versions, need.version)) continue;
      explanation.found = cat(onDisk(other.path).display(), ", which has ", need.version);
      explanation.fix =
          failed.target != nullptr
              ? linkLine(*failed.target, cmakeLibrary(*failed.build, *failed.target, other.path, nullptr))
              : cat("add ", shellWord(onDisk(other.path).display()), " ",
                    shellWord(cat("-Wl,--disable-new-dtags,-rpath,", parentPath(other.path))),
                    " to the link command");
      break;
    }
    return explanation;
  }
  return std::nullopt;
}

std::vector<InputFault> needsNewerLibrary(const FailedLink& failed) {
  std::vector<InputFault> faults;
  const Link& link = failed.link;
  if (link.format != Format::Elf || link.line.shared || !link.line.checksLibraries) return faults;
  llvm::StringMap<LinkedImage> bySoname;
  std::vector<LinkedImage> libraries;
  const auto add = [&](const std::string& path, const Image* image) {
    if (image != nullptr && image->isLoadable() &&
        bySoname.try_emplace(image->id.empty() ? fileName(path) : image->id, LinkedImage{path, image}).second)
      libraries.push_back({path, image});
  };
  for (const LinkInput& input : link.inputs) add(input.place.path, input.file->binary.slice(failed.arch));
  for (const IndirectLibrary& library : link.indirect) add(library.place.path, library.image);
  for (const LinkedImage& user : libraries) {
    if (std::optional<Explanation> explanation = explainVersions(failed, user, bySoname))
      faults.push_back({onDisk(user.path).display(), std::move(*explanation), InputFault::Effect::MayFail});
  }
  return faults;
}

}  // namespace

const InputCause kNeedsNewerLibrary = {
    .name = "needs-newer-library",
    .meaning =
        "A shared library needs a symbol version that the copy of its dependency in this link does not have.",
    .example =
        "A library from a conda environment needs `GLIBCXX_3.4.32`, and the link finds the system's "
        "libstdc++.",
    .fix = "Link the copy that it was built with, or use a build of it for this system.",
    .explain = needsNewerLibrary};

}  // namespace linkproof
