// What a loader rejects in a file itself, before or apart from binding its symbols.
#pragma once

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

/// Of the images that a load has mapped. `opened`: by dlopen, which refuses more than the start of a program.
/// `oldest` is the oldest release of the C library that is claimed, if one is.
std::vector<Refusal> glibcRefusals(const Process& process, size_t load, bool opened, Version oldest);
std::vector<Refusal> muslRefusals(const Process& process, size_t load, bool opened, Version oldest);

/// For an executable that something will give to dlopen.
Refusal glibcRefusalOfProgram(const Image& image);

}  // namespace linkproof
