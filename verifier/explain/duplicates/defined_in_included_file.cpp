// Every source that includes a file gets its own copy of what that file defines.
#include <llvm/ADT/StringSet.h>

#include "explain/causes.h"

namespace linkproof {
namespace {

/// The files that went into both objects, the project's first.
const Sources& sharedFiles(const Clash& clash) {
  const FailedLink& failed = clash.failed;
  const Origin* origins[] = {&failed.originOf(clash.first), &failed.originOf(clash.second)};
  static const Memo<std::pair<const Origin*, const Origin*>, Sources> known;
  return known.get({origins[0], origins[1]}, [&] {
    llvm::StringSet<> ofFirst = {origins[0]->source};
    for (const std::string& header : headersOf(failed.build, *origins[0])) ofFirst.insert(header);
    Strings files = headersOf(failed.build, *origins[1]);
    files.push_back(origins[1]->source);
    putFirst(files, [](StringRef file) { return !file.starts_with("/usr/"); });
    Sources shared;
    for (const StringRef file : files) {
      if (!file.empty() && ofFirst.contains(file) && !file.contains("/include/c++/") &&
          !file.contains("/bits/"))
        shared.add(file.str());
    }
    return shared;
  });
}

/// A library in one header has its definitions behind a macro, for one source file to define.
Answer macroInBoth(const Clash& clash, const SourceText::Definition& definition) {
  for (const SourceText::Directive& condition : definition.conditions) {
    const StringRef macro = StringRef(condition.text)
                                .rtrim(") ")
                                .substr(StringRef(condition.text).rtrim(") ").find_last_of(" (") + 1);
    const auto lineIn = [&](const LinkedImage& object) -> std::optional<SourceLine> {
      for (const SourceText::Directive& directive :
           SourceText::of(clash.failed.originOf(object).source).directives()) {
        if (directive.text.starts_with("#define") &&
            firstWordOf(StringRef(directive.text).substr(7)) == macro)
          return directive.where;
      }
      return std::nullopt;
    };
    const std::optional<SourceLine> second = lineIn(clash.second);
    const bool isSwitch = inTable("*IMPLEMENTATION *_IMPL *_MAIN", macro);
    if (!isSwitch && !(second && lineIn(clash.first))) continue;
    Explanation explanation{definition.where.display(), cat("that header has its definitions under ", macro,
                                                            ", which more than one source file defines")};
    explanation.fix =
        second ? Fix(cat("remove #define ", macro, " from all source files but one"),
                     clash.failed.compilerOf(clash.second), second)
               : clash.failed.fixAtWord(
                     cat("define ", macro, " in one source file only, not in a header or for a whole target"),
                     {macro.str(), cat("-D", macro)});
    return explanation;
  }
  return std::nullopt;
}

Answer sourceIncluded(const Clash& clash, const SourceLine& definition) {
  for (const LinkedImage* object : {&clash.first, &clash.second}) {
    const Origin& origin = clash.failed.originOf(*object);
    if (origin.source == definition.file) continue;
    Strings files = headersOf(clash.failed.build, origin);
    files.insert(files.begin(), origin.source);
    for (const std::string& file : files) {
      for (const auto& [name, line] : SourceText::of(file).includes()) {
        if (fileName(name) != fileName(definition.file)) continue;
        return Explanation{
            definition.display(),
            cat(line.display(), " includes that source file, which is also compiled or included elsewhere"),
            {cat("include a header that declares what ", fileName(name), " defines, in place of that file"),
             clash.failed.compilerOf(*object), line}};
      }
    }
  }
  return std::nullopt;
}

Answer definedInIncludedFile(const Clash& clash) {
  const auto found =
      sharedFiles(clash).find(clash.name, [](size_t, const SourceText::Definition& definition) {
        return definition.linkage != SourceText::Linkage::Static;
      });
  if (!found) return std::nullopt;
  const SourceText::Definition& definition = found->second;
  if (isSourceFile(definition.where.file)) return sourceIncluded(clash, definition.where);
  if (Answer answer = macroInBoth(clash, definition)) return answer;
  const std::string header = onDisk(definition.where.file).display();
  const bool isC = isCSource(clash.failed.originOf(clash.first).source) ||
                   isCSource(clash.failed.originOf(clash.second).source);
  const BuildTarget* owner = clash.failed.compilerOf(clash.second);
  std::string fix;
  if (definition.isFunction) {
    fix = cat("write ",
              !isC                                                ? "inline"
              : definition.linkage == SourceText::Linkage::Inline ? "static"
                                                                  : "static inline",
              " before the function in ", header);
  } else if (!isC && owner != nullptr && inTable("17 2*", owner->standard)) {
    fix = cat("write inline before the variable in ", header);
  } else if (!clash.name.scopes.empty() && llvm::isUpper(clash.name.scopes.back().front())) {
    fix = cat("move the definition from ", header, " into one source file");
  } else {
    fix = cat("write extern before the variable in ", header,
              definition.hasValue ? ", without its value," : ",", " and define it in one source file");
  }
  return Explanation{definition.where.display(),
                     cat("that header defines it, so each source file that includes the header has a copy",
                         isC && !definition.isFunction && !definition.hasValue
                             ? "; compilers before GCC 10 and Clang 11 merged them (-fcommon)"
                             : ""),
                     {fix, owner, definition.where}};
}

}  // namespace

const DuplicateCause kDefinedInIncludedFile = {
    .name = "defined-in-header",
    .meaning =
        "A file that several sources include defines the variable or function, and does not only declare it.",
    .example = "`int counter;` or `int twice(int x) { ... }` in a header; `#include \"util.c\"`.",
    .fix =
        "Make a variable `extern` and define it in one source file. Make a function `inline`, or in C "
        "`static inline`.",
    .explain = definedInIncludedFile};

}  // namespace linkproof
