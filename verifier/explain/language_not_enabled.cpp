// CMake passes over a listed source without a word if its language is not enabled.
#include "build/directory_code.h"
#include "explain/causes.h"

namespace linkproof {
namespace {

constexpr std::pair<StringRef, StringRef> kLanguages[] = {{"C", "*.c"},
                                                          {"CXX", "*.cc *.cpp *.cxx"},
                                                          {"ASM", "*.s *.S"},
                                                          {"CUDA", "*.cu"},
                                                          {"Fortran", "*.f *.F *.f90 *.F90"}};

/// Only C, C++ and assembler are read for definitions. For the others, it is enough that the file has the
/// name.
bool seemsToDefine(const std::string& source, StringRef language, const Name& name) {
  if (language == "Fortran") {
    const std::string text = StringRef(readText(onDisk(source)).value_or("")).lower();
    return StringRef(text).contains(StringRef(name.base).rtrim('_').lower());
  }
  return SourceText::of(source).definitionOf(name) ||
         SourceText::of(source).definitionOf({.base = name.base});
}

struct Skipped {
  std::string source;
  StringRef language;
  const BuildTarget* target;
};

std::vector<Skipped> skippedSources(const Build& build, const BuildTarget& root) {
  std::vector<Skipped> skipped;
  for (const BuildTarget* target : build.closureOf(root)) {
    for (const std::string& source : target->isCompiled() ? sourcesOf(*target) : Strings()) {
      for (const auto& [language, patterns] : kLanguages) {
        const auto isCompiled = [&](const Origin& origin) { return origin.source == source; };
        if (inTable(patterns, source) && !llvm::is_contained(build.languages, language) &&
            llvm::none_of(objectsOf(build, *target), isCompiled))
          skipped.push_back({source, language, target});
      }
    }
  }
  return skipped;
}

Answer languageNotEnabled(const Question& question) {
  if (question.target == nullptr || question.build->languages.empty()) return std::nullopt;
  static const Memo<const BuildTarget*, std::vector<Skipped>> known;
  for (const auto& [source, language, target] :
       known.get(question.target, [&] { return skippedSources(*question.build, *question.target); })) {
    if (!seemsToDefine(source, language, question.name())) continue;
    const std::vector<Call>& calls = callsOfDirectory(question.build->sourceDirectory);
    const auto project = llvm::find_if(calls, [](const Call& call) { return call.command == "project"; });
    return Explanation{
        .reason = cat(onDisk(source).display(),
                      " defines it and is one of the target's sources, but CMake does not compile that file, "
                      "because the project does not enable the language ",
                      language),
        .fix = {
            cat("add ", language, " to the languages in project(), or add enable_language(", language, ")"),
            target, project != calls.end() ? std::optional(project->where) : std::nullopt}};
  }
  return std::nullopt;
}

}  // namespace

const Cause kLanguageNotEnabled = {
    .name = "language-not-enabled",
    .meaning = "A listed source defines the symbol, and CMake skips it because its language is not enabled.",
    .example = "`project(app CXX)` with `add_executable(app main.cpp util.c)`.",
    .fix = "Add the language to `project()`, or call `enable_language`.",
    .explain = languageNotEnabled};

}  // namespace linkproof
