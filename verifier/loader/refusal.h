// What a loader rejects in a file itself, before or apart from binding its symbols.
#pragma once

#include "loader/dyld_releases.h"
#include "loader/loader.h"

namespace linkproof {

struct Refusal {
  StringRef cause;
  std::string found;
  Version from;         ///< the first release of the system that refuses it; none if all do
  std::string onlyBy;   ///< who refuses it, if that is not simply every release from there on
  std::string library;  ///< the other file that it takes, if any
  size_t node = 0;
  std::string hazard;  ///< if no system that it claims is known to refuse it: where it may still fail
};

/// By dyld's validation, which goes by the SDK that a file was built with.
std::vector<Refusal> dyldRefusals(const Image& image);

/// A run path or a dylib that a Mach-O image names twice.
struct RepeatedCommand {
  DyldCheck check;
  StringRef path;
  bool compared = true;

  std::optional<Refusers> refusers(const Image& image) const {
    return compared ? refusersOf(image, check) : std::nullopt;
  }
};
std::vector<RepeatedCommand> repeatedCommands(const Image& image);

/// The first release whose dyld rejects an image as it searches, and tries the next place. Zero if all do.
std::optional<Version> dyldPassesOverFrom(const Image& image);

/// Of the images that a load has mapped. `opened`: by dlopen, which refuses more than the start of a program.
/// `oldest` is the oldest release of the C library that is claimed, if one is.
std::vector<Refusal> glibcRefusals(const Process& process, size_t load, bool opened, Version oldest);
std::vector<Refusal> muslRefusals(const Process& process, size_t load, bool opened, Version oldest);

/// For an executable that something will give to dlopen.
Refusal glibcRefusalOfProgram(const Image& image);

}  // namespace linkproof
