// A source file among a target's own defines the symbol, and the target does not compile it.
#include <set>

#include "base/memo.h"
#include "build/strays.h"
#include "explain/causes.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

const Stray* strayFor(const Question& question) {
  return question.target == nullptr ? nullptr
                                    : strayDefining(*question.build, *question.target, question.name());
}

/// The line that reads the variable in a file that CMake saw reading it: one that names the source, or else
/// one of the target's own directory.
std::optional<SourceLine> choosingLine(const Build& build, const Stray& stray) {
  for (const bool byName : {true, false}) {
    for (const std::string& file : build.processorReaders) {
      if (byName ? readText(onDisk(file)).value_or("").find(fileStem(stray.path)) == std::string::npos
                 : !isWithin(file, stray.target->directory))
        continue;
      for (const Call& call : callsIn(file)) {
        if (call.command != "message" &&
            StringRef(llvm::join(call.arguments, " ")).contains("CMAKE_SYSTEM_PROCESSOR"))
          return call.where;
      }
    }
  }
  return std::nullopt;
}

Answer sourcesForOtherCpu(const Question& question) {
  if (question.format != Format::MachO || question.build == nullptr) return std::nullopt;
  const Build& build = *question.build;
  const StringRef processor = canonicalArch(build.processor);
  const Stray* stray =
      processor.empty() || archServes(processor, question.arch) ? nullptr : strayFor(question);
  if (stray == nullptr) return std::nullopt;
  static const Memo<const Stray*, std::optional<SourceLine>> known;
  const std::optional<SourceLine>& line = known.get(stray, [&] { return choosingLine(build, *stray); });
  if (!line) return std::nullopt;
  return Explanation{
      .reason = cat(onDisk(stray->path).display(), " defines it, but is not compiled: ", line->display(),
                    " chooses the sources by CMAKE_SYSTEM_PROCESSOR, which is still ", build.processor,
                    " in a build for ", question.arch),
      .fix = cat("at ", line->display(),
                 ", choose the sources by CMAKE_OSX_ARCHITECTURES if that is set; or compile the sources of "
                 "every CPU, each inside its own #if")};
}

/// Without a build, the sources beside those of the link's objects.
Answer sourceNotLinked(const Question& question) {
  const Sources& strays = question.evidence.strays.get([&] {
    const Sources& linked = question.linkedSources().sources;
    std::set<std::string> seen;
    std::set<StringRef> directories;
    for (size_t index = 0; index < linked.size(); ++index)
      directories.insert(parentPath(*seen.insert(linked.path(index)).first));
    Sources found;
    for (const StringRef directory : directories) {
      for (const Entry& entry : entriesOf(onDisk(directory))) {
        if (isSourceFile(entry.path) && !seen.contains(entry.path)) found.add(entry.path);
      }
    }
    return found;
  });
  const std::optional<size_t> index = strays.firstDefining(
      question.name(), [&](size_t each) { return mayBeAdded(strays.path(each), question.name()); });
  if (!index) return std::nullopt;
  const std::string source = onDisk(strays.path(*index)).display();
  return Explanation{.reason = cat(source, " defines it, but its object file is not linked"),
                     .fix = cat("compile ", source, ", and add its object to the link command")};
}

Answer sourceNotCompiled(const Question& question) {
  if (question.build == nullptr && question.failed != nullptr) return sourceNotLinked(question);
  const Stray* stray = strayFor(question);
  if (stray == nullptr) return std::nullopt;
  const std::string path =
      cmakePath(*question.build, *stray->target, stray->path)
          .value_or(cat("\".", pathBetween(stray->target->directory, stray->path).value_or(""), "\""));
  return Explanation{
      .reason = cat(onDisk(stray->path).display(), " defines it, but no linked target compiles that file"),
      .fix = targetCommand(*stray->target, "target_sources", path)};
}

}  // namespace

bool isDefinedBesideSources(const Question& question) {
  const Stray* stray = strayFor(question);
  return stray != nullptr && stray->isBeside;
}

const Cause kSourcesForOtherCpu = {
    .name = "sources-for-other-cpu",
    .meaning =
        "The project picks its sources by `CMAKE_SYSTEM_PROCESSOR`, which `CMAKE_OSX_ARCHITECTURES` does not "
        "change.",
    .example = "An arm64 build on an Intel Mac compiles `dot_sse.c`, and calls `dot_neon`.",
    .fix = "Pick them by `CMAKE_OSX_ARCHITECTURES`, or compile them all and guard each with `#if`.",
    .explain = sourcesForOtherCpu};

const Cause kSourceNotCompiled = {
    .name = "source-not-compiled",
    .meaning = "A source file of the project defines the symbol, and no target that is linked lists it.",
    .example = "`timer.c` is added to the repository, and not to `add_library`.",
    .fix = "Add the file to the target.",
    .explain = sourceNotCompiled};

}  // namespace linkproof
