// Two builds of one function that differ only in the inline namespaces of the standard library.
#include "explain/causes.h"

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

Answer stdlibMismatch(const Question& question) {
  const Found twin = twinThatDiffersIn(question, usesLibcxx);
  if (!twin) return std::nullopt;
  const auto libraryOf = [](const Name& name) { return usesLibcxx(name) ? "libc++" : "libstdc++"; };
  const std::string flag = cat("-stdlib=", libraryOf(*twin->name));
  return Explanation{foundIn(*twin),
                     cat("this code was compiled for ", libraryOf(question.name()), ", and the library for ",
                         libraryOf(*twin->name)),
                     cat(question.advice("target_compile_options", flag, flag),
                         ", and link with that flag too; or rebuild the library to match")};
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
      cat("this code was compiled with ", settingOf(question.name()), ", and the library with ", wanted),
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
