// A source file that is compiled has the definition, and the preprocessor left it out.
#include "explain/causes.h"

namespace linkproof {
namespace {

/// The macro of `#ifdef X`, `#if X` or `#if defined(X)`, if it is the project's own and no compiler's.
std::optional<StringRef> switchOf(StringRef condition) {
  if (!condition.consume_front("#ifdef") && !condition.consume_front("#if ")) return std::nullopt;
  condition = condition.trim();
  condition.consume_front("defined");
  condition = condition.trim(" ()");
  if (condition.empty() || firstWordOf(condition) != condition || !llvm::isAlpha(condition.front()))
    return std::nullopt;
  const std::string lower = condition.lower();
  const auto names = [&](StringRef part) {
    return inTable(
        "win win32 win64 windows msvc apple mac macos macosx osx ios darwin linux unix android freebsd bsd "
        "x86 arm",
        part);
  };
  return llvm::any_of(piecesOf(lower, '_'), names) ? std::nullopt : std::optional(condition);
}

Answer excludedByCondition(const Question& question) {
  const LinkedSources& linked = question.linkedSources();
  const auto found =
      linked.sources.find(question.name(), [](size_t, const SourceText::Definition& definition) {
        return definition.linkage == SourceText::Linkage::External && !definition.conditions.empty();
      });
  if (!found) return std::nullopt;
  return explainCondition(question, found->second, linked.targets[found->first]);
}

}  // namespace

Explanation explainCondition(const Question& question, const SourceText::Definition& definition,
                             const BuildTarget* target) {
  const SourceText::Directive& condition = definition.conditions.back();
  Strings all;
  for (const SourceText::Directive& each : llvm::reverse(definition.conditions)) all.push_back(each.text);
  Explanation explanation{
      cat(question.name().text, " at ", definition.where.display()),
      cat("that definition is under ", llvm::join(all, " and "), ", which is false in this build")};
  const std::optional<StringRef> macro = all.size() == 1 ? switchOf(condition.text) : std::nullopt;
  if (!macro) {
    explanation.fix = {
        "add a definition for this platform or configuration, or put the code that uses it under the same "
        "condition",
        target, condition.where};
  } else {
    explanation.fix = target != nullptr
                          ? targetCommand(*target, "target_compile_definitions", *macro)
                          : cat("compile ", onDisk(definition.where.file).display(), " with -D", *macro);
    explanation.fix.text += ", or put the code that uses it under the same condition";
  }
  return explanation;
}

const Cause kExcludedByCondition = {
    .name = "excluded-by-condition",
    .meaning = "A compiled source has the definition under an `#if` that is false in this build.",
    .example = "`open_console` is defined under `#ifdef _WIN32`, and is called on Linux too.",
    .fix = "Define it for this platform too, turn the option on, or put its uses under the same condition.",
    .explain = excludedByCondition};

}  // namespace linkproof
