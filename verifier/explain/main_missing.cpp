// A program's start-up code calls main, or WinMain. Many libraries define one too, and few of them are meant.
#include "build/strays.h"
#include "explain/causes.h"

namespace linkproof {
namespace {

constexpr StringRef kEntryPoints = "main wmain WinMain wWinMain WinMain@16 _WinMain@16 _main";

/// The first symbol of the program's own objects that `accepts`.
std::optional<std::pair<const LinkedImage*, Symbol>> findOwnSymbol(
    const FailedLink& failed, llvm::function_ref<bool(const Symbol&)> accepts) {
  std::optional<std::pair<const LinkedImage*, Symbol>> found;
  for (const LinkedImage& object : failed.resolution.objects) {
    if (isSystemDirectory(parentPath(object.path).str())) continue;
    object.image->symbols->forEach([&](const Symbol& symbol) {
      if (!found && accepts(symbol)) found = {&object, symbol};
    });
  }
  return found;
}

Answer otherEntryPoint(const Question& question) {
  const FailedLink& failed = *question.failed;
  const auto other = findOwnSymbol(failed, [&](const Symbol& symbol) {
    if (!symbol.defined || (!symbol.name.contains("main") && !symbol.name.contains("Main"))) return false;
    const Name name = parseSymbol(question.format, symbol.name);
    return inTable(kEntryPoints, name.base) || name.base == "SDL_main";
  });
  if (!other) return std::nullopt;
  const Name name = parseSymbol(question.format, other->second.name);
  Explanation explanation{cat(name.text, " in ", failed.describe(*other->first))};
  if (name.mangled || !other->second.external) {
    explanation.reason =
        "that function is static, in a namespace or a class, or declared with other parameters, so it is not "
        "the program's entry point";
    explanation.fix = cat("define ", name.base,
                          " outside any namespace or class, not static, and with its usual parameters");
  } else if (name.base == "SDL_main") {
    explanation.reason =
        "SDL's header renames main to SDL_main, and the library SDL2main, which has the real main, is not "
        "linked";
    explanation.fix =
        question.advice("target_compile_definitions", "SDL_MAIN_HANDLED", "-DSDL_MAIN_HANDLED") +
        ", or link SDL2main";
  } else if (question.format != Format::Pe) {
    explanation.reason = "that function is a program's entry point only on Windows";
    explanation.fix = "define main for this platform";
  } else if (name.base.starts_with("w") && !failed.link.line.microsoft) {
    explanation.reason = "MinGW uses that function as the entry point only if it is linked with -municode";
    explanation.fix = question.target != nullptr
                          ? targetCommand(*question.target, "target_link_options", "-municode")
                          : "add -municode to the link command";
  } else {
    const bool hasWindows = name.base.ends_with("Main");
    explanation.reason = cat("that is the entry point of a ", hasWindows ? "Windows" : "console",
                             " program, but this is linked as the other kind");
    explanation.fix =
        question.target != nullptr
            ? targetProperty(*question.target, hasWindows ? "WIN32_EXECUTABLE ON" : "WIN32_EXECUTABLE OFF")
            : cat("link with /SUBSYSTEM:", hasWindows ? "WINDOWS" : "CONSOLE");
  }
  return explanation;
}

/// A test framework keeps main in a library of its own, beside the one that is linked.
Answer mainOfTestFramework(const Question& question) {
  constexpr std::pair<StringRef, StringRef> kMains[] = {{"gtest", "gtest_main"},
                                                        {"gmock", "gmock_main"},
                                                        {"benchmark", "benchmark_main"},
                                                        {"Catch2", "Catch2Main"}};
  for (const LinkInput& input : question.failed->link.inputs) {
    for (const auto& [framework, withMain] : kMains) {
      const StringRef name = libraryNameOf(input.place.path);
      if (!name.starts_with(framework) || name.size() > framework.size() + 1)
        continue;  // Debug builds add a "d"
      const auto [before, after] = fileName(input.place.path).split(framework);
      const Place library = input.place.parent() / cat(before, withMain, after);
      const BuildTarget* unbuilt = question.target != nullptr ? question.build->named(withMain) : nullptr;
      if (unbuilt == nullptr && library.type() != EntryType::File) continue;
      Explanation explanation{.reason = cat("no source file defines it; ", framework,
                                            " has a main in the library ", withMain, ", which is not linked"),
                              .fix = unbuilt != nullptr ? linkLine(*question.target, {unbuilt->name})
                                                        : question.addLibrary(library.display())};
      return explanation;
    }
  }
  return std::nullopt;
}

/// A directory may hold other programs. This one's main is named after it, or uses what its objects define.
bool belongsToProgram(const Question& question, const std::string& source) {
  const StringRef stem = fileStem(source);
  if (stem == "main" || stem == question.target->name || stem == fileStem(question.failed->link.line.output))
    return true;
  const SourceText& text = SourceText::of(source);
  return findOwnSymbol(*question.failed,
                       [&](const Symbol& symbol) {
                         if (!symbol.defined || !symbol.external) return false;
                         const Name name = parseSymbol(question.format, symbol.name);
                         return !isStandardCxx(symbol.name) && text.mentions(name.base) &&
                                !text.definitionOf(name);
                       })
      .has_value();
}

Answer mainInSources(const Question& question) {
  const Name main{.base = "main"};
  const LinkedSources& linked = question.linkedSources();
  const auto guarded = linked.sources.find(main, [&](size_t file, const SourceText::Definition& each) {
    return !each.conditions.empty() &&
           (linked.sources.size() == 1 || fileStem(linked.sources.path(file)) == "main");
  });
  if (guarded) return explainCondition(question, guarded->second, linked.targets[guarded->first]);
  const Stray* stray =
      question.target != nullptr ? strayDefining(*question.build, *question.target, main) : nullptr;
  if (stray == nullptr || !stray->isBeside || !belongsToProgram(question, stray->path) ||
      llvm::any_of(question.build->targets, [&](const BuildTarget& other) {
        return llvm::is_contained(sourcesOf(other), stray->path);
      }))
    return std::nullopt;
  const std::optional<std::string> path = cmakePath(*question.build, *question.target, stray->path);
  if (!path) return std::nullopt;
  return Explanation{
      .reason = cat(onDisk(stray->path).display(), " defines main, but no target compiles that file"),
      .fix = targetCommand(*question.target, "target_sources", *path)};
}

Answer mainMissing(const Question& question) {
  if (question.failed == nullptr || question.name().mangled || !inTable(kEntryPoints, question.name().base))
    return std::nullopt;
  for (const Relation relation : {Relation::OtherArch, Relation::EarlierArchive}) {
    if (question.evidence.exact(question.raw, relation, std::mem_fn(&Definition::external)))
      return std::nullopt;
  }
  for (const auto explain : {otherEntryPoint, mainOfTestFramework, mainInSources}) {
    if (Answer answer = explain(question)) return answer;
  }
  return Explanation{
      .reason = "this is linked as a program, but none of its object files defines main",
      .fix = question.target != nullptr
                 ? "add the source file that defines main; if this is meant to be a library, use add_library "
                   "in place of add_executable"
                 : "add the object that defines main; if this is meant to be a library, link with -shared"};
}

}  // namespace

const Cause kMainMissing = {
    .name = "main-missing",
    .meaning = "A program has no `main`, or has another entry point than the one that it is linked for.",
    .example =
        "`main.c` is not listed; a test does not link `gtest_main`; `wmain` is linked without `-municode`.",
    .fix = "Add the source or library that defines it, or link for the entry point that exists.",
    .explain = mainMissing};

}  // namespace linkproof
