// A source file among a target's own defines the symbol, and the target does not compile it.
#include <set>

#include "base/memo.h"
#include "build/sources.h"
#include "explain/causes.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

struct Stray {
  std::string path;
  const BuildTarget* target;  ///< the one that it lies nearest to
  bool isBeside;              ///< in one directory with that target's sources
};

void addSourcesIn(const Build& build, const std::string& directory, size_t depth, Strings& paths) {
  for (const Entry& entry : entriesOf(onDisk(directory))) {
    if (entry.type != EntryType::Directory) {
      if (inTable("*.c *.cc *.cpp *.cxx *.m *.mm *.s *.S *.asm", entry.path)) paths.push_back(entry.path);
    } else if (depth > 0 && entry.path != build.binaryDirectory &&
               !inTable(".* CMakeFiles", fileName(entry.path))) {
      addSourcesIn(build, entry.path, depth - 1, paths);
    }
  }
}

/// The sources that lie beside those of what is linked, or near its CMakeLists.txt, and that none of it
/// lists.
std::vector<Stray> straysOf(const Build& build, const BuildTarget& root) {
  std::vector<const BuildTarget*> targets = build.closureOf(root);
  llvm::erase_if(targets, std::not_fn(&BuildTarget::isCompiled));
  // What a program or a module lacks, its library was more likely meant to have.
  if (!root.isLibrary()) std::rotate(targets.begin(), targets.begin() + 1, targets.end());
  std::set<std::string> seen;
  for (const BuildTarget* target : targets) {
    for (std::string& source : sourcesOf(*target)) seen.insert(std::move(source));
  }
  std::vector<Stray> strays;
  for (const size_t depth : {0U, 3U}) {
    for (const BuildTarget* target : targets) {
      std::set<std::string> directories;
      for (const std::string& source : sourcesOf(*target)) directories.emplace(parentPath(source));
      Strings paths;
      for (const std::string& directory : depth == 0 ? directories : std::set{target->directory})
        addSourcesIn(build, directory, depth, paths);
      for (const std::string& path : paths) {
        if (seen.insert(path).second) strays.push_back({path, target, depth == 0});
      }
    }
  }
  return strays;
}

const Stray* strayDefining(const Question& question) {
  if (question.target == nullptr || !question.name().special.empty()) return nullptr;
  static const Memo<const BuildTarget*, std::pair<std::vector<Stray>, Sources>> known;
  const auto& [strays, sources] = known.get(question.target, [&] {
    std::pair found(straysOf(*question.build, *question.target), Sources());
    for (const Stray& stray : found.first) found.second.add(stray.path);
    return found;
  });
  const std::optional<size_t> index = sources.firstDefining(question.name(), [](size_t) { return true; });
  return index ? &strays[*index] : nullptr;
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
      processor.empty() || archServes(processor, question.arch) ? nullptr : strayDefining(question);
  if (stray == nullptr) return std::nullopt;
  static const Memo<const Stray*, std::optional<SourceLine>> known;
  const std::optional<SourceLine>& line = known.get(stray, [&] { return choosingLine(build, *stray); });
  if (!line) return std::nullopt;
  return Explanation{.reason = cat(onDisk(stray->path).display(), " defines it and is not compiled: ",
                                   line->display(), " reads CMAKE_SYSTEM_PROCESSOR, which stays ",
                                   build.processor, " in a build for ", question.arch),
                     .fix = cat("at ", line->display(),
                                ", choose by CMAKE_OSX_ARCHITECTURES where it is set; or compile every "
                                "CPU's sources, each inside its own #if")};
}

Answer sourceNotCompiled(const Question& question) {
  const Stray* stray = strayDefining(question);
  if (stray == nullptr) return std::nullopt;
  return Explanation{.reason = cat(onDisk(stray->path).display(),
                                   " defines that name, and nothing that is linked compiles it"),
                     .fix = cat("target_sources(", stray->target->name, " PRIVATE \"", stray->path, "\")")};
}

}  // namespace

bool isDefinedBesideSources(const Question& question) {
  const Stray* stray = strayDefining(question);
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
