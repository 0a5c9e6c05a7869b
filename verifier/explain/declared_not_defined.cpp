// A header declares the name, and the source or library that stands behind that header does not define it.
#include <llvm/ADT/StringSet.h>

#include "explain/causes.h"

namespace linkproof {
namespace {

/// The shared or static library that has most of the C functions which a header declares.
const LinkInput* libraryWithFunctionsOf(const FailedLink& failed, const SourceText& header) {
  constexpr size_t kMostNames = 200;
  llvm::StringSet<> names;
  StringRef code = header.code();
  for (StringRef word = firstWordOf(code); !word.empty() && names.size() < kMostNames;
       word = firstWordOf(code)) {
    code = code.substr(static_cast<size_t>(word.end() - code.begin()));
    if (code.ltrim().starts_with("(")) names.insert(decorated(failed.link.format, word));
  }
  std::pair<size_t, const LinkInput*> best;
  for (const LinkInput& input : failed.link.inputs) {
    size_t count = 0;
    for (const Image& image : input.file->binary.images) {
      if (!image.symbols || (!image.isLoadable() && !input.file->binary.archive)) continue;
      if (image.isLoadable()) {
        count += static_cast<size_t>(
            llvm::count_if(names.keys(), [&](StringRef name) { return image.exports(name); }));
      } else {
        image.symbols->forEach([&](const Symbol& symbol) {
          count += symbol.defined && symbol.external && names.contains(symbol.name) ? 1 : 0;
        });
      }
    }
    if (count > best.first) best = {count, &input};
  }
  return best.first * 4 > names.size() ? best.second : nullptr;
}

/// A C++ library is known by its name, which is that of its header or of the header's directory.
const LinkInput* libraryNamedAfter(const FailedLink& failed, StringRef header) {
  for (const LinkInput& input : failed.link.inputs) {
    const StringRef name = libraryNameOf(input.place.path);
    if (name.size() > 2 &&
        (name.equals_insensitive(fileStem(header)) || name.equals_insensitive(fileName(parentPath(header)))))
      return &input;
  }
  return nullptr;
}

Answer declaredNotDefined(const Question& question) {
  const Name& name = question.name();
  if (question.failed == nullptr || !question.failed->resolution.complete || question.users.empty() ||
      name.base.starts_with("__"))
    return std::nullopt;
  const LinkedImage& user = question.users.front();
  const Origin& origin = question.failed->originOf(user);
  static const Memo<const Origin*, Sources> known;
  const Sources& headers = known.get(&origin, [&] {
    Sources found;
    for (const StringRef header : question.headers()) {
      if (!header.contains("/include/c++/") && !header.contains("/bits/")) found.add(header.str());
    }
    return found;
  });
  const std::optional<SourceLine> declaration = headers.firstDeclaring(name);
  if (!declaration) return std::nullopt;
  const std::string found = cat("only its declaration, at ", declaration->display());
  const LinkedSources& linked = question.linkedSources();
  static const Memo<std::pair<std::string, std::string>, std::pair<size_t, const LinkInput*>> behind;
  const auto [source, library] = behind.get({declaration->file, question.arch.str()}, [&] {
    size_t index = 0;
    while (index < linked.sources.size() &&
           fileStem(linked.sources.path(index)) != fileStem(declaration->file))
      ++index;
    if (index < linked.sources.size()) return std::pair<size_t, const LinkInput*>(index, nullptr);
    return std::pair(
        index, name.mangled ? libraryNamedAfter(*question.failed, declaration->file)
                            : libraryWithFunctionsOf(*question.failed, SourceText::of(declaration->file)));
  });
  if (source < linked.sources.size()) {
    const std::string file = onDisk(linked.sources.path(source)).display();
    return Explanation{
        found,
        cat(file, " belongs to that header and is linked, but no source file has the definition"),
        {cat("write its definition in ", file), linked.targets[source], declaration}};
  }
  if (library == nullptr) return std::nullopt;
  const std::string file = fileName(library->place.path).str();
  if (const BuildTarget* owner = compiledOwner(question.build, library->place.path))
    return Explanation{found,
                       cat("target ", owner->name,
                           " belongs to that header, but none of its source files has the definition"),
                       {cat("write its definition in target ", owner->name), owner, declaration}};
  return Explanation{found,
                     cat(library->place.display(),
                         " belongs to that header, but does not define the symbol: the library is a "
                         "different version, or was built without that feature"),
                     cat("use a build of ", file, " that matches the header, with that feature turned on")};
}

}  // namespace

const Cause kDeclaredNotDefined = {
    .name = "declared-not-defined",
    .meaning =
        "A header declares the name. The source file or library that belongs to that header is linked, but "
        "does not define it.",
    .example =
        "`stack.h` declares `Stack::pop`, and `stack.cpp` never defines it; a library is older than its "
        "installed header.",
    .fix = "Write the definition, or use the build of the library that matches the header.",
    .explain = declaredNotDefined};

}  // namespace linkproof
