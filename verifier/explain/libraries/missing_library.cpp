#include "explain/causes.h"

namespace linkproof {

std::string MissingLibrary::name() const {
  const StringRef text = item.name;
  if (item.kind == LinkItem::Kind::Framework ||
      (item.kind == LinkItem::Kind::Library && !text.starts_with(":")))
    return item.name;
  return libraryNameOf(text.ltrim(':')).str();
}

std::string MissingLibrary::spelled() const {
  if (item.kind == LinkItem::Kind::File) return item.name;
  if (item.kind == LinkItem::Kind::Framework) return cat("-framework ", item.name);
  return failed.link.line.microsoft ? item.name.substr(1) : cat("-l", item.name);
}

namespace {

Strings spellingsOf(const MissingLibrary& library) {
  return {library.spelled(), library.item.name, library.name()};
}

/// CMake makes -lx of `x`.
std::string asWritten(const MissingLibrary& library) {
  const FailedLink& failed = library.failed;
  const Strings spellings = spellingsOf(library);
  std::string word = library.item.kind == LinkItem::Kind::File ? library.spelled() : library.name();
  if (failed.target == nullptr) return library.spelled();
  findArgument(*failed.build, *failed.target, [&](StringRef each) {
    const bool matches = llvm::is_contained(spellings, each);
    if (matches) word = each;
    return matches;
  });
  return word;
}

}  // namespace

Fix MissingLibrary::fixInPlace(std::string text) const {
  Fix fix = failed.fixAtWord(std::move(text), spellingsOf(*this));
  if (const size_t at = fix.text.find("{}"); at != std::string::npos)
    fix.text.replace(at, 2, asWritten(*this));
  return fix;
}

Fix MissingLibrary::replaceWith(const CMakeLibrary& library) const {
  return fixInPlace(cat(library.finder, library.finder.empty() ? "" : " and then ", "replace {} with ",
                        library.item, library.note));
}

Fix MissingLibrary::replaceWithFile(const std::string& file) const {
  if (failed.target == nullptr) return replaceWith({linkFlags(file, failed.link)});
  return replaceWith(cmakeLibrary(*failed.build, *failed.target, file, &failed.link));
}

std::vector<LibraryFile> MissingLibrary::namesakes() const {
  std::vector<LibraryFile> files;
  for (const auto* all : {&failed.libraries(), &failed.remoteLibraries()}) {
    for (const auto& [key, file] : llvm::make_range(all->equal_range(StringRef(name()).lower()))) {
      if (!failed.imagesIn(file.path).empty()) files.push_back(file);
    }
  }
  // Of several copies, one that has what is missing is the one.
  putFirst(files, [&](const LibraryFile& file) { return failed.isSuppliedBy(file.path); });
  return files;
}

}  // namespace linkproof
