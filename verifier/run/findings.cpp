#include "run/findings.h"

#include <llvm/ADT/STLExtras.h>

#include "explain/explain.h"
#include "image/demangle.h"
#include "image/name.h"
#include "rules/load/symbol_unresolved.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

/// Whether a symbol's prefix or outermost namespace is short for a library's name, as `cu` is for libcuda and
/// `vk` for libvulkan, or holds it, as `ompi` does libmpi's.
bool isNamedAfter(const Name& symbol, StringRef library) {
  const StringRef name = StringRef(symbol.scopes.empty() ? symbol.base : symbol.scopes.front()).ltrim('_');
  const std::string prefix =
      name.take_while(name.size() > 1 && llvm::isUpper(name[1]) ? llvm::isUpper : llvm::isLower).lower();
  const std::string lower = fileStem(library).lower();
  StringRef stem = lower;
  stem.consume_front("lib");
  StringRef rest = stem;
  const bool isShortFor = prefix.size() > 1 && llvm::all_of(prefix, [&](char letter) {
                            const bool found = rest.contains(letter);
                            rest = rest.split(letter).second;
                            return found;
                          });
  return isShortFor || StringRef(name.lower()).contains(stem);
}

class Exceptions {
 public:
  Exceptions(Verdict& verdict, const Policy& policy) : verdict_(verdict), policy_(policy) {}

  void applyTo(Findings& findings) {
    llvm::erase_if(findings, [&](Finding& finding) { return drops(finding); });
    if (excused_.empty()) return;
    // A missing library that is excused no longer speaks for the imports.
    llvm::DenseSet<const LoadResult*> clear;
    const auto isExcused = [&](const Edge* edge) { return excused_.contains(edge); };
    for (const LoadResult& process : verdict_.processes) {
      if (llvm::all_of(process.missingLibraries(), isExcused)) clear.insert(&process);
    }
    for (UnboundImport& import : verdict_.imports) {
      if (!import.behindMissingLibrary ||
          !(clear.contains(import.process) || (import.namesSupplier && isExcused(import.suppliers.front()))))
        continue;
      import.behindMissingLibrary = false;
      if (std::optional<Finding> finding = unresolvedSymbol(verdict_, import); finding && !drops(*finding))
        findings.push_back(std::move(*finding));
    }
  }

 private:
  /// A finding that the settings accept stays, to be counted.
  bool drops(Finding& finding) {
    const bool dropped =
        (finding.edge != nullptr && policy_.provides(finding.edge->name)) ||
        (!finding.imports.empty() && isAllowed(verdict_.imports[finding.imports.front()], finding)) ||
        policy_.drops(finding);
    if (!dropped && finding.acceptedBy.empty()) return false;
    excused_.insert(finding.edge);
    for (const size_t index : finding.imports) verdict_.imports[index].excused = true;
    return dropped;
  }

  bool isAllowed(const UnboundImport& import, const Finding& finding) {
    // A file is refused for a version that it names, whatever becomes of the symbol.
    if (import.status == ImportStatus::VersionMissing ||
        (import.status == ImportStatus::TooNew && !import.import->version.empty()))
      return false;
    return policy_.allows(finding.rawSymbol) || llvm::any_of(import.suppliers, [&](const Edge* edge) {
             return policy_.provides(edge->name) && (import.namesSupplier || seemsToComeFrom(*edge, import));
           });
  }

  // An ELF import does not say which library it is from, and a provided library covers only its own. Those
  // are named after it. If a file has none that is, its C imports cannot be told apart, and all count.
  bool seemsToComeFrom(const Edge& library, const UnboundImport& import) {
    const auto isNamed = [&](const UnboundImport& other) {
      return isNamedAfter(parseSymbol(other.user().image->format, other.import->name), library.name);
    };
    if (isNamed(import)) return true;
    const auto [someAreNamed, isNew] = someAreNamed_.try_emplace({&library, import.node});
    if (isNew) {
      someAreNamed->second = llvm::any_of(verdict_.imports, [&](const UnboundImport& other) {
        return other.node == import.node && llvm::is_contained(other.suppliers, &library) && isNamed(other);
      });
    }
    return !someAreNamed->second && !isMangled(import.import->name);
  }

  Verdict& verdict_;
  const Policy& policy_;
  llvm::DenseSet<const Edge*> excused_;
  llvm::DenseMap<std::pair<const Edge*, size_t>, bool> someAreNamed_;
};

}  // namespace

Findings findingsOf(Verdict& verdict, const Policy& policy) {
  Findings findings = runRules(verdict);
  Exceptions(verdict, policy).applyTo(findings);
  joinDoubtfulSymbols(verdict, findings);
  explainLoadFailures(verdict, findings);
  return findings;
}

}  // namespace linkproof
