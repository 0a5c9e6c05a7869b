// Two builds of one function that differ only in the inline namespaces of the standard library.
#include "explain/causes.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

bool usesLibcxx(const Name& name) {
  return StringRef(name.text).contains("std::__1::") || StringRef(name.text).contains("std::__ndk1::");
}

bool usesNewAbi(const Name& name) {
  return StringRef(name.text).contains("std::__cxx11::") || StringRef(name.text).contains("[abi:cxx11]");
}

std::string plainText(const Name& name) {
  return withoutStandardAbi(name.text);
}

Found twinThatDiffersIn(const Question& question, bool (*trait)(const Name&)) {
  const Name& name = question.name();
  return question.evidence.similar(name, plainText,
                                   [&](const Name& other) { return trait(other) != trait(name); });
}

/// A return type is no part of a name, so the rest of the image must tell.
bool isBuiltWithLibcxx(const Image* image) {
  if (image == nullptr || image->format != Format::Elf) return false;
  static const Memo<const Image*, bool> known;
  return known.get(image, [&] {
    bool found = llvm::any_of(image->dependencies, [](const Dependency& needed) {
      return inTable("libc++.* libc++_*", needed.name);
    });
    image->symbols->forEach([&](const Symbol& symbol) {
      found = found || symbol.name.contains("St3__1") || symbol.name.contains("St6__ndk1");
    });
    return found;
  });
}

bool isUserBuiltWithLibcxx(const Question& question) {
  return isBuiltWithLibcxx(question.loaded) ||
         (!question.users.empty() && isBuiltWithLibcxx(question.users.front().image));
}

/// Clang takes -lstdc++ for whichever standard library the link is for, so that flag would change nothing.
Answer linkedWithLibcxx(const Question& question) {
  if (question.failed == nullptr || !isStandardCxx(question.raw) || usesLibcxx(question.name()) ||
      isUserBuiltWithLibcxx(question) || question.users.empty() ||
      !llvm::is_contained(question.failed->link.driverCommand, "-stdlib=libc++"))
    return std::nullopt;
  return Explanation{
      .reason = cat(question.users.front().name(),
                    " was compiled for the C++ standard library libstdc++, but the link uses libc++"),
      .fix = question.evidence.fixes.get({nullptr, "libc++"}, [&] {
        return question.failed->fixAtWord(
            "remove -stdlib=libc++ from the link; or compile everything with it, with Clang",
            {"-stdlib=libc++"});
      })};
}

Answer stdlibMismatch(const Question& question) {
  if (Answer answer = linkedWithLibcxx(question)) return answer;
  Found twin = twinThatDiffersIn(question, usesLibcxx);
  bool libraryHasLibcxx = twin && usesLibcxx(*twin->name);
  if (!twin) {
    // With libc++, a function that returns a string lacks the tag, as it does with libstdc++'s old ABI.
    twin = twinThatDiffersIn(question, usesNewAbi);
    libraryHasLibcxx = usesNewAbi(question.name());
    if (!twin ||
        !(libraryHasLibcxx ? isBuiltWithLibcxx(twin->provider->image) : isUserBuiltWithLibcxx(question)))
      return std::nullopt;
  }
  const StringRef theirs = libraryHasLibcxx ? "libc++" : "libstdc++";
  const StringRef ours = libraryHasLibcxx ? "libstdc++" : "libc++";
  Explanation explanation{foundIn(*twin), cat("this code was compiled for the C++ standard library ", ours,
                                              ", but the library for ", theirs)};
  const auto switchTo = [](const BuildTarget& target, StringRef library, StringRef otherwise) {
    const std::string flag = cat("-stdlib=", library);
    return Fix(cat(targetCommand(target, "target_compile_options", flag).text, " and ",
                   targetCommand(target, "target_link_options", flag).text, otherwise),
               &target);
  };
  const BuildTarget* library = twin->provider->target;
  if (libraryHasLibcxx && library != nullptr && library->isCompiled()) {
    explanation.fix = switchTo(*library, ours, "");
  } else if (libraryHasLibcxx && question.failed != nullptr && isLinkedByGcc(question.failed->link)) {
    explanation.fix =
        cat("use a build of ", fileName(twin->provider->file),
            " for libstdc++; or compile and link with Clang and -stdlib=libc++, which GCC does not have");
  } else if (question.compiled() != nullptr) {
    explanation.fix = switchTo(*question.compiled(), theirs, ", with Clang; or rebuild the library to match");
  } else {
    explanation.fix =
        cat("compile and link with Clang and -stdlib=", theirs, "; or rebuild the library to match");
  }
  return explanation;
}

Answer cxxAbiMismatch(const Question& question) {
  const Found twin = twinThatDiffersIn(question, usesNewAbi);
  if (!twin) return std::nullopt;
  const auto settingOf = [](const Name& name) {
    return cat("_GLIBCXX_USE_CXX11_ABI=", usesNewAbi(name) ? 1 : 0);
  };
  const std::string wanted = settingOf(*twin->name);
  return Explanation{
      foundIn(*twin),
      cat("this code was compiled with ", settingOf(question.name()), ", but the library with ", wanted),
      cat(question.advice("target_compile_definitions", wanted, cat("-D", wanted)),
          ", in place of any other value")};
}

}  // namespace

const Cause kStdlibMismatch = {
    .name = "stdlib-mismatch",
    .meaning = "The same function exists for the other C++ standard library.",
    .example = "One side has `std::__1::string` from libc++, the other `std::string` from libstdc++.",
    .fix = "Build both with the same `-stdlib`.",
    .explain = stdlibMismatch};

const Cause kCxxAbiMismatch = {
    .name = "cxx-abi-mismatch",
    .meaning = "The same function exists for libstdc++'s other string ABI.",
    .example = "Code compiled with `-D_GLIBCXX_USE_CXX11_ABI=0` uses a distribution's glog.",
    .fix = "Compile both with the same value.",
    .explain = cxxAbiMismatch};

}  // namespace linkproof
