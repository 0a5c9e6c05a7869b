// glibc refuses a file when a library lacks a version that it needs, before it binds any symbol.
#include "image/demangle.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kVersionMissing = {kVersionUnresolved, Severity::Error, "will not load"};

/// The newest version of the same family: GLIBCXX_3.4.29 for GLIBCXX_3.4.30.
StringRef newestLike(StringRef wanted, const Image& library) {
  const StringRef family = wanted.rsplit('_').first;
  std::pair<Version, StringRef> newest;
  for (const StringRef name : library.elf.versions) {
    const auto [prefix, number] = name.rsplit('_');
    if (prefix == family) newest = std::max(newest, {Version::parse(number).value_or(Version{}), name});
  }
  return newest.second;
}

void checkVersions(const Verdict& verdict, Findings& findings) {
  for (const LoadResult& process : verdict.processes) {
    for (const auto& [index, need, provider] : process.missingVersions) {
      const Node& user = process.nodes[index];
      const Node& library = process.nodes[provider];
      Finding finding = verdict.about(kVersionMissing, user);
      finding.library = need->library;
      finding.symbol = finding.rawSymbol = need->version;
      Strings symbols;
      for (const Import& import : verdict.store().imports(*user.image).list) {
        if (import.version == need->version) symbols.push_back(symbols.empty() ? demangled(import.name) : "");
      }
      for (const auto& [position, unbound] : llvm::enumerate(verdict.imports)) {
        if (&unbound.user() == &user && unbound.import->version == need->version)
          finding.imports.push_back(position);
      }
      const StringRef newest = newestLike(need->version, *library.image);
      finding.details = {{"needs", cat("version ", need->version, " of ", need->library,
                                       symbols.empty() ? "" : ", for ", abridged(symbols, 1))},
                         {"found", cat(library.place.display(),
                                       newest.empty() ? ", which lacks it" : ", which stops at ", newest)}};
      finding.fix =
          cat("load a newer ", need->library, ", or build against the oldest one that the target has");
      finding.group = library.place.display();
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kVersionUnresolved = {
    .name = "version-unresolved",
    .severity = "error",
    .meaning = "An ELF symbol version is missing from the library that is found.",
    .example = "A module needs `GLIBCXX_3.4.30`, and the target's libstdc++ stops at `GLIBCXX_3.4.28`.",
    .fix = "Build against the oldest library that you support, or ship a newer one.",
    .check = checkVersions};

}  // namespace linkproof
