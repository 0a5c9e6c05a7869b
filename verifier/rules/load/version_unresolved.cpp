// glibc refuses a file when a library lacks a version that it needs, before it binds any symbol.
#include "image/demangle.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kVersionMissing = {kVersionUnresolved, Severity::Error,
                                   "will not load: it needs the symbol version {}, which {} does not have"};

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
      Finding finding = verdict.about(kVersionMissing, user, {need->version.str(), need->library.str()});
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
                                       newest.empty() ? "" : ", whose newest version is ", newest)}};
      finding.fix = cat("link this file against the ", need->library,
                        " that it will load, or ship the newer one that it was linked against");
      finding.group = library.place.display();
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

const Rule kVersionUnresolved = {
    .name = "version-unresolved",
    .severity = "error",
    .meaning =
        "An ELF file needs a symbol version that the library on the target system does not have. Usually it "
        "was linked against a newer copy of that library.",
    .example =
        "A module needs `GLIBCXX_3.4.30`, but the libstdc++ of the target system has only `GLIBCXX_3.4.28`.",
    .fix = "Build against the oldest version of the library that you support, or ship the newer library.",
    .check = checkVersions};

}  // namespace linkproof
