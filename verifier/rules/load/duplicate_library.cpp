// Two releases of one library can be in an ELF process. Unless their symbols have versions, every call goes
// to the first, whichever the caller was linked against.
#include <map>

#include "image/demangle.h"
#include "loader/load.h"
#include "rules/rules.h"
#include "verdict/verdict.h"

namespace linkproof {
namespace {

constexpr Fault kWrongRelease = {kDuplicateDefinition, Severity::Error,
                                 "links {}, but its calls will go to {}"};

void checkUser(const Verdict& verdict, const LoadResult& process, const Node& user, const Node& first,
               const Node& linked, Findings& findings) {
  const Versioning versioning = process.loader->traits.versioning;
  Strings taken;
  for (const Import& import : process.importsOf(user)) {
    if (linked.image->symbols->find(import, versioning) && first.image->symbols->find(import, versioning))
      taken.push_back(demangled(import.name));
  }
  if (taken.empty()) return;
  Finding finding = verdict.about(kWrongRelease, user, {linked.image->id.str(), first.image->id.str()});
  finding.library = linked.image->id;
  llvm::sort(taken);
  const StringRef loader = fileName(process.nodes[first.loadedBy.value_or(0)].place.path);
  finding.details = {{"needs", abridged(taken)},
                     {"cause", cat(loader, " loads ", verdict.deployment.placeOf(first).display(),
                                   " first, and both versions export the same names")}};
  finding.culprit =
      cat(verdict.deployment.placeOf(first).display(), " and ", verdict.deployment.placeOf(linked).display());
  finding.fix = cat("link this file and ", loader, " against the same version of that library");
  findings.push_back(std::move(finding));
}

}  // namespace

void checkLibraryReleases(const Verdict& verdict, Findings& findings) {
  for (const LoadResult& process : verdict.processes) {
    if (process.target.format != Format::Elf) continue;
    std::map<StringRef, size_t> firstOfName;
    for (const size_t index : scopeOf(process, process.load)) {
      const Node& library = process.nodes[index];
      if (library.file == nullptr || !library.image->symbols || !library.image->id.contains(".so.")) continue;
      const size_t first =
          firstOfName.try_emplace(library.image->id.split(".so.").first, index).first->second;
      if (process.nodes[first].image->id == library.image->id) continue;
      for (const Node& user : process.nodes) {
        const auto links = [&](size_t other) {
          return llvm::any_of(user.edges, [&](const Edge& edge) { return edge.node == other; });
        };
        if (process.judges(user) && links(index) && !links(first) && &user != &process.nodes[first])
          checkUser(verdict, process, user, process.nodes[first], library, findings);
      }
    }
  }
}

}  // namespace linkproof
