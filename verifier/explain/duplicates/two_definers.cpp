// Two separate pieces of code define one name.
#include "explain/causes.h"
#include "image/object.h"

namespace linkproof {
namespace {

std::string bothPlaces(const Clash& clash) {
  return cat(clash.placeIn(clash.first), " and ", clash.placeIn(clash.second));
}

Fix removeLibrary(const Clash& clash, const LinkedImage& member, StringRef rest) {
  const FailedLink& failed = clash.failed;
  const BuildTarget* owner = failed.build != nullptr ? failed.build->ownerOf(member.path) : nullptr;
  const std::string name = owner != nullptr && owner->isLibrary() ? owner->name : fileName(member.path).str();
  static const Memo<std::tuple<const BuildTarget*, std::string, std::string>, Fix> known;
  return known.get({failed.target, name, rest.str()}, [&] {
    return failed.fixAtWord(cat("remove ", name, " from the link", rest),
                            {name, member.path, libraryNameOf(member.path).str()});
  });
}

Answer twoMains(const Clash& clash) {
  if (clash.name.mangled || !inTable("main wmain WinMain wWinMain", clash.name.base)) return std::nullopt;
  const FailedLink& failed = clash.failed;
  const auto rank = [&](const LinkedImage& object) {
    const std::string& source = failed.originOf(object).source;
    const std::string stem = fileStem(source.empty() ? object.name() : source).str();
    const bool isOwn = stem == "main" || stem == fileStem(failed.link.line.output);
    return std::tuple(!StringRef(source).contains("/CMakeFiles/"), object.image->member.empty(), isOwn);
  };
  const LinkedImage& extra = rank(clash.second) > rank(clash.first) ? clash.first : clash.second;
  if (StringRef(failed.originOf(extra).source).contains("/CMakeFiles/")) {
    return Explanation{
        bothPlaces(clash),
        "file(GLOB_RECURSE) has also found a test program that CMake wrote into the build directory",
        {"glob only the directories that hold the project's sources, or list the files by name",
         failed.compilerOf(extra)}};
  }
  return Explanation{bothPlaces(clash), "two source files of this program define main",
                     extra.image->member.empty() || failed.compilerOf(extra) != nullptr
                         ? clash.removeSource(extra, ", or give it its own executable")
                         : removeLibrary(clash, extra, "")};
}

/// Whether all that the link takes from one archive is also defined by the other input.
bool isCoveredBy(const FailedLink& failed, const std::string& archive, const std::string& other) {
  static const Memo<std::tuple<std::string, std::string, std::string>, bool> known;
  return known.get({archive, other, failed.arch.str()}, [&] {
    llvm::DenseSet<StringRef> names;
    for (const Image* image : failed.imagesIn(other)) {
      image->symbols->forEach([&](const Symbol& symbol) {
        if (symbol.defined && symbol.external) names.insert(symbol.name);
      });
    }
    return llvm::all_of(failed.resolution.objects, [&](const LinkedImage& object) {
      return object.path != archive || llvm::all_of(strongDefinitionsOf(*object.image),
                                                    [&](StringRef name) { return names.contains(name); });
    });
  });
}

Answer definedInTwoSources(const Clash& clash) {
  const std::optional<SourceText::Definition> first = clash.definitionIn(clash.first);
  const std::optional<SourceText::Definition> second = clash.definitionIn(clash.second);
  // The one to change is the program's own, or a variable that has no value.
  const bool changesFirst =
      first && (!second || (!first->isFunction && !first->hasValue && second->hasValue) ||
                (clash.first.image->member.empty() && !clash.second.image->member.empty()));
  const LinkedImage& changed = changesFirst ? clash.first : clash.second;
  const std::optional<SourceText::Definition>& definition = changesFirst ? first : second;
  const std::string source = clash.sourceOf(changed);
  // A macro may hide the definition, and so may a header that was not found.
  if (!definition) {
    return Explanation{
        bothPlaces(clash),
        "both files define it, themselves or in a header that they include",
        {"keep one definition; if it is in a header, make a function inline, or a variable extern",
         clash.failed.compilerOf(changed)}};
  }
  const std::string fix = !definition->isFunction
                              ? cat("if they are one variable, declare it extern in ", source,
                                    ", with no value; otherwise make it static there")
                              : cat("remove the definition from ", source,
                                    "; if the two are meant to differ, rename it or make it static there");
  return Explanation{bothPlaces(clash),
                     "two files define the same name, and neither definition is static or inline",
                     {fix, clash.failed.compilerOf(changed), definition->where}};
}

Answer definedInTwoLibraries(const Clash& clash) {
  if (clash.first.path == clash.second.path) return std::nullopt;
  const FailedLink& failed = clash.failed;
  const bool hasArchive = !clash.first.image->member.empty() || !clash.second.image->member.empty();
  if (!hasArchive) return std::nullopt;
  const std::string reason = cat(fileName(clash.first.path), " and ", fileName(clash.second.path),
                                 " both define it, and both are linked");
  for (const auto& [extra, kept] :
       {std::pair(&clash.second, &clash.first), std::pair(&clash.first, &clash.second)}) {
    if (!extra->image->member.empty() && isCoveredBy(failed, extra->path, kept->path))
      return Explanation{
          bothPlaces(clash), reason,
          removeLibrary(clash, *extra,
                        cat(": ", fileName(kept->path), " has everything that the program uses from it"))};
  }
  if (clash.definitionIn(clash.first) || clash.definitionIn(clash.second))
    return Explanation{bothPlaces(clash), reason, definedInTwoSources(clash)->fix};
  if (importEntryKindOf(*clash.first.image) != importEntryKindOf(*clash.second.image))
    return Explanation{
        bothPlaces(clash), reason,
        "link either the DLL or the static library, and compile all that uses it for that one"};
  return Explanation{
      bothPlaces(clash), reason,
      "link one of the two as a shared library, or build one of them without its own copy of that code"};
}

}  // namespace

const DuplicateCause kTwoMains = {.name = "two-mains",
                                  .meaning = "Two files of one program define `main`.",
                                  .example = "A glob finds both `main.c` and `test.c`.",
                                  .fix = "Give each its own `add_executable`.",
                                  .explain = twoMains};

const DuplicateCause kDefinedInTwoLibraries = {
    .name = "defined-in-two-libraries",
    .meaning = "A static library defines what another input defines too, and the link takes both.",
    .example = "An SDK has its own copy of zlib inside, and the program links `libz.a` too.",
    .fix = "Link only one of them.",
    .explain = definedInTwoLibraries};

const DuplicateCause kDefinedInTwoSources = {
    .name = "defined-in-two-sources",
    .meaning = "Two source files each define a variable or function of one name.",
    .example = "`int verbose;` at the top of two C files.",
    .fix = "Keep one definition and declare the other `extern`, or make them `static`.",
    .explain = definedInTwoSources};

}  // namespace linkproof
