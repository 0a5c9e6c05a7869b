// What a CMake project has asked for. cmake/private/Calls.cmake writes it.
//
// The request file has one "key<TAB>value" on each line. A `call` line starts a call of a public function,
// whose keywords follow, once for each value. The lines before the first call describe the project.
#pragma once

#include <llvm/ADT/StringSet.h>

#include "build/facts.h"
#include "run/options.h"

namespace linkproof {

struct PublicCall {
  std::string caller;
  std::vector<std::pair<std::string, std::string>> words;

  Strings valuesOf(StringRef keyword) const;
  bool has(StringRef keyword) const { return !valuesOf(keyword).empty(); }
};

struct Requests {
  std::string directory;              ///< LinkProof's own, in the build directory
  std::optional<std::string> config;  ///< `config-Debug`, if the step knows it
  PublicCall project;
  std::vector<PublicCall> named;  ///< by verify_arch_and_symbols
  std::vector<PublicCall> tests;
  PublicCall propagation;         ///< every call of verify_arch_propagation, as one
  std::optional<PublicCall> all;  ///< VerifyAll.cmake's options

  /// One of the lists of targets that _linkproof_finish makes.
  std::vector<StringRef> targets(StringRef list) const;
  std::string value(StringRef key) const;
};

Expected<Requests> readRequests(const std::string& path, std::optional<std::string> config);

/// Without a `build`, hosts that it makes are left out.
Options optionsOf(const Requests& requests, const PublicCall& call, const Build* build);

/// Refuses a mistyped keyword, host, rule, architecture or SPEC.
Error validate(const Requests& requests, const Build& build);

}  // namespace linkproof
