// MinGW and Visual C++ give one C++ function different symbols, and lay its types out differently too.
#include "explain/causes.h"

namespace linkproof {
namespace {

std::string qualifiedOf(const Name& name) {
  return name.qualified();
}

Answer manglingMismatch(const Question& question) {
  const Name& name = question.name();
  if (question.format != Format::Pe || !name.mangled) return std::nullopt;
  const bool isMicrosoft = question.raw.starts_with("?");
  const Found other =
      question.evidence.near(name, qualifiedOf, name.qualified(), [&](const Definition& definition) {
        return definition.isReachable() && definition.name->mangled &&
               definition.name->raw.starts_with("?") != isMicrosoft;
      });
  if (!other) return std::nullopt;
  const StringRef ours = isMicrosoft ? "Visual C++" : "MinGW";
  const StringRef theirs = isMicrosoft ? "MinGW" : "Visual C++";
  return Explanation{foundIn(*other),
                     cat("this code was compiled for ", ours, ", and the library for ", theirs,
                         ": their C++ code cannot be linked together"),
                     cat("use a build of ", fileName(other->provider->file), " for ", ours,
                         ", or build this code with ", theirs)};
}

}  // namespace

const Cause kManglingMismatch = {
    .name = "mangling-mismatch",
    .meaning = "A C++ library for Visual C++ is used from MinGW, or the reverse.",
    .example = "MinGW needs `_Z6detecti`, and the vendor's `.lib` has `?detect@@YAHH@Z`.",
    .fix = "Build both with one kind of compiler.",
    .explain = manglingMismatch};

}  // namespace linkproof
