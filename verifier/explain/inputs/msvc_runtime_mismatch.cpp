// Microsoft's headers record in each object the settings that must agree, and the linker compares them
// (LNK2038).
#include <set>

#include "explain/causes.h"
#include "image/object.h"

namespace linkproof {
namespace {

struct MsvcRuntime {
  StringRef recorded;
  StringRef libraries;
  StringRef flag;
  StringRef property;
};

constexpr MsvcRuntime kMsvcRuntimes[] = {
    {"MT_StaticRelease", "libcmt libcmt.lib", "/MT", "MultiThreaded"},
    {"MTd_StaticDebug", "libcmtd libcmtd.lib", "/MTd", "MultiThreadedDebug"},
    {"MD_DynamicRelease", "msvcrt msvcrt.lib", "/MD", "MultiThreadedDLL"},
    {"MDd_DynamicDebug", "msvcrtd msvcrtd.lib", "/MDd", "MultiThreadedDebugDLL"}};

struct Setting {
  const LinkedImage* object = nullptr;
  StringRef value;
};

Explanation explainSettings(const FailedLink& failed, StringRef key, Setting kept, Setting changed) {
  // Only what this build compiles can be changed.
  if (failed.compilerOf(*changed.object) == nullptr && failed.compilerOf(*kept.object) != nullptr)
    std::swap(kept, changed);
  const BuildTarget* target = failed.compilerOf(*changed.object);
  const auto runtimeOf = [](const Setting& setting) {
    return llvm::find_if(kMsvcRuntimes,
                         [&](const MsvcRuntime& each) { return each.recorded == setting.value; });
  };
  const MsvcRuntime* wanted = runtimeOf(kept);
  const MsvcRuntime* present = runtimeOf(changed);
  const bool isRuntime = wanted != std::end(kMsvcRuntimes) && present != std::end(kMsvcRuntimes);
  Explanation explanation{.reason = cat(failed.describe(*changed.object), " was compiled with ",
                                        isRuntime ? present->flag.str() : cat(key, "=", changed.value),
                                        ", and ", failed.describe(*kept.object), " with ",
                                        isRuntime ? wanted->flag.str() : cat(key, "=", kept.value))};
  const std::string file = fileName(changed.object->path).str();
  if (!isRuntime) {
    explanation.fix = key != "_ITERATOR_DEBUG_LEVEL"
                          ? Fix(cat("build both with the same compiler and the same ", key), target)
                      : target != nullptr
                          ? targetCommand(*target, "target_compile_definitions", cat(key, "=", kept.value))
                          : Fix(cat("compile ", file, " with /D", key, "=", kept.value));
  } else if (target == nullptr) {
    explanation.fix = cat("compile ", file, " with ", wanted->flag);
  } else if (llvm::any_of(target->flags, [](StringRef flags) {
               return llvm::any_of(piecesOf(flags, ' '),
                                   [](StringRef word) { return inTable("MT MTd MD MDd", word.substr(1)); });
             })) {
    // The project's own flag comes after that of the property.
    explanation.fix = targetCommand(*target, "target_compile_options", wanted->flag);
  } else {
    explanation.fix = targetProperty(*target, cat("MSVC_RUNTIME_LIBRARY ", wanted->property));
  }
  if (isRuntime && wanted->flag.ends_with("d") != present->flag.ends_with("d")) {
    explanation.reason += ": one is a Debug build, and the other a Release build";
    explanation.fix.text += "; or use the same configuration for both";
  }
  return explanation;
}

std::vector<InputFault> msvcRuntimeMismatch(const FailedLink& failed) {
  constexpr StringRef kRuntimeKey = "RuntimeLibrary";
  std::vector<InputFault> faults;
  if (!failed.link.line.microsoft) return faults;
  std::map<StringRef, Setting> first;
  std::set<std::pair<StringRef, const BuildTarget*>> said;
  const auto compare = [&](const LinkedImage& object, StringRef key, StringRef value,
                           InputFault::Effect effect) {
    const Setting& kept = first.try_emplace(key, Setting{&object, value}).first->second;
    const BuildTarget* owner = failed.compilerOf(object);
    if (kept.value != value && said.emplace(owner != nullptr ? "" : StringRef(object.path), owner).second)
      faults.push_back(
          {onDisk(object.path).display(), explainSettings(failed, key, kept, {&object, value}), effect});
  };
  for (const LinkedImage& object : failed.resolution.objects) {
    std::vector<StringRef> pairs = directivesOf(*object.image, "failifmismatch");
    // The runtime decides the other settings.
    putFirst(pairs, [&](StringRef pair) { return pair.starts_with(kRuntimeKey); });
    for (const StringRef pair : pairs)
      compare(object, pair.split('=').first, pair.split('=').second, InputFault::Effect::Stops);
  }
  // C records only the runtime's library. Two of those are a warning, until their symbols collide or go
  // missing.
  const bool collides =
      llvm::any_of(failed.resolution.duplicates,
                   [](const Duplicate& duplicate) {
                     return inTable("libcmt* msvcrt* libucrt* ucrt* libvcruntime* vcruntime*",
                                    fileName(duplicate.definers.back().path).lower());
                   }) ||
      llvm::any_of(failed.resolution.undefined, [](const Undefined& undefined) {
        return undefined.isDllImport || inTable("_CrtDbg* *_dbg _invalid_parameter", undefined.symbol);
      });
  for (const LinkedImage& object : failed.resolution.objects) {
    for (const StringRef library : object.image->defaultLibraries) {
      for (const MsvcRuntime& runtime : kMsvcRuntimes) {
        if (inTable(runtime.libraries, library.lower()))
          compare(object, kRuntimeKey, runtime.recorded,
                  collides ? InputFault::Effect::Stops : InputFault::Effect::MayFail);
      }
    }
  }
  return faults;
}

}  // namespace

const InputCause kMsvcRuntimeMismatch = {.name = "msvc-runtime-mismatch",
                                         .meaning =
                                             "Two objects were compiled for different Visual C++ runtimes, "
                                             "or with another setting that must agree.",
                                         .example =
                                             "`LNK2038`: a library is built with `/MT` and its program with "
                                             "`/MD`, or one as Debug and one as Release.",
                                         .fix = "Give both targets the same `MSVC_RUNTIME_LIBRARY`.",
                                         .explain = msvcRuntimeMismatch};

}  // namespace linkproof
