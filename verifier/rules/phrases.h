// Wording that several rules share.
#pragma once

#include "finding/finding.h"
#include "image/image.h"
#include "tree/tree.h"

namespace linkproof {

/// In a fix, these words are followed by the name of the setting that holds that version.
constexpr StringRef kRaiseMinimum = "raise the minimum version";

constexpr StringRef kLinkAsModule =
    "do not link libpython, because the interpreter provides it: in CMake, link Python::Module, not "
    "Python::Python";

/// The end of a fix for a library that was not found.
std::string ifProvided(StringRef library);

/// The `culprit` of a finding about a file that needs too new a system. For one that is built for another CPU
/// or system, that is its plain name.
std::string tooNewCulprit(StringRef file);

/// "arm64, x86_64", or "no architecture".
std::string archList(const Strings& arches);

/// "external project icu", "target flags".
std::string describe(const BuildTarget& target);

/// A file, and the target or external project that made it if there is one.
std::string describe(const Place& place, const BuildTarget* owner);

/// How to get `file` built like the rest of the project. `cmakeChild` says that an external project's is the
/// work of a CMake project inside it.
std::string rebuildAdvice(const BuildTarget* owner, StringRef wanted, StringRef file = "that file",
                          bool cmakeChild = false);

/// `otherwise`, after the way to say that a target runs during the build.
std::string hostToolAdvice(const Build& build, StringRef target, StringRef otherwise);

/// The run path that leads from one file to another's directory.
std::string runPathBetween(Format format, StringRef user, StringRef library);
std::string runPathAdvice(StringRef runPath);

/// How to stop a line from overriding a variable.
std::string removalAdvice(const SourceLine& line, StringRef variable);

/// The finding for a binary that is cut short or corrupt.
Finding unreadableFile(const Place& place, StringRef problem);

}  // namespace linkproof
