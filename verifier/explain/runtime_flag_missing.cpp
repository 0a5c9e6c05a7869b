// Some compiler flags make code call a runtime, which the compiler links only if the link has the flag too.
#include "explain/causes.h"

namespace linkproof {
namespace {

struct RuntimeFlag {
  StringRef symbols;
  StringRef flag;
  StringRef spellings;      ///< of the flag on a link that has the runtime
  bool isInProgram = true;  ///< so a library that lacks it when it is loaded is not at fault
};

constexpr RuntimeFlag kRuntimeFlags[] = {
    {"__asan_*", "-fsanitize=address", "address"},
    {"__hwasan_*", "-fsanitize=hwaddress", "hwaddress"},
    {"__tsan_*", "-fsanitize=thread", "thread"},
    {"__msan_*", "-fsanitize=memory", "memory"},
    {"__ubsan_*", "-fsanitize=undefined", "undefined"},
    {"__lsan_*", "-fsanitize=leak", "leak address"},
    {"__gcov_* llvm_gcda_* llvm_gcov_*", "--coverage", "--coverage -fprofile-arcs -fprofile-generate*",
     false},
    {"__llvm_profile_*", "-fprofile-instr-generate", "-fprofile-instr-generate* -fprofile-generate*", false},
    {"GOMP_* __kmpc_* omp_get_* omp_set_* omp_in_* omp_*_lock", "-fopenmp", "-fopenmp*", false},
    {"GOACC_*", "-fopenacc", "-fopenacc", false}};

bool hasFlag(const Link& link, const RuntimeFlag& runtime) {
  return llvm::any_of(link.driverCommand, [&](StringRef word) {
    if (!word.consume_front("-fsanitize=")) return word.starts_with("-") && inTable(runtime.spellings, word);
    return llvm::any_of(piecesOf(word, ','),
                        [&](StringRef each) { return inTable(runtime.spellings, each); });
  });
}

Answer runtimeFlagMissing(const Question& question) {
  const StringRef name = question.name().base;
  const RuntimeFlag* runtime =
      llvm::find_if(kRuntimeFlags, [&](const RuntimeFlag& each) { return inTable(each.symbols, name); });
  if (runtime == std::end(kRuntimeFlags) || question.name().mangled) return std::nullopt;
  const Link* link = question.failed != nullptr ? &question.failed->link : nullptr;
  if (link == nullptr ? runtime->isInProgram || question.target == nullptr : link->line.microsoft)
    return std::nullopt;
  // Each compiler has a runtime of its own.
  if (link != nullptr &&
      (hasFlag(*link, *runtime) || (isLinkedByGcc(*link) && inTable("__kmpc_* llvm_* __llvm_*", name)))) {
    if (question.users.empty()) return std::nullopt;
    return Explanation{.reason = cat("a different compiler compiled this code with ", runtime->flag,
                                     ", and each compiler has its own runtime library for that flag"),
                       .fix = cat("build ", fileName(question.users.front().path),
                                  " again with the compiler that links, or without ", runtime->flag)};
  }
  Explanation explanation{.reason =
                              cat("the code was compiled with ", runtime->flag,
                                  ", which needs a runtime library, but the link does not have that flag")};
  if (question.target == nullptr) {
    explanation.fix = cat("add ", runtime->flag, " to the link command");
  } else if (runtime->flag == "-fopenmp") {
    const bool hasCxx = llvm::is_contained(question.build->languages, "CXX");
    const bool isCxx = hasCxx && (!llvm::is_contained(question.build->languages, "C") ||
                                  llvm::any_of(question.compiled()->sources, [](StringRef source) {
                                    return isSourceFile(source) && !isCSource(source);
                                  }));
    explanation.fix = linkLine(
        *question.compiled(),
        packageLibrary(*question.build, "OpenMP", isCxx ? "OpenMP::OpenMP_CXX" : "OpenMP::OpenMP_C"));
  } else {
    explanation.fix = targetCommand(*question.target, "target_link_options", runtime->flag);
  }
  return explanation;
}

}  // namespace

const Cause kRuntimeFlagMissing = {
    .name = "runtime-flag-missing",
    .meaning =
        "The code was compiled with a flag that needs a runtime, and the link does not have that flag.",
    .example = "`-fsanitize=address`, `--coverage` or `-fopenmp` is in `target_compile_options` only.",
    .fix =
        "Give the link the same flag, with `target_link_options`; for OpenMP, link `OpenMP::OpenMP_C` or "
        "`OpenMP::OpenMP_CXX`.",
    .explain = runtimeFlagMissing};

}  // namespace linkproof
